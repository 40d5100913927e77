methods:
  - {name: deep-rvfl, title: Deep RVFL, estimator: "deep_rvfl.py:DeepRVFL", sweep: {n_neurons: [10, 20, 40, 80]}}
