# What is best on your file:  elmbench run best --data FILE --target COLUMN
# One or two methods of each family. CatBoost is left out unless it is installed.
name: best
infer_task: true
# No method here shifts its decisions towards a rare class, so their balanced accuracies would all be near a half.
metrics_if_imbalanced: [log_loss, auc]
splits: {repeats: 10}
imputer: mean
methods:
  # Networks run wild far from their training rows, so they keep to the training range, as trees do by nature.
  # Ridge stays free, as the one method here that can follow a trend beyond that range.
  - {method: adaptive-elm, overrides: [{task: regression, params: {clip: true}}]}
  - {method: trop-elm, params: {clip: true}}
  - {method: rvfl, params: {clip: true}}
  - {method: kernel-elm, params: {clip: true, max_rows: 8000}}
  - extra-trees
  - hist-gb-tuned
  - catboost
  - ridge
  - dummy
