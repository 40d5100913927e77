# How the accuracy depends on the number of neurons and the penalty.
datasets: [uci_iris, uci_wine, uci_seeds, uci_glass, uci_ionosphere]
metrics: [accuracy]
methods:
  - name: ridge-elm
    title: Ridge ELM
    estimator: ridge_elm.m
    sweep: {n: [10, 30, 100, 300], C: [0.01, 1, 100, 10000]}
