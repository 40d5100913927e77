"""elmbench examples"""

import os
import shutil

from elmbench.cli.output import notify
from elmbench.errors import InputError
from elmbench.files import shipped


def examples() -> None:
    """Copy the files that the manual's examples use to ./examples. A clone has them already."""
    if os.path.lexists("examples"):
        raise InputError("./examples exists already, and is left as it is")
    try:
        shutil.copytree(shipped("examples"), "examples", ignore=shutil.ignore_patterns("__pycache__"))
    except OSError as error:
        raise InputError(f"cannot write ./examples: {error.strerror or error}") from error
    notify("the examples are in ./examples")
