"""elmbench methods"""

from elmbench.cli.output import show


def methods() -> None:
    """List the methods that a config can name."""
    from elmbench.methods.plugins import entry_points
    from elmbench.methods.registry import METHODS
    from elmbench.report.table import Cell, Table

    rows = [[Cell(name), Cell(method.about)] for name, method in METHODS.items()]
    rows += [[Cell(name), Cell(f"installed: {estimator}")] for name, estimator in entry_points().items()]
    notes = [f"{obstacle}." for method in METHODS.values() if (obstacle := method.unavailable())]
    show([Table("methods", "Methods", ["Name", "What it is"], rows, notes, stubs=2)])
