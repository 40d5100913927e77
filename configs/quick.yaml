# The TROP-ELM paper's six methods and four tables, and the adaptive ELM, in under a minute, with no download.
name: quick
datasets: [diabetes, friedman1, sines]
splits: {repeats: 3}
methods: [svm, mlp, gp, elm, op-elm, trop-elm, adaptive-elm]
