# A variant of your own on the paper's data. The default seed and splits are those of the baseline `trop`.
name: em-elm
datasets: [abalone, ailerons, elevators, computer, auto_price, cpu, servo, breast_cancer, bank, stocks, boston]
methods:
  - {name: em-elm, estimator: "em_elm.py:EMELMRegressor", params: {max_neurons: 200}}
