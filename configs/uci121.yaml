# 99 of the UCI sets of Fernández-Delgado et al. (2014), on their published splits. docs/results/suites.md has the results.
name: uci121
datasets: [uci121]
metrics: [accuracy]
tuning: {metric: accuracy, budget: 20, search: random}  # for a variant that runs --like this one
methods:
  - adaptive-elm
  - adaptive-elm-light
  # The adaptive ELM guards against far rows by itself, and trees need no guard. All others get `clip`.
  - {method: kernel-elm, params: {clip: true, max_rows: 8000}}  # its time grows with the cube of the rows
  - {method: regularized-elm, params: {clip: true, n_neurons: 1024}}
  - {method: trop-elm, params: {clip: true}}
  - {method: rvfl, params: {clip: true, max_neurons: 1024}}
  - {method: edrvfl, params: {clip: true, normalize: after, tune_layers: 3}}  # as in its authors' code
  - {method: bls, params: {clip: true, max_neurons: 1024}}
  - {method: swim, params: {clip: true, max_neurons: 2048}}
  - {method: svm, params: {clip: true, decide: votes}}
  - random-forest
  - hist-gb
  - {method: ridge, params: {clip: true}}
  - dummy
