# Beyond the Multi-ELM paper: up to half of the cells missing, by three mechanisms.
name: missing-sweep
datasets: [abalone_shell, wine_red, boston, stocks, auto_mpg, breast_cancer]
splits: {repeats: 5}
missing: {mechanism: [mcar, mar, mnar], rates: [0, 0.1, 0.2, 0.35, 0.5]}
methods:
  # These five ELMs draw the same neurons, and each takes the ridge penalty that its own leave-one-out error favours.
  - {name: multi-elm, params: &layer {n_neurons: auto, alpha: auto, activation: tanh, init: scaled, standardize: false, clip: false}}
  - {name: mean-refit, title: Mean, method: elm, params: *layer, imputer: mean}
  - {name: mean-indicators, title: Mean + indicators, method: elm, params: *layer, imputer: mean, indicators: true}
  - {name: knn-refit, title: KNN, method: elm, params: *layer, imputer: knn}
  - {name: iterative-refit, title: Iterative, method: elm, params: *layer, imputer: iterative}
  - adaptive-elm
  - hist-gb
