datasets: [{name: sales, path: sales.csv, target: sales, time: day, stream: {start: 30, block: 10}}]
splits: {repeats: 1}
methods: [{method: os-elm, params: {n_neurons: 8}}, persistence]
