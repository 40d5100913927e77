datasets:
  - {name: grouped, path: soil.csv, target: yield, groups: field, drop: [day]}
  - {name: ordered, path: soil.csv, target: yield, time: day, drop: [field]}
  - {name: tested, path: soil.csv, target: soil, task: classification, test_path: soil-test.csv, drop: [day]}
splits: {repeats: 2}
imputer: mean
methods:
  - ridge
  - {method: elm, tune: {n_neurons: [3, 8]}}
