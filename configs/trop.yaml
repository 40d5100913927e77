# Miche et al. (2011), "TROP-ELM", Tables 1 to 4: six methods, eleven data sets, ten splits.
name: trop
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
splits: {repeats: 10}
methods: [svm, mlp, gp, elm, op-elm, trop-elm]
