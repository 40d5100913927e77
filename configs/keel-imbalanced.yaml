# KEEL's 65 imbalanced sets of two classes, on their published folds. docs/suites.md has the results.
name: keel-imbalanced
datasets: [keel-imbalanced]
metrics: [gmean, auc]
tuning: {metric: gmean, budget: 10, search: random}
methods:
  # These choose their settings in their own way. All weigh the two classes equally.
  - {method: weighted-elm, params: {clip: true}}
  - {method: weighted-kernel-elm, params: {clip: true}}
  - {method: adaptive-elm, params: {class_weight: balanced}}
  - {method: adaptive-elm-light, params: {class_weight: balanced}}
  - {method: kernel-elm, params: &weighted {clip: true, class_weight: balanced}}
  - {method: trop-elm, params: *weighted}
  - {method: svm, params: &svm {<<: *weighted, decide: votes}}
  # A leaf of one row has one class, so class weights could not act on it.
  - {method: random-forest, params: {class_weight: balanced, min_samples_leaf: 5}}
  - {method: hist-gb, params: {class_weight: balanced}}
  - {method: ridge, params: *weighted}
  # What the weights are worth.
  - {name: kernel-elm-unweighted, title: "Kernel ELM, no weights", method: kernel-elm, params: {clip: true}}
  - dummy
