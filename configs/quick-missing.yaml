# Missing values in a few seconds, with no download.
name: quick-missing
datasets: [diabetes, friedman1]
splits: {repeats: 3}
missing: {mechanism: mcar, rates: [0, 0.1, 0.3]}
methods:
  - {name: multi-elm, params: &layer {n_neurons: auto, activation: tanh, init: scaled, standardize: false}}
  - {name: mean-refit, title: Mean, method: elm, params: *layer, imputer: mean}
  - {name: knn-refit, title: KNN, method: elm, params: *layer, imputer: knn}
  - hist-gb
  - {name: unmasked, title: "ELM, no mask", method: elm, params: *layer, unmasked: true}
