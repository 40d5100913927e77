seed: 3
datasets: [sines]
splits: {repeats: 2, train_fraction: 0.9}
missing: {mechanism: mnar, rates: [0, 0.2]}
methods:
  - {method: multi-elm, params: {n_neurons: 8}}
  - {name: mean, method: elm, params: {n_neurons: 8}, imputer: mean, indicators: true}
  - {name: whole, method: elm, params: {n_neurons: 8}, unmasked: true}
  - {name: own, estimator: "shrunk.py:Shrunk", imputer: mean, sweep: {factor: [0.5]}}
