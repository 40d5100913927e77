# KEEL's 65 imbalanced sets of two classes, on their published folds. docs/suites.md has the results.
name: keel-imbalanced
datasets: [keel-imbalanced]
metrics: [gmean, auc]
tuning: {metric: gmean, budget: 20, search: random}
methods:
  # These choose their settings in their own way. All weigh the two classes equally.
  - {method: weighted-elm, params: {clip: true}}
  - {method: weighted-kernel-elm, params: {clip: true}}
  - {method: adaptive-elm, params: {class_weight: balanced}}
  - {method: adaptive-elm-light, params: {class_weight: balanced}}
  - {method: kernel-elm, params: &weighted {clip: true, class_weight: balanced}}
  - {method: trop-elm, params: *weighted}
  - {method: svm, params: *weighted}
  # A leaf of one row has one class, so class weights could not act on it.
  - {method: random-forest, params: {class_weight: balanced, min_samples_leaf: 5}}
  - {method: hist-gb, params: {class_weight: balanced}}
  - {method: ridge, params: *weighted}
  # What the weights are worth.
  - {name: kernel-elm-unweighted, title: "Kernel ELM, no weights", method: kernel-elm, params: {clip: true}}
  - dummy
  # These get the one budget of `tuning`, and no search of their own.
  - {name: weighted-elm-tuned, title: "Weighted ELM, tuned", method: weighted-elm, params: {clip: true}, tune: true}
  - {name: weighted-kernel-elm-tuned, title: "Weighted kernel ELM, tuned", method: weighted-kernel-elm, params: {clip: true}, tune: true}
  - {name: rvfl-tuned, title: "RVFL, tuned", method: rvfl, params: *weighted, tune: true}
  - {name: edrvfl-tuned, title: "edRVFL, tuned", method: edrvfl, params: {<<: *weighted, normalize: after}, tune: true}
  - {name: bls-tuned, title: "BLS, tuned", method: bls, params: *weighted, tune: true}
  - {name: swim-tuned, title: "SWIM, tuned", method: swim, params: *weighted, tune: true}
  - {name: svm-tuned, title: "SVM, tuned", method: svm, params: *weighted, tune: true}
