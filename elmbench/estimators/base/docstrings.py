"""The entries that most estimators' docstrings have. A line "{shared: copies, n_jobs}" in one stands for these two."""

import re

_SHARED = {
    "standardize": """standardize : bool, default=True
        Whether to standardise the inputs by the training rows' means and standard deviations.""",
    "clip": """clip : "auto" or bool, default="auto"
        The guard against far rows. "auto" holds new inputs and the predictions near their range in training, True
        holds them within it, and False lets the model extrapolate.""",
    "clip of inputs": """clip : "auto" or bool, default="auto"
        The guard against far rows. "auto" holds new inputs near their range in training, True holds them within it,
        and False lets the model extrapolate.""",
    "class_weight": """class_weight : dict, "balanced" or None, default=None
        A weight for each label, 1 where none is given; "balanced" is inversely proportional to the classes'
        frequencies. It acts on the logistic model, as a change in those frequencies would.""",
    "copies": """copies : {"merge", "keep"}, default="merge"
        "merge" turns accidental copies of a row into one weighted row, so that validation leaves them out together.""",
    "n_jobs": """n_jobs : int or None, default=None
        Number of threads: None is one, and -1 is all processors. It changes no result.""",
    "n_features_in_": """n_features_in_ : int
        Number of inputs seen in `fit`.""",
    "feature_names_in_": """feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names. Set only if X had column names that are all strings.""",
}


def with_shared_entries(docstring: str) -> str:
    def entries(line: re.Match[str]) -> str:
        # Python 3.13 and later strip a docstring's indentation.
        text = "\n    ".join(_SHARED[name] for name in line[2].split(", "))
        return line[1] + text.replace("\n    ", f"\n{line[1]}")

    return re.sub(r"(?m)^( *)\{shared: (.*)\}$", entries, docstring)
