"""`loops` is the module `compiled` if the `fast` extra is installed, else None. Importing it takes half a second."""

from importlib import import_module
from types import ModuleType

loops: ModuleType | None
try:
    loops = import_module("elmbench.solvers.adaptive.compiled")
except Exception:  # beside a missing Numba: its cache has no folder, cannot be read or written, or is damaged
    loops = None
