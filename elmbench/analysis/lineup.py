"""Who meets whom in a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

from elmbench.analysis.pool import Pool
from elmbench.analysis.summary import bounds
from elmbench.errors import InputError, unknown

DEFAULT_CONTROL = "trop-elm"
ALL = "all"


@dataclass(frozen=True)
class Lineup:
    """`shown` are the main table's columns, the variant first. `pairs` holds each method with a control."""

    shown: list[str]
    pairs: list[tuple[str, str]]

    @property
    def variant(self) -> str:
        return self.shown[0]

    @property
    def has_one_control_each(self) -> bool:
        return len(self.pairs) == len({method for method, _ in self.pairs})


def line_up(pool: Pool, against: Sequence[str], methods: Sequence[str]) -> Lineup:
    """From the values of `--against` and `--methods`, each of which may list several names with commas."""
    known = list(dict.fromkeys([*pool.own, *pool.stored_names, *pool.stored_names.values()]))
    sweeps = _sweeps(pool, known)
    against, methods = _names(against, [*known, ALL], sweeps), _names(methods, known, sweeps)
    everyone = ALL in against and ALL not in known
    if pool.stored_names:
        return _against_baselines(pool, [] if everyone else against, methods, everyone)
    return _among_themselves(pool, [] if everyone else against, methods, everyone)


def _sweeps(pool: Pool, known: list[str]) -> dict[str, list[str]]:
    """The methods that each sweep's name stands for."""
    sweeps: dict[str, list[str]] = {}
    for name, method in pool.merged.manifest.methods.items():
        if method.sweep and method.sweep.name not in known:
            sweeps.setdefault(method.sweep.name, []).append(name)
    return sweeps


def _names(values: Sequence[str], known: list[str], sweeps: dict[str, list[str]]) -> list[str]:
    names = [name for value in values for name in ([value] if value in known else map(str.strip, value.split(",")))]
    for name in names:
        if name not in known and name not in sweeps:
            raise InputError(unknown("method", name, [*known, *sweeps]))
    return list(dict.fromkeys(point for name in names for point in sweeps.get(name, [name])))


def _among_themselves(pool: Pool, against: list[str], methods: list[str], everyone: bool) -> Lineup:
    """The first method meets the others; with `against`, the others meet those; with `everyone`, each meets each."""
    shown = list(dict.fromkeys([*against, *(methods or pool.own)]))
    if len(shown) == 1:
        shown = list(dict.fromkeys([pool.own[0], *shown]))
    if len(shown) < 2 and len(pool.own) > 1:
        shown = list(dict.fromkeys([*shown, *pool.own]))
    if len(shown) < 2:
        raise InputError(f"{pool.merged.folder_name} has only one method to compare, so name a --baseline")
    if against:
        return Lineup(shown, [(method, control) for method, control in product(shown, against) if method != control])
    rivals = [method for method in shown if method not in bounds(pool.merged)]
    shown = [*rivals, *(method for method in shown if method not in rivals)]
    return Lineup(shown, list(combinations(rivals, 2)) if everyone else list(product(shown[:1], rivals[1:])))


def _against_baselines(pool: Pool, against: list[str], methods: list[str], everyone: bool) -> Lineup:
    def stored(name: str) -> list[str]:
        return [pool.twins.get(found, found) for found in pool.stored_as(name)]

    # A name that the baselines have means their method, and any other name one of the run's.
    chosen = [name for name in methods if not pool.stored_as(name)]
    rivals = [found for name in methods for found in stored(name)] or pool.rivals
    controls = [found for name in against for found in stored(name) or [name]]
    own = chosen or pool.own
    # A method that the run only repeats from a baseline is no variant, unless there is no other.
    variants = [method for method in own if method not in pool.twins.values()] or own
    if everyone or (not against and len(chosen) < len(methods)):
        controls, own = [rival for rival in rivals if rival not in bounds(pool.merged)], variants
        pairs = [pair for pair in product(own, controls) if pair[0] not in controls or _precedes(controls, *pair)]
    elif against:
        pairs = [(method, control) for method, control in product(own, controls) if method != control]
    else:
        pairs = [(method, control) for method in own for control in _default_controls(pool, method)]
    if not pairs:  # a method is tested against its twin only where there is nothing else to do
        pairs = [(method, twin) for twin, method in pool.twins.items() if method in own and method in controls]
    present = set(pool.merged.scores.method)
    shown = [method for method in (*variants, *rivals, *controls) if method in present]
    return Lineup(list(dict.fromkeys([variants[0], *shown])), pairs)


def _precedes(order: list[str], first: str, second: str) -> bool:
    return order.index(first) < order.index(second)


def _default_controls(pool: Pool, method: str) -> list[str]:
    if controls := pool.stored_as(method) or pool.stored_as(DEFAULT_CONTROL):
        return controls
    names = ", ".join(dict.fromkeys(pool.stored_names.values()))
    raise InputError(f"the baseline has no {method!r}, so name a control with --against: {ALL}, or some of {names}")
