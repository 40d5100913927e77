"""The commands as functions. Each is imported on first use, so that comparing loads no planner."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "running": ["run"],
        "comparing": ["compare"],
        "loading": ["load_dataset"],
        "fitting": ["fit", "load_model"],
        "predicting": ["predict", "explain"],
    },
)
