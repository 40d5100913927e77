datasets: [{name: soil, path: soil.csv, target: yield, drop: [day, field]}]
splits: {folds: 2}
noise: {kind: outliers, levels: [0, 0.1]}
imputer: knn
methods:
  - {method: rvfl, params: {n_neurons: 8}}
  - dummy
