# The classifier twins on scikit-learn's bundled data, with no download.
name: classification
datasets:
  - {name: iris, task: classification}
  - {name: wine, task: classification}
  - {name: wdbc, task: classification}
  - {name: digits, task: classification}
splits: {repeats: 10}
methods: [svm, mlp, hist-gb, elm, op-elm, trop-elm, adaptive-elm]
