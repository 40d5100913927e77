"""Rewrite the tables and figures that the manual takes from the code and the stored baselines. `make docs` runs this.

A table stands between `<!-- BASELINE TABLE -->`, or `<!-- reference TABLE -->`, and `<!-- end -->`. The benchmarks
write the other tables.
"""

import re
import runpy
from dataclasses import replace
from functools import cache

import numpy as np
from from_code import REFERENCE
from pages import PAGES, ROOT

from elmbench.analysis.measure import choose_measures, default_measure
from elmbench.analysis.papers.classifiers import comparable_accuracies, placings, published_accuracies
from elmbench.analysis.papers.published import PAPERS, ratios_to_printed
from elmbench.analysis.papers.verdicts import judge_paper
from elmbench.analysis.standings import standings
from elmbench.analysis.summary import geometric_mean
from elmbench.report.figures import draw_figures
from elmbench.report.formats.text import to_markdown
from elmbench.report.notes.protocol import machine_notes
from elmbench.report.table import Cell, Table, count, number
from elmbench.report.tables.audit import spread_table, verdicts_table
from elmbench.report.tables.run import run_tables
from elmbench.results.stored import read_run

#: What each leaderboard is ranked and drawn by.
LEADING_METRIC = {"leaderboard": "mse", "leaderboard-classification": "log_loss"}
FIGURES = [
    ("trop", "against-printed"),
    ("trop", "accuracy-time"),
    ("missing-sweep", "missing-rate-mean"),
    ("robustness", "noise-outliers"),
    ("uci121", "accuracy-time"),
    ("streams", "over-time"),
    *((name, figure) for name in LEADING_METRIC for figure in ("accuracy-time", "critical-difference")),
]
TROP = "trop-elm-2011"
NEAR_THE_BEST = 1.05

_BENCHMARKS = runpy.run_path(str(ROOT / "benchmarks" / "common.py"))
EXTREME, UNTOUCHED = _BENCHMARKS["EXTREME"], _BENCHMARKS["UNTOUCHED"]
TREES = ["catboost", "hist-gb-tuned", "hist-gb", "extra-trees"]
#: The sets of uci121 whose tables guided the adaptive ELM's design: through the leaderboards, and through KEEL's sets.
IN_LEADERBOARDS = [
    *("abalone", "breast-cancer-wisc", "breast-cancer-wisc-diag", "breast-cancer-wisc-prog", "car"),
    *("congressional-voting", "ecoli", "glass", "haberman-survival", "heart-cleveland", "hepatitis", "iris", "letter"),
    *("molec-biol-splice", "pima", "spambase", "statlog-german-credit", "statlog-image", "wine", "wine-quality-red"),
    "wine-quality-white",
]
IN_KEEL = ["led-display", "page-blocks", "statlog-vehicle", "yeast"]
#: Our methods that are also among the 179 published classifiers.
PUBLISHED_AS = {"random-forest": "rforest_R", "kernel-elm": "elm_kernel_matlab", "svm": "svm_C"}


@cache
def baseline(name):
    return read_run(ROOT / "results" / "baselines" / name)


def claims(run):
    paper = run.manifest.config.paper
    return verdicts_table(paper, judge_paper(run, paper))


def further_claims(run):
    """Those of the papers that name this run's config, since a paper's own experiment cannot decide them."""
    judged = [it for paper in PAPERS for it in judge_paper(run, paper) if it.claim.config == run.name]
    rows = [
        [Cell(". ".join(filter(None, [it.claim.says, it.claim.reading]))), Cell(str(it)), Cell(it.evidence)]
        for it in judged
    ]
    return Table("", f"Claims, judged from the baseline {run.name}", ["Claim", "Verdict", "Evidence"], rows)


def paper_ratios(run):
    ratios, titles = ratios_to_printed(run, TROP), run.titles
    rows = [
        [Cell(titles[method]), *(number(found[case]) if case in found else Cell() for case in run.cases)]
        for method in titles
        if (found := ratios.get(method))
    ]
    header = ["Method", *map(run.case_title, run.cases)]
    return Table("", "Our mean test MSE ÷ the paper's", header, rows, ["Empty where the paper has a misprint."])


