# The penalties that the TROP-ELM paper describes but does not measure, and two further rivals.
# All but the last two draw TROP-ELM's very neurons.
name: penalties
datasets: [abalone, ailerons, elevators, computer, auto_price, cpu, servo, breast_cancer, bank, stocks, boston]
splits: {repeats: 10}
methods:
  # As in the baseline trop, far rows meet no guard.
  - {method: trop-elm, params: {clip: false}}
  - {name: trop-gcv, title: TROP-ELM by GCV, method: trop-elm, params: {criterion: gcv, clip: false}}
  - {name: lasso, title: Lasso, method: penalized-elm, params: {penalty: lasso, clip: false}}
  - {name: ridge-elm, title: Ridge ELM, method: penalized-elm, params: {penalty: ridge, clip: false}}
  - {name: elastic-net, title: Elastic net, method: penalized-elm, params: {penalty: elastic-net, clip: false}}
  - {name: cap, title: CAP, method: penalized-elm, params: {penalty: cap, clip: false}}
  - {name: berhu, title: Reverse Huber, method: penalized-elm, params: {penalty: berhu, clip: false}}
  - {method: regularized-elm, params: {clip: false}}
  - {name: loo-elm, title: ELM sized by LOO, method: elm, params: {n_neurons: auto, alpha: 0, clip: false}}
  - {method: kernel-elm, params: {clip: false}}
