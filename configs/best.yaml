# What is best on your file:  elmbench run best --data FILE --target COLUMN
# One or two methods of each family. CatBoost is left out unless it is installed.
name: best
infer_task: true
# No method here shifts its decisions towards a rare class, so their balanced accuracies would all be near a half.
metrics_if_imbalanced: [log_loss, auc]
splits: {repeats: 10}
imputer: mean
methods:
  - adaptive-elm
  - adaptive-elm-light
  - trop-elm
  - rvfl
  - {method: kernel-elm, params: {max_rows: 8000}}  # its time grows with the cube of the rows
  - extra-trees
  - hist-gb-tuned
  - catboost
  - ridge
  - pls
  - dummy
