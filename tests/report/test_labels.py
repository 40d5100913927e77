from itertools import combinations

import numpy as np

from elmbench.report.figures.labels import label_points
from elmbench.report.figures.style import new_figure


def test_labels_cover_no_point_and_no_other_label():
    points = [*map(tuple, np.random.RandomState(0).rand(20, 2)), *[(0.5, 0.5)] * 4]
    axes = new_figure(5).subplots()
    axes.scatter(*np.transpose(points))
    label_points(axes, points, names := [f"A method called {i}" for i in range(len(points))])
    labels = {text.get_text(): text.get_window_extent() for text in axes.texts if text.get_text()}
    assert sorted(labels) == sorted(names)
    assert not any(one.overlaps(other) for one, other in combinations(labels.values(), 2))
    for name, spot in zip(names, axes.transData.transform(points), strict=True):
        assert not any(box.contains(*spot) for box in labels.values())
        assert labels[name].padded(0.5 * axes.figure.dpi).contains(*spot)
