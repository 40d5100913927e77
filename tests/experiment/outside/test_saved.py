"""However predictions were saved, they read the same."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from elmbench.experiment.outside.saved import read_saved

VALUES = {
    "decimals": [1.5, -2.25, 3.0, 1e-7, 1234.125],
    "positive": [1.5, 2.25, 7.0, 0.5, 12.125],
    "classes": [1, 2, 2, 1, 3],
    "counting": [1, 2, 3, 4, 5],
    "from zero": [0, 1, 0, 0, 1],
}


def lines(form, header="", decimal=".", encoding="utf-8", end="\n"):
    def save(y, path):
        rows = [form.format(k=k, y=repr(value).replace(".", decimal)) for k, value in enumerate(y.tolist(), 1)]
        path.write_bytes((header + end.join(rows) + end).encode(encoding))

    return save


WRITERS = {
    "series.csv": lambda y, path: pd.Series(y).to_csv(path),
    "series-no-index.csv": lambda y, path: pd.Series(y).to_csv(path, index=False),
    "series-no-header.csv": lambda y, path: pd.Series(y).to_csv(path, header=False),
    "named.csv": lambda y, path: pd.DataFrame({"other": 7, "y_pred": y}).to_csv(path),
    "frame-row.csv": lambda y, path: pd.DataFrame([y]).to_csv(path),
    "frame-row-no-index.csv": lambda y, path: pd.DataFrame([y]).to_csv(path, index=False),
    "german.csv": lambda y, path: pd.Series(y, name="y_pred").to_csv(path, sep=";", decimal=","),
    "german-row.csv": lambda y, path: pd.DataFrame([y]).to_csv(path, sep=";", decimal=",", index=False, header=False),
    "numpy.csv": lambda y, path: np.savetxt(path, y),
    "numpy-row.csv": lambda y, path: np.savetxt(path, [y]),
    "comma-row.csv": lambda y, path: np.savetxt(path, [y], delimiter=","),
    "r.csv": lines('"{k}",{y}', '"","x"\n'),
    "excel.csv": lines("{y}", "My prediction\r\n", encoding="utf-8-sig", end="\r\n"),
    "excel-commas.csv": lines("{y}", decimal=",", end="\r\n"),
    "excel-commas-header.csv": lines("{y}", "Vorhersage\n", decimal=","),
    "calc-commas.csv": lines('"{y}"', decimal=","),
    "titled.csv": lines("{y}", "Results, 2nd try\n\ny_pred\n"),
    "utf-16.csv": lines("{y}", "y_pred\n", encoding="utf-16"),
    "row.mat": lambda y, path: savemat(path, {"y_pred": y}),
    "column.mat": lambda y, path: savemat(path, {"y_pred": y[:, None], "notes": "text"}, do_compression=True),
}


@pytest.mark.parametrize("kind", VALUES)
@pytest.mark.parametrize("name", WRITERS)
def test_every_layout_gives_the_values(name, kind):
    WRITERS[name](np.array(VALUES[kind]), Path(name))
    assert read_saved(Path(name), 5, 1)["y_pred"].ravel().tolist() == VALUES[kind]


def test_a_table_has_scores_and_a_time():
    table = pd.DataFrame({"y_pred": [2, 1, 1], "scores_1": [0.25, 1, 0.5], "scores_2": [0.75, 0, 0.5]})
    table.assign(**{"Fit seconds": [1.5, None, None]}).to_csv("p.csv")
    found = read_saved(Path("p.csv"), 3, 1)
    assert np.hstack([found["y_pred"], found["scores"]]).tolist() == table.to_numpy().tolist()
    assert found["fit_seconds"].tolist() == [1.5]


@pytest.mark.parametrize(
    ("text", "n_rows", "message"),
    [
        ('"1,146"\n870\n"12,500"', 3, "decimals or thousands"),
        ("1,05", 1, "decimals or follow a row number"),
        ("0,5\n1,7", 2, "decimals or follow a row number"),
        (",y_pred\n2,1.5\n0,2.5\n1,3.5", 3, "row numbers are out of order"),
        ("y_pred,scores_1\n1,0.9\n2,0.2", 2, "scores_1 alone"),
        ("y_pred;fit_seconds\n22.125;0,5\n18.500;0,5", 2, "decimal commas, and another has points"),
        ("y_pred\n1.5\n2.5\ny_pred\n3.5\n4.5", 2, "'y_pred' is no number"),
    ],
)
def test_what_could_be_misread_is_refused(text, n_rows, message):
    Path("p.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_saved(Path("p.csv"), n_rows, 1)


@pytest.mark.parametrize(
    ("text", "values"),
    [("3,05", [3.05]), ("y_pred\n1,05", [1.05]), (",0\n0,2", [2]), ('"1,146.5"\n870\n"1,200"', [1146.5, 870, 1200])],
)
def test_commas_whose_meaning_is_clear(text, values):
    Path("p.csv").write_text(text)
    assert read_saved(Path("p.csv"), len(values), 1)["y_pred"].ravel().tolist() == values


def test_an_unused_column_has_no_say_in_the_decimal_mark():
    Path("p.csv").write_text('y_pred,layers\n22.125,"10,20"\n18.500,"10,20"')
    assert read_saved(Path("p.csv"), 2, 1)["y_pred"].ravel().tolist() == [22.125, 18.5]


@pytest.mark.parametrize(
    ("header", "first_row"),
    [("y_pred_2,y_pred_1", [1.5, 5.5]), ("y_pred_NO2,y_pred_CO", [5.5, 1.5]), ("y_pred_25,y_pred_10", [5.5, 1.5])],
)
def test_outputs_go_by_their_numbers_only_if_they_are_counted(header, first_row):
    Path("p.csv").write_text(f"{header}\n5.5,1.5\n6.5,2.5\n7.5,3.5")
    assert read_saved(Path("p.csv"), 3, 2)["y_pred"][0].tolist() == first_row


def test_score_columns_go_by_their_numbers():
    table = pd.DataFrame({f"scores_{k}": [k] * 20 for k in range(1, 12)}).sort_index(axis=1).assign(y_pred=1)
    table.to_csv("p.csv", index=False)
    assert read_saved(Path("p.csv"), 20, 1)["scores"][0].tolist() == list(range(1, 12))


def test_all_of_octaves_formats(in_octave):
    commands = """
        y_pred = [1 2 2 1 3]; scores = reshape(1:15, 5, 3) / 8; fit_seconds = 0.5;
        save text.mat y_pred scores fit_seconds; save -v6 six.mat y_pred; csvwrite('row.csv', y_pred);
        save -ascii ascii.csv y_pred; y_pred = int32(y_pred'); save int.mat y_pred; save -v7 seven.mat y_pred;
        y_pred = single(y_pred); save single.mat y_pred; csvwrite('column.csv', y_pred);
    """
    in_octave(commands)
    found = {path.name: read_saved(path, 5, 1) for path in Path().glob("*.*")}
    assert [saved["y_pred"].ravel().tolist() for saved in found.values()] == [VALUES["classes"]] * 8
    assert found["text.mat"]["scores"][0].tolist() == [1 / 8, 6 / 8, 11 / 8]
