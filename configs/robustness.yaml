# What noisy targets, outliers and irrelevant inputs cost the ELMs, on the TROP-ELM paper's data and splits.
name: robustness
datasets: [abalone, ailerons, elevators, computer, auto_price, cpu, servo, breast_cancer, bank, stocks, boston]
splits: {repeats: 10}
noise:
  - {kind: gaussian, levels: [0, 0.5, 1]}
  - {kind: outliers, levels: [0.1, 0.2]}
  - {kind: irrelevant, levels: [1, 2]}
methods:
  # As in the baseline trop, the ELM is Huang's, and far rows meet no guard.
  - {method: elm, params: {alpha: 0, clip: false}}
  - {name: loo-elm, title: ELM sized by LOO, method: elm, params: {n_neurons: auto, alpha: 0, clip: false}}
  - {method: op-elm, params: {clip: false}}
  - {method: trop-elm, params: {clip: false}}
  # The same neurons and ridge penalty, without and with the weights against outliers.
  - {name: unweighted-elm, title: Unweighted, method: regularized-elm, params: {weighted: false, clip: false}}
  - {method: regularized-elm, params: {clip: false}}
