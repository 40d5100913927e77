# What goes with the printed tables in multi-elm-2021.csv. docs/reference/audit.md explains the keys of a claim.
citation: Chi et al. (2021), A Multi-ELM Model for Incomplete Data, ESANN 2021
short: Multi-ELM paper
metric: mse_standardized
configs: [multi, multi-unseen]
caveat: >-
  We have no code by the authors. The paper leaves open which target Abalone has, and whether the ELM was refitted on
  imputed rows, so both readings of each are judged.

# The paper leaves open which Abalone target it used and whether imputed rows were trained on,
# so a printed figure stands beside every reading.
datasets:
  abalone: [abalone_shell, abalone_age]
readings:
  Abalone as shell weight: [abalone_shell, wine_white]
  Abalone as age: [abalone_age, wine_white]
columns:
  multi_elm_mse: {quantity: mse, methods: [multi-elm, multi-elm-printed]}
  mean_imputation_mse: {quantity: mse, methods: [mean-refit, mean-complete]}
  knn_imputation_mse: {quantity: mse, methods: [knn-refit, knn-complete]}

misprints:
  - {dataset: abalone, rate: 0.05, quantity: incomplete_rows, reason: 974 missing cells cannot make 1818 incomplete rows}
  - {dataset: abalone, rate: 0.05, quantity: complete_rows, reason: 974 missing cells leave at least 1810 rows complete}
  - {dataset: abalone, rate: 0.15, quantity: incomplete_rows, reason: about 1890 rows are incomplete at this rate}
  - {dataset: abalone, rate: 0.15, quantity: complete_rows, reason: about 890 rows stay complete at this rate}

# Claims that no run can judge.
beyond_runs:
  - says: it can be run in parallel
    why: a run gives each fit one core, so the section patterns of make bench measures this
  - says: it suits big data
    why: the paper leaves this to future work
  - says: it gains by avoiding the noise of imputation
    why: this explains the errors above, and has no test of its own

claims:
  - &table
    says: Multi-ELM has the errors in Table 4
    method: multi-elm
    measure: printed
    column: mse_standardized
    at_least: 0.8
    at_most: 1.25
    reason: the paper has one split, and for Abalone one digit
  - {<<: *table, says: "As printed, it has the errors in Table 4", method: multi-elm-printed}
  - {<<: *table, says: Mean imputation has the errors in Table 4 (ELM fitted on complete rows), method: mean-complete}
  - {<<: *table, says: KNN imputation has the errors in Table 4 (ELM fitted on complete rows), method: knn-complete}
  - &residual {says: Multi-ELM beats mean imputation (ELM fitted on complete rows), measure: beats, method: multi-elm, against: mean-complete}
  - {<<: *residual, says: Multi-ELM beats mean imputation (ELM refitted), against: mean-refit}
  - {<<: *residual, says: Multi-ELM beats KNN imputation (ELM fitted on complete rows), against: knn-complete}
  - {<<: *residual, says: Multi-ELM beats KNN imputation (ELM refitted), against: knn-refit}
  - &printed
    says: As printed, it beats mean imputation (ELM fitted on complete rows)
    measure: beats
    method: multi-elm-printed
    against: mean-complete
  - {<<: *printed, says: "As printed, it beats mean imputation (ELM refitted)", against: mean-refit}
  - {<<: *printed, says: "As printed, it beats KNN imputation (ELM fitted on complete rows)", against: knn-complete}
  - {<<: *printed, says: "As printed, it beats KNN imputation (ELM refitted)", against: knn-refit}
  - &robust
    says: Multi-ELM is robust up to 15% missing
    method: multi-elm
    against: unmasked
    at_most: 1.5
    reason: the paper gives no number, and its error on Abalone grows by a third from 5% to 15%
  - {<<: *robust, says: "As printed, it is robust up to 15% missing", method: multi-elm-printed}
  - &unseen
    says: Multi-ELM handles patterns that training never saw
    config: multi-unseen
    missing_mechanism: test-only
    measure: beats
    method: multi-elm
    against: mean-refit
    reason: an ELM with mean imputation is the least that handles them
  - {<<: *unseen, says: "As printed, it handles patterns that training never saw", method: multi-elm-printed}
