# The config multi with values missing in the test rows alone, so that training has seen none of their patterns.
name: multi-unseen
seed: 0
datasets:
  - abalone_shell
  - abalone_age
  - {name: wine_white, missing: {mechanism: test-only, rates: [0.15]}}
splits: {repeats: 10}
missing: {mechanism: test-only, rates: [0.05, 0.15]}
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
  - {<<: *elm, name: knn-refit, title: "KNN, refitted", imputer: knn}
