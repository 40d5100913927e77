datasets: [{name: soil, path: soil.csv, target: yield, drop: [day, field]}]
splits: {repeats: 2}
imputer: mean
tuning: {search: random, budget: 3}
methods: [ridge, {method: elm, params: {n_neurons: 8}, tune: {alpha: {log: [0.001, 10]}}}]
