# KEEL's 65 imbalanced sets of two classes, on their published folds. docs/results/suites.md has the results.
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
  # These get the one budget of `tuning`, and no search of their own. A layer has up to 200 neurons.
  - name: weighted-elm-tuned
    title: Weighted ELM, tuned
    method: weighted-elm
    params: {clip: true}
    tune: {n_neurons: &neurons {int: [10, 200]}, alpha: &penalty {log: [1e-5, 1e5]}}
  - name: rvfl-tuned
    title: RVFL, tuned
    method: rvfl
    params: &own_sizes {<<: *weighted, max_neurons: null}
    tune: {n_neurons: *neurons, activation: [sigmoid, tanh, relu, sine, bell], scale: &scale {log: [0.03125, 8]}, alpha: *penalty}
  - name: edrvfl-tuned
    title: edRVFL, tuned
    method: edrvfl
    params: {<<: *weighted, normalize: after, tune_layers: 1}
    tune: {n_neurons: *neurons, n_layers: {int: [2, 10]}, activation: [selu, relu, sigmoid], scale: *scale, alpha: *penalty}
  - name: bls-tuned
    title: BLS, tuned
    method: bls
    params: *own_sizes
    tune: {n_groups: {int: [1, 10]}, group_size: {int: [5, 20]}, n_enhancement: *neurons, scale: {log: [0.25, 50]}, alpha: *penalty}
  - name: swim-tuned
    title: SWIM, tuned
    method: swim
    params: *own_sizes
    tune: {n_neurons: *neurons, activation: [tanh, relu], alpha: *penalty}
  - {name: svm-tuned, title: "SVM, tuned", method: svm, params: *svm, tune: true}
