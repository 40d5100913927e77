# The ELMs of configs/trop.yaml on 100 splits, which is ten of the paper's experiments. The first is that of trop.
name: trop-spread
seed: 0
paper: trop-elm-2011
datasets: [abalone, ailerons, elevators, computer, auto_price, cpu, servo, breast_cancer, bank, stocks, boston]
splits: {repeats: 100}
methods:
  - {method: elm, params: {copies: keep, clip: false, alpha: 0}}
  - {method: elm-no-intercept, params: {copies: keep}}
  - {method: op-elm, params: &as_printed {copies: keep, clip: false}}
  - {method: trop-elm, params: *as_printed}
