# What goes with the printed tables in multi-elm-2021.csv. docs/audit.md explains the keys of a claim.
citation: Chi et al. (2021), A Multi-ELM Model for Incomplete Data, ESANN 2021
short: Multi-ELM paper
metric: mse_standardized
configs: [multi]
caveat: >-
  We have no code by the authors. The paper leaves open which target Abalone has, and whether the ELM was refitted on
  imputed rows, so both readings of each are judged.

# The paper leaves open which Abalone target it used and whether imputed rows were trained on,
# so a printed figure stands beside every reading.
datasets:
  abalone: [abalone_shell, abalone_age]
columns:
  multi_elm_mse: {quantity: mse, methods: [multi-elm, multi-elm-printed]}
  mean_imputation_mse: {quantity: mse, methods: [mean-refit, mean-complete]}
  knn_imputation_mse: {quantity: mse, methods: [knn-refit, knn-complete]}

misprints:
  - {dataset: abalone, rate: 0.05, quantity: incomplete_rows, reason: 974 missing cells cannot make 1818 incomplete rows}
  - {dataset: abalone, rate: 0.05, quantity: complete_rows, reason: 974 missing cells leave at least 1810 rows complete}
  - {dataset: abalone, rate: 0.15, quantity: incomplete_rows, reason: about 1890 rows are incomplete at this rate}
  - {dataset: abalone, rate: 0.15, quantity: complete_rows, reason: about 890 rows stay complete at this rate}

claims:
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
