# The penalties that the TROP-ELM paper describes but does not measure, and two further rivals.
# All but the last two draw TROP-ELM's very neurons.
name: penalties
datasets: [abalone, ailerons, elevators, computer, auto_price, cpu, servo, breast_cancer, bank, stocks, boston]
splits: {repeats: 10}
methods:
  - trop-elm
  - {name: trop-gcv, title: TROP-ELM by GCV, method: trop-elm, params: {criterion: gcv}}
  - {name: lasso, title: Lasso, method: penalized-elm, params: {penalty: lasso}}
  - {name: ridge-elm, title: Ridge ELM, method: penalized-elm, params: {penalty: ridge}}
  - {name: elastic-net, title: Elastic net, method: penalized-elm, params: {penalty: elastic-net}}
  - {name: cap, title: CAP, method: penalized-elm, params: {penalty: cap}}
  - {name: berhu, title: Reverse Huber, method: penalized-elm, params: {penalty: berhu}}
  - regularized-elm
  - {name: loo-elm, title: ELM sized by LOO, method: elm, params: {n_neurons: auto}}
  - kernel-elm