def over_the_best(run):
    return np.exp(standings(run, default_measure(run)).gaps)


def by_mechanism(run):
    titles, rows = run.titles, []
    for mechanism in ("mcar", "mar", "mnar"):
        relative = over_the_best(replace(run, scores=run.scores[run.scores.missing_mechanism == mechanism]))
        rows.append([Cell(mechanism.upper()), *(number(geometric_mean(relative[method])) for method in titles)])
    return Table(
        "", "MSE ÷ the best method's, geometric mean over data sets and rates", ["Mechanism", *titles.values()], rows
    )


def by_role_in_the_design(run, title, relative, shown):
    """`relative` has a row for each data set, and a column for each method."""
    names = set(relative.index) - EXTREME
    groups = {
        "All {}": names,
        "The {} that guided the design": names - UNTOUCHED,
        "The {} held out": names & UNTOUCHED,
    }
    rows = [
        [Cell(label.format(len(members))), *(number(geometric_mean(relative.loc[sorted(members), m])) for m in shown)]
        for label, members in groups.items()
    ]
    return Table("", f"{title}, geometric mean", ["Data sets", *map(run.titles.get, shown)], rows)


def against_best_rival(run):
    relative = over_the_best(run)
    relative = relative.div(relative.drop(columns=["adaptive-elm", "adaptive-elm-light"]).min(axis=1), axis=0)
    shown = ["adaptive-elm", "catboost", "gp", "hist-gb-tuned", "edrvfl", "extra-trees"]
    return by_role_in_the_design(run, "Test MSE ÷ the best rival's", relative, shown)


def against_best_trees(run):
    relative = np.exp(standings(run, choose_measures(run, ["log_loss"])[0]).gaps)
    relative = relative.div(relative[TREES].min(axis=1), axis=0)
    shown = ["adaptive-elm", "catboost", "kernel-elm", "hist-gb-tuned", "edrvfl"]
    table = by_role_in_the_design(run, "Test log loss ÷ the best tree model's", relative, shown)
    accuracy = run.scores.pivot_table("accuracy", "dataset", "method").mean()
    last = [Cell("Mean accuracy on all"), *(Cell(f"{accuracy[m]:.2%}", accuracy[m]) for m in shown)]
    return replace(table, rows=[*table.rows, last])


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
    header = ["Method", *ranks, "Median ratio to the best", "Sets within 5%", "Fit seconds"]
    return Table("", f"Test {first.measure.title} on {first.n_datasets} data sets", header, rows, machine_notes(run))


def fixed(value, form):
    return Cell(format(value, form), value)


def suite(run):
    """Each of the suite's metrics: its mean over the data sets, and the mean rank."""
    found = [standings(run, measure) for measure in choose_measures(run)]
    header, columns = ["Method"], []
    for it in found:
        header += [f"Mean {it.measure.title}", f"Mean rank by {it.measure.title}"]
        columns += [(it.mean_scores, ".3f"), (it.mean_ranks, ".1f")]
    rows = [
        [Cell(run.titles[m]), *(fixed(values[m], form) for values, form in columns), number(found[0].times[m], 2)]
        for m in found[0].mean_ranks.index
    ]
    return Table("", f"{run.name}: {found[0].n_datasets} data sets", [*header, "Fit seconds"], rows, machine_notes(run))


def among_published(run):
    accuracies = comparable_accuracies(run)[["adaptive-elm", "adaptive-elm-light", "kernel-elm"]]
    left_out = {
        "All": [],
        "Not in our leaderboards": IN_LEADERBOARDS,
        "In neither those nor the KEEL sets that guided the design": IN_LEADERBOARDS + IN_KEEL,
    }
    rows = []
    for label, names in left_out.items():
        found = placings(accuracies.drop([f"uci_{name}" for name in names]))
        best = min((it for it in found if it.published), key=lambda it: it.mean_rank)
        ours = [Cell(f"{it.place} ({it.mean_rank:.1f})") for it in found if not it.published]
        rows.append([Cell(label), count(best.n_datasets), *ours, Cell(f"{best.method} ({best.mean_rank:.1f})")])
    header = ["Data sets", "Number", *map(run.titles.get, accuracies), "Best published"]
    return Table("", "Place among 180 classifiers, with the mean rank in brackets", header, rows)


