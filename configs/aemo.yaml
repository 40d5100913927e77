# Twenty months of electricity demand, as Gao et al. (2022) tested them. docs/results/forecasting.md has the results.
name: aemo
datasets: [{name: aemo, horizons: [1, 12]}]
splits: {repeats: 1}  # the split is fixed, so further repeats are further seeds
metrics: [rmse, mase]
methods:
  - adaptive-elm
  - adaptive-elm-light
  # The adaptive ELM guards against far rows by itself, and trees need no guard. The other networks get `clip`.
  - {method: trop-elm, params: &clipped {clip: true}}
  - {method: kernel-elm, params: *clipped}
  - {method: rvfl, params: {clip: true, max_neurons: null}}
  - {method: edrvfl, params: {clip: true, normalize: before, tune_layers: 1}}
  - {method: esn, params: *clipped}
  - hist-gb
  - {method: ridge, params: *clipped}
  - ets
  - seasonal-naive
  - persistence
