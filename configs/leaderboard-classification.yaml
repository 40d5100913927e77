# Randomized networks beside modern rivals on 20 classification sets. CatBoost needs the `peers` extra.
name: leaderboard-classification
splits: {repeats: 10}
datasets:
  - classification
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
  - trop-elm
  - op-elm
  - elm
  - {method: kernel-elm, params: {max_rows: 8000}}  # its time grows with the cube of the rows
  - i-elm
  - em-elm
  - eem-elm
  - cs-elm
  - rvfl
  - edrvfl
  - bls
  - scn
  - swim
  - svm
  - mlp
  - extra-trees
  - hist-gb
  - hist-gb-tuned
  - catboost
  - ridge
  - dummy
