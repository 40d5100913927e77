"""elmbench examples"""

import os

from elmbench.cli.output import notify
from elmbench.errors import InputError
from elmbench.files import shipped
from elmbench.writing.writer import Writer


def examples() -> None:
    """Copy the files that the manual's examples use to ./examples. A clone has them already."""
    if os.path.lexists("examples"):
        raise InputError("./examples exists already, and is left as it is")
    folder = shipped("examples")
    paths = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    writer = Writer("examples", is_own=lambda _: False)
    writer.write({"examples" / path.relative_to(folder): path.read_bytes() for path in paths})
    notify("the examples are in ./examples")
