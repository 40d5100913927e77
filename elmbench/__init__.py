"""Fast extreme learning machines, and a benchmark that reproduces their papers."""

import lazy_loader

from elmbench.migrations.modules import install_finder as _install_finder

__version__ = "0.4.0"

# The names in __init__.pyi are imported on first use, so that `elmbench --help` does not wait for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
_install_finder()
