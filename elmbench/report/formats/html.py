"""report.html: one file with no outside reference."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Environment, Template

from elmbench.data.digest import to_json
from elmbench.report.notes.findings import Findings
from elmbench.report.table import Cell, Table
from elmbench.results.stored import StoredRun


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, trim_blocks=True)
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    return environment.from_string((files(__package__) / "report.html.jinja").read_text(encoding="utf-8"))


def to_html(
    title: str,
    findings: Findings,
    opening: Sequence[object],
    sections: Mapping[str, Sequence[object]],
    warnings: Sequence[str] = (),
    folded: Sequence[Table] = (),
    links: Mapping[str, str] | None = None,
) -> str:
    """`opening` has the tables and pictures that follow the findings, and `sections` those under each heading.

    The `folded` tables come last, and open on a click. `links` has labels for pictures, by their names.
    """
    filled = {heading: items for heading, items in sections.items() if items}
    return _template().render(
        title=title, findings=findings, opening=opening, warnings=warnings, sections=filled, folded=folded, links=links
    )


def provenance(run: StoredRun, title: str) -> Table:
    def listed(values: Mapping[str, object]) -> str:
        return ", ".join(
            f"{key} {value if isinstance(value, str) else to_json(value)}" for key, value in values.items()
        )

    manifest = run.manifest
    facts = [
        ("Seed and splits", listed({"seed": manifest.config.seed, **manifest.config.splits})),
        ("Packages", listed(manifest.packages)),
        *(("Machine", listed(machine)) for machine in manifest.machines.values()),
        *(
            (title, f"{ran.estimator}: {listed(ran.params | manifest.methods[name].setup)}")
            for name, title in run.titles.items()
            for ran in manifest.methods[name].tasks.values()
        ),
        ("Data digests", listed({name: dataset.digest for name, dataset in manifest.datasets.items()})),
    ]
    return Table("provenance", title, ["Item", "Value"], [[Cell(item), Cell(value)] for item, value in facts], stubs=2)


def failures(run: StoredRun) -> list[Table]:
    groups = run.scores[run.scores.status != "ok"].groupby(["method", "status"])
    rows = [
        [Cell(method), Cell(f"{len(fits)} {status}"), Cell(fits.message.iloc[0])] for (method, status), fits in groups
    ]
    if not rows:
        return []
    return [Table("failures", "Fits that did not succeed", ["Method", "Fits", "First message"], rows, stubs=3)]
