# Randomized networks beside modern rivals on 34 regression sets. CatBoost needs the `catboost` extra, the GP `gp`.
name: leaderboard
splits: {repeats: 5}
datasets:
  - regression
  # Sets of up to 1,000 rows get ten splits.
  - {name: auto_price, repeats: 10}
  - {name: cpu, repeats: 10}
  - {name: servo, repeats: 10}
  - {name: breast_cancer, repeats: 10}
  - {name: stocks, repeats: 10}
  - {name: boston, repeats: 10}
  - {name: pyrim, repeats: 10}
  - {name: triazines, repeats: 10}
  - {name: fish_toxicity, repeats: 10}
  - {name: cars, repeats: 10}
  - {name: tecator, repeats: 10}
  - {name: no2, repeats: 10}
  - {name: biomass, repeats: 10}
imputer: mean
methods:
  - adaptive-elm
  - adaptive-elm-light
  # The adaptive ELM guards against far rows by itself, and trees need no guard. All others get `clip`.
  - {method: trop-elm, params: &clipped {clip: true}}
  - {method: op-elm, params: *clipped}
  - {method: elm, params: {clip: true, alpha: 0}}  # Huang's solution
  - {method: regularized-elm, params: {clip: true, n_neurons: 1024, weighted: false, init: scaled}}
  - {method: kernel-elm, params: {clip: true, max_rows: 8000}}  # its time grows with the cube of the rows
  - {method: i-elm, params: {clip: true, max_neurons: 1024}}
  - {method: em-elm, params: *clipped}
  - {method: eem-elm, params: *clipped}
  - {method: cs-elm, params: *clipped}
  - {method: rvfl, params: {clip: true, max_neurons: 1024}}
  - {method: edrvfl, params: {clip: true, normalize: before, tune_layers: 1}}
  - {method: bls, params: {clip: true, max_neurons: 1024}}
  - {method: scn, params: *clipped}
  - {method: swim, params: {clip: true, max_neurons: 2048}}
  - {method: gp, params: {clip: true, max_rows: 8000}}
  - extra-trees
  - hist-gb
  - hist-gb-tuned
  - catboost
  - {method: ridge, params: *clipped}
  - dummy
