# elmbench run tuned.yaml --like uci121 --datasets ...: that baseline gives the splits and the search's budget.
metrics: [accuracy, train_accuracy]
methods:
  - name: ridge-elm
    title: Ridge ELM
    estimator: ridge_elm.m
    tune: {n: {int: [10, 300]}, C: {log: [1.0e-3, 1.0e+3]}}
