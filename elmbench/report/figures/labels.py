"""Names beside the points of a scatter plot, placed so that they cover no point, line or other name."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from elmbench.solvers.arrays import Array

#: In points: the distances from its marker that a label tries in turn, and the room around a marker and a label.
_DISTANCES, _MARKER_RADIUS, _MARGIN = (6, 14, 22, 32, 44, 60), 4.5, 1.0
#: Right and left come first, since a label is read most easily there.
_ANGLES = np.radians([0, 180, 90, 270, 45, 315, 135, 225])
_LEADER = {"arrowstyle": "-", "color": "#777777", "linewidth": 0.5, "shrinkA": 0, "shrinkB": _MARKER_RADIUS}


def label_points(axes: Axes, points: Sequence[tuple[float, float]], names: Sequence[str]) -> None:
    """Call it last, since it fixes the layout. A label that had to move away gets a line to its point."""
    figure = axes.get_figure(root=True)
    assert figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")
    unit = figure.dpi / 72
    centres, room = axes.transData.transform(points), axes.get_window_extent()
    taken = [Bbox([centre, centre]).padded(_MARKER_RADIUS * unit) for centre in centres]
    for line in axes.lines:
        corners = axes.transData.transform(line.get_path().vertices)
        taken += [Bbox(np.sort(ends, axis=0)).padded(_MARGIN * unit) for ends in pairwise(corners)]
    # The most crowded points choose first.
    crowding = np.sum(1 / (unit + np.linalg.norm(centres[:, None] - centres, axis=2)), axis=1)
    for i in np.argsort(-crowding, kind="stable"):
        label = axes.text(0, 0, names[i], fontsize=8, ha="center", va="center", transform=axes.transAxes)
        places = list(_places(centres[i], np.array(label.get_window_extent().size), unit))
        distance, anchor, box = min(places, key=lambda place: _clashes(place[2], taken, room))
        taken.append(box.padded(_MARGIN * unit))
        label.set_position(tuple(axes.transAxes.inverted().transform((box.p0 + box.p1) / 2)))
        if distance > _DISTANCES[0]:
            start = tuple(axes.transAxes.inverted().transform(anchor))
            axes.annotate("", points[i], start, textcoords="axes fraction", arrowprops=_LEADER, zorder=1)


def _places(centre: Array, size: Array, unit: float) -> Iterator[tuple[int, Array, Bbox]]:
    """Nearest first: the distance, the label's nearest spot, and its box. All but the distance are in pixels."""
    for distance in _DISTANCES:
        for angle in _ANGLES:
            direction = np.array([np.cos(angle), np.sin(angle)])
            anchor = centre + distance * unit * direction
            corner = anchor + size * (np.round(direction) - 1) / 2
            yield distance, anchor, Bbox([corner, corner + size])


def _clashes(box: Bbox, taken: Sequence[Bbox], room: Bbox) -> tuple[bool, int]:
    """Whether it leaves the axes, and how many things it covers."""
    return not (room.contains(*box.p0) and room.contains(*box.p1)), box.count_overlaps(taken)
