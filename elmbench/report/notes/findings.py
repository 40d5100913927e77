"""The few sentences that a report opens with: who leads, by how much, how surely, at what cost, and what failed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from elmbench.analysis.compare import Comparison
from elmbench.analysis.measure import Measure
from elmbench.analysis.pairing import BETTER, NO_TEST, TIE, WORSE, Overall, Pairing, across_datasets, pair_up
from elmbench.analysis.standings import Standings, standings
from elmbench.analysis.summary import distinct_cases, measured_methods, on_shared_splits, same_table_notices, summarise
from elmbench.errors import counted
from elmbench.report.notes.caveats import caveats
from elmbench.report.table import format_number
from elmbench.report.tables.grid import imbalance_notes
from elmbench.report.tables.published import published_findings
from elmbench.report.tables.series import competition_findings
from elmbench.results.stored import StoredRun

_NAMED_AT_MOST = 6
#: Each verdict in words, and the word that joins it to a rival's name.
_VERDICTS = {
    BETTER: ("significantly better", "than"),
    WORSE: ("significantly worse", "than"),
    TIE: ("not significantly different", "from"),
}


@dataclass(frozen=True)
class Findings:
    sentences: Sequence[str]

    def __str__(self) -> str:
        return " ".join(self.sentences)


def run_findings(run: StoredRun, measure: Measure) -> Findings:
    if found := standings(run, measure):
        leader, second, *others = found.mean_ranks.index
        shared = replace(run, scores=on_shared_splits(measure.scores(run), "score"))
        pairs = [(leader, rival) for rival in (second, *others)]
        pairings = [pairing for metric in measure.metrics for pairing in pair_up(shared, pairs, metric)]
        sentences = [
            _place(run, found, leader),
            _gap(run, found, leader, second),
            *_over_the_naive(run, found, leader),
            *competition_findings(run, leader),
            *_significance(run, leader, second, pairings, across_datasets(run, pairings)),
            _cost(run, found, leader, second),
        ]
    else:
        sentences = _lone_scores(run, measure)
    same_tables = [f"The data sets {notice}." for notice in same_table_notices(run)]
    return Findings([*sentences, *imbalance_notes(run, measure), *same_tables, *caveats(run), *_faults(run)])


def comparison_findings(comparison: Comparison) -> Findings:
    """About the variant, beside the best of its rivals."""
    run, variant = comparison.shown, comparison.lineup.variant
    measure, found, sentences = _first_ranking(comparison)
    ranked = list(found.mean_ranks.index) if found else []
    best_rival = next((method for method in ranked if method != variant), "")
    if found:
        sentences += [
            _place(run, found, variant),
            _gap(run, found, variant, best_rival),
            *_over_the_naive(run, found, variant),
        ]
    pairings = [p for p in comparison.pairings if p.method == variant and p.metric in measure.metrics]
    overall = [o for o in comparison.overall if o.method == variant and o.metric in measure.metrics]
    if controls := [pairing.control for pairing in pairings]:
        closest = best_rival if best_rival in controls else controls[0]
        sentences += _significance(comparison.pool.merged, variant, closest, pairings, overall)
    if found:
        sentences.append(_cost(run, found, variant, best_rival))
    sentences += [*published_findings(comparison.published, run.titles), *competition_findings(run, variant)]
    return Findings([*sentences, *imbalance_notes(run, measure), *caveats(run), *_faults(comparison.run)])


def _first_ranking(comparison: Comparison) -> tuple[Measure, Standings | None, list[str]]:
    """By the first measure that ranks the variant, with a sentence on each earlier one that a method lacks."""
    sentences: list[str] = []
    for measure in comparison.measures:
        found = standings(comparison.shown, measure)
        if found and comparison.lineup.variant in found.mean_ranks:
            return measure, found, sentences
        if needs := measure.metrics[0].needs:
            title = comparison.pool.merged.titles.get(comparison.lineup.variant, comparison.lineup.variant)
            sentences.append(f"{title} cannot be ranked by the {measure.title}, for which each method needs {needs}.")
    return comparison.measures[0], None, sentences


def _place(run: StoredRun, found: Standings, method: str) -> str:
    ranks, title = found.mean_ranks, run.titles[method]
    place, level = int(np.sum(ranks < ranks[method])) + 1, int(np.sum(ranks == ranks[method])) > 1
    if place == 1:
        standing = f"shares the lead among {len(ranks)} methods" if level else f"leads the {len(ranks)} methods"
    else:
        standing = f"{'shares' if level else 'takes'} place {place} of {len(ranks)}"
    if found.n_datasets == 1:
        return f"{title} {standing} by the test {found.measure.title}."
    over = f"a mean rank of {ranks[method]:.2f} over {found.n_datasets} data sets"
    return f"{title} {standing} by the test {found.measure.title}, with {over}."


def _gap(run: StoredRun, found: Standings, method: str, other: str) -> str:
    """`other` is the best of the rest."""
    ranks, measure = found.mean_ranks, found.measure
    role = "the leader" if ranks[other] < ranks[method] else "the next"
    rival = f"{role}, {run.titles[other]}"
    behind = float(found.typical(found.gaps[method] - found.gaps[other]))
    average = " on average" if len(found.gaps) > 1 else ""
    if found.goes_by_median:
        average = ", on the median data set,"
    if behind == 0:
        return f"Its {measure.title} equals that of {rival}."
    if measure.by_difference:
        amount = format_number(abs(behind), 2)
        return f"Its {measure.title} is{average} {amount} {'worse' if behind > 0 else 'better'} than that of {rival}."
    directions = {metric.higher_is_better for metric in measure.metrics}
    if len(directions) > 1:
        factor = format_number(np.exp(abs(behind)))
        return (
            f"Its scores are{average} a factor of {factor} {'worse' if behind > 0 else 'better'} than those of {rival}."
        )
    ratio = np.exp(-behind if directions == {True} else behind)
    return (
        f"Its {measure.title} is{average} {format_number(ratio, 4 if abs(behind) < 0.01 else 3)} times that of {rival}."
    )


def _over_the_naive(run: StoredRun, found: Standings, method: str) -> list[str]:
    """On series and streams, against the better of persistence and the seasonal naive forecast."""
    naive = [it for it in found.mean_ranks.index if run.manifest.methods[it].is_naive]
    if not naive or any(metric.higher_is_better or metric.by_difference for metric in found.measure.metrics):
        return []
    if method in naive:
        return ["No other method beats the naive forecast."] if method == found.mean_ranks.index[0] else []
    ratio = float(np.exp(found.typical(found.gaps[method] - found.gaps[naive[0]])))
    side = "below" if ratio <= 1 else "above"
    return [
        f"Its {found.measure.title} is {abs(1 - ratio):.0%} {side} that of the naive forecast ({run.titles[naive[0]]})."
    ]


def _significance(
    run: StoredRun, method: str, closest: str, pairings: Sequence[Pairing], overall: Sequence[Overall]
) -> list[str]:
    """Across the data sets where there are enough; else within each, against the `closest` rival."""
    titles = run.titles
    if tested := [result for result in overall if result.p_value is not None]:
        phrases = {verdict: " ".join(words) for verdict, words in _VERDICTS.items()}
        sentences = []
        for metric in dict.fromkeys(result.metric for result in tested):
            groups = {v: [titles[o.control] for o in tested if (o.metric, o.verdict) == (metric, v)] for v in phrases}
            parts = [f"{phrases[verdict]} {_named(names)}" for verdict, names in groups.items() if names]
            subject = f"Across the data sets, the {metric.title} of {titles[method]} is"
            sentences.append(f"{subject} {'; '.join(parts)} (Wilcoxon's test with Holm's correction).")
        if untested := {it.control for it in overall} - {it.control for it in tested}:
            sentences.append(f"Too few data sets differ for a test against {counted(len(untested), 'other method')}.")
        return sentences
    against = [pairing for pairing in pairings if pairing.control == closest]
    distinct = distinct_cases(run, (pairing.case for pairing in against))
    against = [pairing for pairing in against if pairing.case in distinct]
    verdicts = [pairing.verdict for pairing in against if pairing.verdict != NO_TEST]
    has_levels = len({pairing.case.dataset for pairing in against}) < len(against)
    pairs = counted(sum(pairing.n_pairs for pairing in against), "fit" if has_levels else "split")
    if against and all(pairing.agrees for pairing in against):
        return [f"It has the same scores as {titles[closest]}, up to rounding, in all {pairs}."]
    opening = f"Against {titles[closest]} it wins {sum(pairing.splits_won for pairing in against)} of {pairs}"
    if all(pairing.test.p_value is None for pairing in against):
        return [f"{opening}; the splits allow no significance test."]
    if len(against) == 1:
        return [f"{opening}, and is {_outcome(against[0])}."]
    if has_levels and len(verdicts) == 1:
        [pairing] = [it for it in against if it.verdict != NO_TEST]
        return [f"{opening}. Only {run.case_title(pairing.case)} allows a test, and there it is {_outcome(pairing)}."]
    cases = counted(len(verdicts), "case" if has_levels else "data set")
    wins = f"significantly better on {verdicts.count(BETTER)} and worse on {verdicts.count(WORSE)} of {cases}"
    return [f"{opening}, and is {wins}; the data sets are too few for a test across them."]


def _outcome(pairing: Pairing) -> str:
    words, _ = _VERDICTS[pairing.verdict]
    return f"{words} (p = {format_number(pairing.test.p_value or 0, 2)})"


def _named(titles: list[str]) -> str:
    return _joined(list(map(_quoted, titles)) if len(titles) > 1 else titles)


def _quoted(title: str) -> str:
    """Lest its comma be taken for that of a list."""
    return f"“{title}”" if ", " in title else title


def _joined(titles: list[str]) -> str:
    if len(titles) > _NAMED_AT_MOST:
        titles = [*titles[: _NAMED_AT_MOST - 1], f"{len(titles) - _NAMED_AT_MOST + 1} more"]
    return f"{', '.join(titles[:-1])} and {titles[-1]}" if len(titles) > 1 else titles[0]


def _cost(run: StoredRun, found: Standings, method: str, other: str) -> str:
    times, titles = found.times, run.titles
    if untimed := [titles[it] for it in (method, other) if np.isnan(times[it])]:
        return f"There is no time for {_named(untimed)}."
    ratio = format_number(times[method] / times[other], 2)
    sentence = f"A fit takes {_duration(times[method])}, {ratio} times as long as one of {titles[other]}"
    if (fastest := times.idxmin()) not in (method, other):
        sentence += f"; the fastest method, {titles[fastest]}, takes {_duration(times[fastest])}"
    if own := [titles[it] for it in (method, other, fastest) if it in run.timed_by_user]:
        sentence += f" ({own[0]} was timed by the user)"
    return f"{sentence}."


def _duration(seconds: float) -> str:
    if seconds < 1e-5:
        return "under 0.01 ms"
    return f"{format_number(1000 * seconds, 2)} ms" if seconds < 0.1 else f"{format_number(seconds, 2)} s"


def _lone_scores(run: StoredRun, measure: Measure) -> list[str]:
    """Where there is no ranking."""
    means = summarise(measure.scores(run), "score")
    if len(means) == 1:
        [((case, method), row)] = means.items()
        score = f"a mean test {measure.of(run.task(case)).title} of {format_number(row['mean'])}"
        return [
            f"{run.titles[method]} has {score} on {run.case_title(case)}, over {counted(int(row['count']), 'split')}."
        ]
    if len(methods := measured_methods(run, means)) == 1:
        return [f"Only {run.titles[methods[0]]} has scores; `elmbench compare` sets them beside a baseline's."]
    return ["No two methods have scores on the same data, so there is no ranking."]


def _faults(run: StoredRun) -> list[str]:
    words = {"failed": "failed", "timeout": "timed out"}
    faults = run.scores[run.scores.status.isin(words)].groupby(["method", "status"], sort=False).size()
    titles = {method: _quoted(title) for method, title in run.titles.items()}
    parts = [f"{counted(n, 'fit')} of {titles[method]} {words[status]}" for (method, status), n in faults.items()]
    sentences = [f"{_joined(parts)}."] if parts else []
    if run.unfinished:
        sentences.append(f"The run is unfinished: {run.unfinished} of its fits never ended.")
    if len(run.scores) and (run.scores.status == "skipped").all():
        sentences.append(f"Nothing was fitted: {run.scores.message.iloc[0]}.")
    return sentences or ["No fit failed."]
