# What is best on your file:  elmbench run best --data FILE --target COLUMN
# One or two methods of each family. CatBoost is left out unless it is installed.
name: best
infer_task: true
splits: {repeats: 10}
imputer: mean
methods:
  - adaptive-elm
  - trop-elm
  - rvfl
  - {method: kernel-elm, params: {max_rows: 8000}}
  - extra-trees
  - hist-gb-tuned
  - catboost
  - ridge
  - dummy
