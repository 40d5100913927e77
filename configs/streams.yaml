# Two streams of classes: 1,000 rows train, then each 50 are predicted and learnt. docs/results/forecasting.md has the results.
name: streams
datasets: [streams]
splits: {repeats: 3}  # seeds
metrics: [accuracy, kappa]
methods:
  - {method: os-elm, params: {clip: false}}
  - {name: os-elm-forgetting, title: "OS-ELM, forgetting 0.999", method: os-elm, params: {forgetting: 0.999, clip: false}}
  - persistence
  # These have no partial_fit, so they learn only the first 1,000 rows.
  - adaptive-elm-light
  - hist-gb
  - {method: ridge, params: {clip: false}}
