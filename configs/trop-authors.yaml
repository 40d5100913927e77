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
methods: [svm, mlp, gp, elm, op-elm, trop-elm]
