methods:
  - {name: deep-rvfl, title: Deep RVFL, estimator: "deep_rvfl.py:DeepRVFL"}
