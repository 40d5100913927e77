# The M1, M3 and Tourism competitions: each series' last values are forecast once. docs/results/forecasting.md has the results.
name: competitions
datasets: [competitions]
splits: {repeats: 1}  # the split is fixed, so further repeats are further seeds
metrics: [seasonal_mase, wql, coverage]
methods:
  - adaptive-elm
  - adaptive-elm-light
  - elm
  - op-elm
  - trop-elm
  - {method: kernel-elm, params: {max_rows: 8000}}  # its time grows with the cube of the rows
  - os-elm
  - i-elm
  - em-elm
  - eem-elm
  - cs-elm
  - rvfl
  - edrvfl
  - bls
  - scn
  - swim
  - esn
  - ridge
  - hist-gb
  - ets
  - theta
  - seasonal-naive
  - persistence
