# A variant of your own for the suites. `--like uci121` or `--like keel-imbalanced` brings the data and the budget.
name: ridge-elm
methods:
  - name: ridge-elm
    title: My ELM
    estimator: "ridge_elm.py:RidgeELM"
    tune: {C: {log: [1e-3, 1e5]}, n_neurons: {int: [10, 200]}, balanced: [false, true]}