def beside_published(run):
    ours, theirs = comparable_accuracies(run).mean(), published_accuracies().mean()
    rows = [
        [
            *map(Cell, (run.titles[method], name)),
            *(fixed(value, ".2f") for value in (ours[method], theirs[name], ours[method] - theirs[name])),
        ]
        for method, name in PUBLISHED_AS.items()
    ]
    return Table("", "Mean accuracy in percent", ["Method", "Published as", "Ours", "Published", "Difference"], rows)


def by_horizon(run):
    """Geometric means over the series."""
    header, columns = ["Method"], []
    for horizon, fits in run.scores.groupby("horizon"):
        rmse = fits.pivot_table("rmse", "dataset", "method")
        header += [f"RMSE ÷ persistence's, {horizon} ahead"]
        columns += [rmse.div(rmse.persistence, axis=0).apply(geometric_mean)]
    seconds = run.scores.groupby("method").fit_seconds.apply(geometric_mean)
    rows = [
        [Cell(run.titles[m]), *(fixed(ratios[m], ".3f") for ratios in columns), number(seconds[m], 2)]
        for m in columns[0].sort_values().index
    ]
    return Table("", f"Geometric means over the {len(rmse)} series", [*header, "Fit seconds"], rows)


def on_streams(run):
    means = run.scores.pivot_table("accuracy", "method", "dataset")
    updates = 1000 * run.scores.groupby("method").update_seconds.mean().dropna()
    rows = [
        [Cell(title), *(fixed(v, ".1%") for v in means.loc[m]), number(updates[m], 2) if m in updates else Cell("")]
        for m, title in run.titles.items()
    ]
    streams = [run.manifest.datasets[name].title for name in means]
    return Table("", "Accuracy, mean of three seeds", ["Method", *streams, "Milliseconds to learn a block"], rows)


def on_competitions(run):
    """Coverage is the mean over the data sets."""
    coverage = run.scores.groupby("method").coverage.agg(["mean", "min", "max"])
    seconds = run.scores.groupby("method").fit_seconds.sum()
    rows = [
        [Cell(title), *(fixed(it, ".1%") for it in coverage.loc[m]), number(seconds[m], 2)]
        for m, title in run.titles.items()
    ]
    header = ["Method", "Mean", "Lowest", "Highest", "Fit seconds, all eight"]
    return Table("", "Test values of the eight sets within the 80% intervals", header, rows, machine_notes(run))


SPECIAL = {
    "intervals": on_competitions,
    "horizons": by_horizon,
    "accuracies": on_streams,
    "suite": suite,
    "places": among_published,
    "beside-published": beside_published,
    "standings": leaderboard,
    "claims": claims,
    "further-claims": further_claims,
    "spread": lambda run: spread_table(run, TROP, "mse"),
    "ratios": paper_ratios,
    "mechanisms": by_mechanism,
    "rivals": against_best_rival,
    "trees": against_best_trees,
}


def refreshed(text):
    def table(match):
        if match[1] == "reference":
            return f"<!-- reference {match[2]} -->\n{REFERENCE[match[2]]()}\n<!-- end -->"
        run, name = baseline(match[1]), match[2]
        found = SPECIAL[name](run) if name in SPECIAL else next(t for t in run_tables(run) if t.name == name)
        return f"<!-- {match[1]} {name} -->\n{to_markdown(found)}\n<!-- end -->"

    return re.sub(r"<!-- (?!output )(\S+) (\S+) -->.*?<!-- end -->", table, text, flags=re.DOTALL)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
    (ROOT / "docs" / "figures").mkdir(exist_ok=True)
    for name in dict(FIGURES):
        run = baseline(name)
        measure, *_ = choose_measures(run, [LEADING_METRIC[name]] if name in LEADING_METRIC else [])
        for picture in draw_figures(run, measure):
            if (name, picture.name) in FIGURES:
                (ROOT / "docs" / "figures" / f"{name}-{picture.name}.png").write_bytes(picture.png)
