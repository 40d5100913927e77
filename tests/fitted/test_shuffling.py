"""`explain` against scikit-learn, which predicts all rows anew for each shuffle."""

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance

import elmbench
from elmbench.fitted.shuffling import ModelShuffler, NetworkShuffler, shuffler_for


def table(n, seed):
    rng = np.random.RandomState(seed)
    rows = pd.DataFrame(rng.standard_normal((n, 30))).add_prefix("x").assign(fixed=1.0)
    y = np.sin(rows.x0 + rows.x1) + 0.1 * rng.standard_normal(n)
    rows["colour"] = rng.choice(["red", "green", "blue"], n)
    rows.loc[::11, "x2"] = rows.loc[::13, "colour"] = None
    return rows, {
        "number": y,
        "positive": np.exp(y),
        "class": np.take(["low", "mid", "high"], np.digitize(y, [0, 0.5])),
    }


def fitted(method, target, **settings):
    rows, targets = table(150, 0)
    new, new_targets = table(40, 1)
    model = elmbench.fit(rows.assign(y=targets[target]), target="y", method=method, **settings)
    return model, new.assign(y=new_targets[target])


@pytest.mark.parametrize(
    ("method", "target", "settings", "kind"),
    [
        ("elm", "number", {}, NetworkShuffler),
        ("trop-elm", "positive", {"log_target": True}, NetworkShuffler),
        ("op-elm", "class", {}, NetworkShuffler),
        ("rvfl", "number", {}, NetworkShuffler),
        ("adaptive-elm-light", "number", {}, NetworkShuffler),
        ("adaptive-elm-light", "class", {}, NetworkShuffler),
        ("ridge", "class", {}, ModelShuffler),
        ("ridge", "positive", {"imputer": "knn"}, ModelShuffler),
    ],
)
def test_a_shuffle_gives_the_outputs_of_the_shuffled_rows(method, target, settings, kind):
    model, new = fitted(method, target, **settings)
    X, order = model.read(new).X, np.random.RandomState(0).permutation(len(new))
    shuffler = shuffler_for(model, X)
    assert type(shuffler) is kind
    predict = model.model.predict_proba if target == "class" else model.model.predict
    for column in (0, 2, 30, 31):
        shuffled = X.copy()
        shuffled[:, column] = X[order, column]
        np.testing.assert_allclose(shuffler.shuffled(column, order[None])[0], predict(shuffled), atol=1e-7)


@pytest.mark.parametrize("method", ["trop-elm", "ridge"])
def test_the_importances_are_scikit_learns(method):
    model, new = fitted(method, "number")
    sample = np.random.RandomState(0).permutation(len(new))
    X, y = model.read(new).X[sample], new.y.to_numpy()[sample]

    def goodness(_, X, y):
        return -np.sqrt(np.mean((model.model.predict(X)[:, 0] - y) ** 2))

    expected = permutation_importance(model.estimator_, X, y, scoring=goodness, n_repeats=5, random_state=0)
    found = elmbench.explain(model, new).set_index("column").loc[new.columns[:-1]]
    np.testing.assert_allclose(found.importance, expected.importances_mean, atol=1e-9)
    np.testing.assert_allclose(found.sd, expected.importances_std, atol=1e-9)
    assert found.importance["fixed"] == 0


def test_a_row_alone_gets_the_prediction_that_it_gets_among_others():
    model, new = fitted("elm", "number")
    new = new[new.x2.notna() & new.colour.notna()]
    alone = [model.predict(new.iloc[[row]])[0] for row in range(len(new))]
    np.testing.assert_allclose(alone, model.predict(new), atol=1e-9)
