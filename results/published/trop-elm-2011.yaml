# What goes with the printed tables in trop-elm-2011.csv. docs/reference/audit.md explains the keys of a claim.
citation: Miche et al. (2011), TROP-ELM, Neurocomputing 74, 2413-2421
short: TROP-ELM paper
metric: mse
configs: [trop, penalties, robustness]
experiments: trop-spread
caveat: >-
  The authors' TROP-ELM code is not available, so ours follows the paper's text and their OP-ELM toolbox.
  That their ELM had no intercept is our inference.

# The printed ELM row stands beside both of our readings.
methods:
  elm: [elm, elm-no-intercept]

misprints:
  - {dataset: ailerons, method: svm, quantity: mse, reason: above the target's variance of 9.2e-8}
  - {dataset: ailerons, method: mlp, quantity: mse, reason: above the target's variance of 9.2e-8}
  - {dataset: ailerons, method: op-elm, quantity: mse, reason: above the target's variance of 9.2e-8, mended: "2.8e-8"}
  - {dataset: auto_price, method: op-elm, quantity: mse, reason: above the target's variance of 3.4e7, mended: "9.5e+6"}
  - {dataset: bank, method: svm, quantity: mse, reason: above the target's variance of 2.3e-2}
  - {dataset: elevators, method: svm, quantity: mse, reason: above the target's variance of 5.6e-6}
  - {dataset: bank, method: op-elm, quantity: mse_std, reason: a thousandth of the mean is implausibly small}
  - {dataset: breast_cancer, method: svm, quantity: mse_std, reason: implausibly small for 65 test rows}

# Claims that no run can judge.
beyond_runs:
  - says: more than 100 neurons might do better on Computer and Stocks
    why: the paper only suggests this

claims:
  - &row
    says: OP-ELM has the errors in Table 2
    method: op-elm
    measure: within
    enough: 9
    reason: an eleventh experiment of our own lies within the range of ten only 9 times in 11
  - {<<: *row, says: TROP-ELM has the errors in Table 2, method: trop-elm}
  - {<<: *row, says: ELM has the errors in Table 2, method: elm}
  - {<<: *row, says: ELM without an intercept has the errors in Table 2, method: elm-no-intercept}
  - says: TROP-ELM's MSE is 27% below OP-ELM's
    method: trop-elm
    against: op-elm
    over: mean
    at_most: 0.73
  - says: Its standard deviation is 52% below OP-ELM's
    method: trop-elm
    against: op-elm
    statistic: std
    over: mean
    at_most: 0.48
  - says: It is always at least as good as OP-ELM
    method: trop-elm
    against: op-elm
    at_most: 1.1
    reason: &margin the margin is 10%, which the paper's two digits can hide
  - says: Its largest gain over OP-ELM is 96%
    method: trop-elm
    against: op-elm
    at_most: 0.045
    enough: 1
  - says: Its standard deviation is lower than OP-ELM's on all sets but one
    method: trop-elm
    against: op-elm
    statistic: std
    at_most: 1
    enough: 10
  - &stable
    says: Its leave-one-out error is more stable than OP-ELM's on Auto Price (Fig. 4)
    method: trop-elm
    against: op-elm
    measure: rise
    datasets: [auto_price]
    at_most: 0.5
    reason: the paper calls the effect very visible
  - {<<: *stable, says: The same holds on the other data sets, datasets: [abalone, ailerons, elevators, computer, cpu, servo, breast_cancer, bank, stocks, boston]}
  - &like_gp
    says: It is as good as the GP on six data sets
    method: trop-elm
    against: gp
    at_most: 1.1
    reason: *margin
    datasets: [ailerons, elevators, auto_price, breast_cancer, bank, boston]
  - {<<: *like_gp, says: "There its standard deviation is like the GP's, or lower", statistic: std}
  - {says: It is slower than OP-ELM on average, method: trop-elm, against: op-elm, column: fit_seconds, over: mean, at_least: 1}
  - says: It takes less than ten times OP-ELM's time
    method: trop-elm
    against: op-elm
    column: fit_seconds
    at_most: 10
  - &slower {says: It is slower than ELM, method: trop-elm, against: elm, column: fit_seconds, at_least: 1}
  - {<<: *slower, says: It is one to two orders of magnitude slower than ELM, over: most, at_least: 10, at_most: 100}
  - &faster
    says: It is usually two orders of magnitude faster than the GP
    method: gp
    against: trop-elm
    column: fit_seconds
    over: most
    at_least: 100
  - {<<: *faster, says: It is several orders of magnitude faster than the SVM, method: svm}
  - {<<: *faster, says: It is several orders of magnitude faster than the MLP, method: mlp}
  - {says: It keeps fewer neurons than ELM, method: trop-elm, against: elm, column: n_neurons, over: most, at_most: 0.9}
  - {says: It keeps about as many as OP-ELM, method: trop-elm, against: op-elm, column: n_neurons, over: most, at_least: 0.667, at_most: 1.5}
  - says: OP-ELM keeps the neurons in Table 4
    method: op-elm
    measure: printed
    column: n_neurons
    at_least: 0.667
    at_most: 1.5
    enough: 7
    reason: the authors' own OP-ELM toolbox meets this factor on only 7 of the 11 sets
  - says: TROP-ELM keeps the neurons in Table 4
    method: trop-elm
    measure: printed
    column: n_neurons
    at_least: 0.667
    at_most: 1.5
    enough: 7
    reason: the authors' own OP-ELM toolbox meets this factor on only 7 of the 11 sets
  - says: TROP-ELM keeps all its neurons on Computer and Stocks
    method: trop-elm
    measure: printed
    column: n_neurons
    datasets: [computer, stocks]
    at_least: 0.9
    reason: the authors' own OP-ELM toolbox keeps only 93% and 91% of its neurons there
  - says: The cascade is much cheaper than the elastic net
    config: penalties
    method: elastic-net
    against: trop-elm
    column: fit_seconds
    at_least: 10
  - says: The cascade is much cheaper than the composite absolute penalty
    config: penalties
    method: cap
    against: trop-elm
    column: fit_seconds
    at_least: 10
  - says: The cascade is much cheaper than Owen's reverse Huber penalty
    config: penalties
    method: berhu
    against: trop-elm
    column: fit_seconds
    at_least: 10
  - says: GCV selects the same models as PRESS
    config: penalties
    method: trop-gcv
    against: trop-elm
    measure: equal
    column: n_neurons
    at_least: 0.9
  - says: Pruning resists irrelevant inputs better than plain ELM
    config: robustness
    method: op-elm
    against: elm
    measure: growth
    noise_kind: irrelevant
    noise_level: 1
    over: most
  - says: The regularized ELM resists outliers better than plain ELM
    config: robustness
    method: regularized-elm
    against: elm
    measure: growth
    noise_kind: outliers
    noise_level: 0.1
    over: most
  - says: It owes that to its weights, and not only to its penalty
    config: robustness
    method: regularized-elm
    against: unweighted-elm
    measure: growth
    noise_kind: outliers
    noise_level: 0.1
    over: most
