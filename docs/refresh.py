"""Rewrite the tables and figures that the docs take from the stored baselines. `make docs` runs this.

A table stands between `<!-- BASELINE TABLE -->` and `<!-- end -->`.
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from elmbench.analysis.measure import choose_measures, default_measure
from elmbench.analysis.standings import standings
from elmbench.analysis.summary import geometric_mean
from elmbench.analysis.verdicts import UNDECIDED, judge, judge_paper
from elmbench.report.audit_tables import spread_table, verdicts_table
from elmbench.report.figures import draw_figures
from elmbench.report.grid import Grid
from elmbench.report.render import to_markdown
from elmbench.report.run_tables import run_tables
from elmbench.report.table import Cell, Table, count, number
from elmbench.results.stored import read_run

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
#: What each leaderboard is ranked and drawn by.
LEADING_METRIC = {"leaderboard": "mse", "leaderboard-classification": "log_loss"}
FIGURES = [
    ("trop", "against-printed"),
    ("trop", "accuracy-time"),
    ("missing-sweep", "missing-rate"),
    ("robustness", "noise-outliers"),
    *((name, figure) for name in LEADING_METRIC for figure in ("accuracy-time", "critical-difference")),
]
TROP = "trop-elm-2011"
NEAR_THE_BEST = 1.05

#: The sets that guided the adaptive ELM's design, beside the paper's.
GUIDING = {"bank32nh", "cpu_act", "elevators_large", "pol", "pyrim", "wine_red", "wine_white"}
#: Errors on these differ by such factors that they would rule a mean.
EXTREME = ("naval", "tecator")


def baseline(name):
    return read_run(ROOT / "results" / "baselines" / name)


def claims(run):
    paper = run.manifest.config.paper
    return verdicts_table(paper, judge_paper(run, paper))


def further_claims(run):
    """Those of the TROP-ELM paper that its own experiment cannot decide."""
    left = [it.claim for it in judge_paper(baseline("trop"), TROP) if it.verdict == UNDECIDED]
    judged = [it for claim in left if (it := judge(run, TROP, claim)).verdict != UNDECIDED]
    rows = [[Cell(it.claim.says), Cell(str(it)), Cell(it.evidence)] for it in judged]
    return Table("", f"Claims, judged from the baseline {run.name}", ["Claim", "Verdict", "Evidence"], rows)


def over_the_best(run):
    return np.exp(standings(run, default_measure(run)).gaps)


def by_mechanism(run):
    titles, rows = run.titles, []
    for mechanism in ("mcar", "mar", "mnar"):
        relative = over_the_best(replace(run, scores=run.scores[run.scores.missing_mechanism == mechanism]))
        rows.append([Cell(mechanism.upper()), *(number(geometric_mean(relative[method])) for method in titles)])
    return Table(
        "", "MSE over the best method's, geometric mean over data sets and rates", ["Mechanism", *titles.values()], rows
    )


def against_best_rival(run):
    shown = ["adaptive-elm", "catboost", "gp", "hist-gb-tuned", "edrvfl", "extra-trees"]
    relative = over_the_best(run).drop(list(EXTREME))
    relative = relative.div(relative.drop(columns="adaptive-elm").min(axis=1), axis=0)
    guiding = set(baseline("trop").manifest.datasets) | GUIDING
    groups = {"guided the design": guiding, "played no part in it": set(relative.index) - guiding}
    rows = [
        [
            Cell(f"The {len(names)} that {label}"),
            *(number(geometric_mean(relative.loc[sorted(names), m])) for m in shown),
        ]
        for label, names in groups.items()
    ]
    return Table("", "Test MSE over the best rival's, geometric mean", ["Data sets", *map(run.titles.get, shown)], rows)


def leaderboard(run):
    """Ranks, a median and a count, none of which a single data set can rule."""
    leading = LEADING_METRIC[run.name]
    others = ["accuracy", "balanced_accuracy"] if leading == "log_loss" else []
    first, *further = (standings(run, measure) for measure in choose_measures(run, [leading, *others]))
    near = (np.exp(first.gaps) <= NEAR_THE_BEST).sum()
    rows = [
        [
            Cell(run.titles[method]),
            *(Cell(f"{found.mean_ranks[method]:.1f}", found.mean_ranks[method]) for found in (first, *further)),
            number(first.shortfalls[method]),
            count(near[method]),
            number(first.times[method], 2),
        ]
        for method in first.mean_ranks.index
    ]
    ranks = ["Mean rank", *(f"By {found.measure.title}" for found in further)]
    header = ["Method", *ranks, "Median over the best", "Sets within 5%", "Fit seconds"]
    return Table("", f"Test {first.measure.title} on {first.n_datasets} data sets", header, rows)


SPECIAL = {
    "standings": leaderboard,
    "claims": claims,
    "further-claims": further_claims,
    "spread": lambda run: spread_table(run, TROP, "mse"),
    "means": lambda run: Grid(run).table("", "Mean test MSE", "mse", {"": "mean"}),
    "mechanisms": by_mechanism,
    "rivals": against_best_rival,
}


def refreshed(text):
    def table(match):
        run, name = baseline(match[1]), match[2]
        found = SPECIAL[name](run) if name in SPECIAL else next(t for t in run_tables(run) if t.name == name)
        return f"<!-- {match[1]} {name} -->\n{to_markdown(found)}\n<!-- end -->"

    return re.sub(r"<!-- (\S+) (\S+) -->.*?<!-- end -->", table, text, flags=re.DOTALL)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
    (ROOT / "docs" / "figures").mkdir(exist_ok=True)
    for name in dict(FIGURES):
        run = baseline(name)
        [measure] = choose_measures(run, [LEADING_METRIC[name]] if name in LEADING_METRIC else [])
        for picture in draw_figures(run, measure):
            if (name, picture.name) in FIGURES:
                (ROOT / "docs" / "figures" / f"{name}-{picture.name}.png").write_bytes(picture.png)
