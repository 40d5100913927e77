# The adaptive ELM beside modern rivals on 21 data sets. CatBoost needs the `peers` extra, the GP the `gp` extra.
name: leaderboard
datasets:
  - {name: abalone, repeats: 3}
  - {name: ailerons, repeats: 3}
  - {name: elevators, repeats: 3}
  - {name: computer, repeats: 3}
  - auto_price
  - cpu
  - servo
  - breast_cancer
  - {name: bank, repeats: 3}
  - stocks
  - boston
  - {name: bank32nh, repeats: 3}
  - {name: cpu_act, repeats: 3}
  - {name: elevators_large, repeats: 3}
  - {name: house_8l, repeats: 3}
  - {name: pol, repeats: 3}
  - {name: puma8nh, repeats: 3}
  - pyrim
  - triazines
  - {name: wine_red, repeats: 3}
  - {name: wine_white, repeats: 3}
splits: {repeats: 10}
methods:
  - adaptive-elm
  - trop-elm
  - {method: gp, params: {max_rows: 8000}}  # its time grows with the cube of the rows
  - extra-trees
  - hist-gb
  - catboost
