# Randomized networks beside modern rivals on 34 regression sets. CatBoost needs the `peers` extra, the GP `gp`.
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
  - {method: gp, params: {max_rows: 8000}}
  - extra-trees
  - hist-gb
  - hist-gb-tuned
  - catboost
  - ridge
  - dummy
