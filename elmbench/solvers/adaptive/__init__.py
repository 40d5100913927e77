"""The adaptive ELM: views of the inputs, layers of bumps on them, a blend of their fits, and step neurons.

A constant whose comment gives no derivation is a heuristic. docs/results/adaptive-elm.md names the data sets that
guided the design, and those that were held out from it.
"""
