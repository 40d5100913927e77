datasets: [sines, iris]
splits: {repeats: 2}
methods:
  - {name: small, method: elm, params: {n_neurons: 8}}
  - {method: op-elm, tune: {n_neurons: [5, 20]}}
  - {method: trop-elm, title: TROP, params: {n_neurons: 20}}
