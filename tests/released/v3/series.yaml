datasets: [{name: sales, path: sales.csv, target: sales, time: day, lags: 3, horizons: [1, 2]}]
splits: {repeats: 2}
methods: [ridge, persistence]
