# Chi et al. (2021), "A Multi-ELM Model for Incomplete Data", Tables 1 to 4.
name: multi
seed: 0
paper: multi-elm-2021
datasets:
  - abalone_shell
  - abalone_age
  - {name: wine_white, missing: {mechanism: mcar, rates: [0.15]}}
splits: {repeats: 10}
missing: {mechanism: mcar, rates: [0.05, 0.15]}
methods:
  # Equal layer parameters and seeds, on inputs that only the runner standardises, give all ELMs one hidden layer.
  # As in the paper, there is no ridge penalty and no guard against far rows, and copies of a row stay apart.
  - name: multi-elm
    params: &layer {activation: tanh, init: scaled, standardize: false, alpha: 0, clip: false, copies: keep}
    overrides: &both_sizes
      - {rate: 0.05, params: {n_neurons: 36, n_secondary: 443}}
      - {rate: 0.15, params: {n_neurons: 27, n_secondary: 272}}
      - {dataset: wine_white, params: {n_neurons: 33, n_secondary: 214}}
  - name: multi-elm-printed
    title: Multi-ELM as printed
    method: multi-elm
    params: {<<: *layer, form: paper, pairs_per_neuron: 40}
    overrides: *both_sizes
  - &elm
    name: mean-refit
    title: Mean, refitted
    method: elm
    imputer: mean
    params: *layer
    overrides:
      - {rate: 0.05, params: {n_neurons: 36}}
      - {rate: 0.15, params: {n_neurons: 27}}
      - {dataset: wine_white, params: {n_neurons: 33}}
  - {<<: *elm, name: mean-complete, title: "Mean, complete rows", train_on: complete}
  - {<<: *elm, name: knn-refit, title: "KNN, refitted", imputer: knn}
  - {<<: *elm, name: knn-complete, title: "KNN, complete rows", imputer: knn, train_on: complete}
  - {<<: *elm, name: iterative-refit, title: "Iterative, refitted", imputer: iterative}
  - hist-gb
  - {<<: *elm, name: unmasked, title: "ELM, no mask", imputer: null, unmasked: true}
