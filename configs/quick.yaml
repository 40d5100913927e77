# The TROP-ELM paper's six methods and four tables, and the adaptive ELM, in seconds, with no download.
name: quick
datasets: [diabetes, friedman1, sines]
splits: {repeats: 3}
methods:
  # Shorter searches than the defaults, which the reproductions use.
  - {method: svm, params: {folds: 3}}
  - {method: mlp, params: {folds: 2, restarts: 1, max_iter: 300}}
  - gp
  - elm
  - op-elm
  - trop-elm
  - adaptive-elm
