"""The adaptive ELM: views of the inputs, layers of bumps on them, and a blend of their fits."""
