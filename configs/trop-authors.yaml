# configs/trop.yaml on the ten splits that the authors published: the closest reproduction possible.
name: trop-authors
seed: 0
paper: trop-elm-2011
datasets:
  - abalone
  - ailerons
  - elevators
  - computer
  - auto_price
  - cpu
  - servo
  - breast_cancer
  - bank
  - stocks
  - boston
splits: {source: authors}
methods:
  # As in the paper, validation takes the rows one by one, even if some are copies of others, and far rows meet no guard.
  - {method: svm, params: &as_printed {copies: keep, clip: false}}
  - {method: mlp, params: *as_printed}
  - {method: gp, params: *as_printed}
  - {method: elm, params: {<<: *as_printed, alpha: 0}}  # Huang's solution
  - {method: elm-no-intercept, params: {copies: keep}}  # our inference of what the paper ran
  - {method: op-elm, params: *as_printed}
  - {method: trop-elm, params: *as_printed}
