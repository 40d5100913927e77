# Randomized networks beside modern rivals on 20 classification sets. CatBoost needs the `catboost` extra.
name: leaderboard-classification
splits: {repeats: 10}
datasets:
  - classification
  # The stored sensitivities are those of these classes.
  - {name: credit_german, positive: good}
  - {name: hepatitis, positive: LIVE}
  # Sets of more than 1,000 rows get five splits.
  - {name: digits, repeats: 5}
  - {name: sick, repeats: 5}
  - {name: segment, repeats: 5}
  - {name: car, repeats: 5}
  - {name: spambase, repeats: 5}
  - {name: splice, repeats: 5}
  - {name: letter, repeats: 5}
imputer: mean
methods:
  - adaptive-elm
  - adaptive-elm-light
  # The adaptive ELM guards against far rows by itself, and trees need no guard. All others get `clip`.
  - {method: trop-elm, params: &clipped {clip: true}}
  - {method: op-elm, params: *clipped}
  - {method: elm, params: {clip: true, alpha: 0}}  # Huang's solution
  - {method: regularized-elm, params: {clip: true, n_neurons: 1024}}
  - {method: kernel-elm, params: {clip: true, max_rows: 8000}}  # its time grows with the cube of the rows
  - {method: i-elm, params: {clip: true, max_neurons: 1024}}
  - {method: em-elm, params: *clipped}
  - {method: eem-elm, params: *clipped}
  - {method: cs-elm, params: *clipped}
  - {method: rvfl, params: {clip: true, max_neurons: 1024}}
  - {method: edrvfl, params: {clip: true, normalize: after, tune_layers: 3}}  # as in its authors' code
  - {method: bls, params: {clip: true, max_neurons: 1024}}
  - {method: scn, params: *clipped}
  - {method: swim, params: {clip: true, max_neurons: 2048}}
  - {method: svm, params: {clip: true, decide: votes}}
  - {method: mlp, params: *clipped}
  - extra-trees
  - hist-gb
  - hist-gb-tuned
  - catboost
  - {method: ridge, params: *clipped}
  - dummy
