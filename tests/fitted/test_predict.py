"""New rows, however they were saved."""

import subprocess
import sys
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import elmbench
from elmbench.errors import InputError

RNG = np.random.RandomState(0)
TABLE = pd.DataFrame(
    {
        "größe": RNG.uniform(1, 9, 80).round(3),
        "price €": RNG.randint(1000, 9000, 80),
        "soil": RNG.choice(["clay", "loam, wet", "sablé"], 80),
        "zone": RNG.choice(["01", "02", "10"], 80),
        "day": pd.date_range("2023-01-01", periods=80, freq="9D").strftime("%Y-%m-%d"),
    }
)
TABLE["y"] = (TABLE["größe"] + TABLE["price €"] / 1000 + TABLE.soil.str.len() + TABLE.zone.astype(int)).round(2)
TABLE.loc[[3, 62], "größe"] = np.nan
TRAIN, NEW = TABLE[:60], TABLE[60:].drop(columns="y")


def fit(data=TRAIN, **reading):
    return elmbench.fit(data, method="ridge", **{"target": "y"} | reading)


@pytest.fixture(scope="module")
def model():
    return fit(dates="day")


@settings(max_examples=120)
@given(
    sep=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    lineterminator=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    na_rep=st.sampled_from(["", "NA", "?"]),
    title=st.sampled_from([[], ["New rows"], ["Plant A, week 3", "", "made: 1; by: 2", "soil", "4"]]),
    order=st.permutations(list(NEW)),
    n_rows=st.sampled_from([1, 2, 20]),
    index=st.booleans(),
)
@pytest.mark.slow
def test_any_way_of_saving_gives_the_same_predictions(model, title, order, n_rows, encoding, **how):
    text = "".join(line + how["lineterminator"] for line in title) + NEW[order][:n_rows].to_csv(**how)
    Path("new.csv").write_bytes(text.encode(encoding))
    np.testing.assert_allclose(model.predict("new.csv"), model.predict(NEW)[:n_rows], rtol=1e-12)


def test_other_formats_and_what_programs_do_to_labels(model):
    typed = NEW.assign(zone=NEW.zone.astype(int), day=pd.to_datetime(NEW.day), soil=NEW.soil.str.upper())
    typed.rename(columns=str.title).to_excel("new.xlsx", index=False, startrow=2)
    typed.assign(day=typed.day.dt.tz_localize("Asia/Tokyo")).to_parquet("new.parquet")
    typed.assign(zone=typed.zone * 1.0, day=typed.day.dt.strftime("%d.%m.%Y")).to_csv("new.csv", sep=";", decimal=",")
    NEW.to_csv("bare.csv", header=False, index=False)
    for name in ("new.xlsx", "new.parquet", "new.csv", "bare.csv"):
        np.testing.assert_allclose(model.predict(name), model.predict(NEW), rtol=1e-12)


def test_the_training_table_settles_what_one_row_leaves_open(write):
    rows = [f"{1 + i % 8}.{i:03d};{i},5;{1 + i % 28:02d}.{1 + i % 12:02d}.2023;{i}" for i in range(40)]
    model = fit(write("t.csv", "\n".join(["a;b;day;y", *rows])), dates="day")
    expected = model.predict(pd.DataFrame({"a": [1250], "b": [3], "day": ["2023-02-01"]}))
    for row in ("a;b;day\n1.250;3;01.02.2023", "a,b,day\n1250,3.000,2023-02-01", 'a,b,day\n"1,250",3,1 Feb 2023'):
        assert model.predict(write("new.csv", row)) == pytest.approx(expected)


def test_a_date_that_nothing_settles_is_refused(model):
    rows = NEW[:1].assign(day="01/02/2024")
    with pytest.raises(InputError, match=r"day or the month first.*time_format"):
        model.predict(rows)
    found = elmbench.predict(model, rows, time_format="%m/%d/%Y").prediction
    assert found.to_dict() == {60: pytest.approx(model.predict(rows.assign(day="2024-01-02"))[0])}


@pytest.mark.parametrize(("cell", "value"), [("12%", 0.12), ("0.12", 0.12), ("12", None)])
def test_a_percentage_is_not_taken_for_a_hundred_times_itself(write, cell, value):
    model = fit(write("t.csv", "share,y\n" + "".join(f"{i}%,{i / 100}\n" for i in range(40))))
    new = write("new.csv", f"share\n{cell}\n")
    if value:
        assert model.predict(new) == pytest.approx([value], abs=1e-4)
    else:
        with pytest.raises(InputError, match="plain, and in % in the training table"):
            model.predict(new)


def test_one_column_with_decimal_commas_and_a_missing_value(write):
    model = fit(pd.DataFrame({"x": range(21), "y": range(21)}))
    assert model.predict(write("new.csv", 'x\n1,5\n""\n2,5\n')) == pytest.approx([1.5, 10, 2.5], abs=1e-3)


def test_each_row_gets_a_prediction_even_an_empty_one(write):
    model = fit(pd.DataFrame({"a": range(21), "b": 0, "y": range(21)}))
    lines = "a,b\n,\n1,0\n\n,\n2,0\nNA,NA\n,\n\n"
    for reading in ({}, {"skip_lines": 99}):
        found = elmbench.predict(model, write("new.csv", lines), **reading).prediction
        assert found.tolist() == pytest.approx([10, 1, 10, 2, 10], abs=1e-3)
    frame = pd.DataFrame({"a": [1, None, 2], "b": [0, None, 0]})
    frame.to_excel("new.xlsx", index=False)
    for rows in (frame, frame.to_numpy(), "new.xlsx"):
        assert model.predict(rows) == pytest.approx([1, 10, 2], abs=1e-3)


def test_without_names_columns_go_by_place_with_or_without_the_target(write):
    model = fit(write("t.csv", "".join(f"{i},{'uv'[i % 2]},{i + 0.5},{i % 3}\n" for i in range(30))), target=2)
    for row in ("7,v,1", "7,v,99,1"):
        assert model.predict(write("new.csv", row)) == pytest.approx([7.5], abs=1e-3)
    with pytest.raises(InputError, match="has 2 columns, and the training table has 4"):
        model.predict(write("new.csv", "7,1"))


def test_new_categories_and_far_rows_are_counted(cli, model):
    model.save("m")
    rows = NEW.copy()
    rows.loc[[60, 61, 65], "soil"] = ["peat", "peat", "chalk"]
    rows.loc[[63, 64], "price €"] = 1e6
    rows.assign(day=TRAIN.day.iloc[-1]).to_csv("new.csv", index=False)
    result = cli("predict", "m", "new.csv")
    assert "3 of 20 rows have a new category in 'soil', which training did not have: 'chalk', 'peat'" in result.stderr
    assert "2 of 20 rows lie far outside the training range in 'price €', first in line 5" in result.stderr
    assert len(pd.read_csv(StringIO(result.stdout))) == 20


@pytest.mark.parametrize(
    ("rows", "words", "message"),
    [
        (NEW.drop(columns=["soil", "day"]), [], "lacks the columns 'soil', 'day'"),
        (pd.concat([NEW, NEW.soil], axis=1), [], "several columns called 'soil'"),
        (NEW.assign(**{"größe": "big", "day": "soon"}), [], "2 problems"),
        (NEW.assign(note=["x"] * 19 + ["Total"]), [], "row of totals"),
        (NEW[:0], [], "no rows"),
        (NEW, ["--interval", "90"], "between 0 and 1"),
        (NEW, ["--interval", "0.999"], "too few for an interval"),
        (NEW, ["--keep", "sol"], "did you mean 'soil'"),
        (NEW.assign(prediction=1), ["--keep", "prediction"], "cannot be kept"),
        (NEW, ["--read", "target=y"], "unknown setting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_rows_get_one_message_and_no_file(cli, model, rows, words, message):
    model.save("m")
    rows.to_csv("new.csv", index=False)
    result = cli("predict", "m", "new.csv", "--out", "p.csv", *words)
    assert (result.returncode, result.stderr.count("error:"), Path("p.csv").exists()) == (2, 1, False)
    assert message in result.stderr


def test_kept_columns_and_labels_stay_as_written(cli):
    labels = np.where(TRAIN.y > TRAIN.y.median(), "=high", "-1")
    fit(TRAIN.assign(y=labels), drop="day", task="classification").save("m")
    NEW[:3].assign(id=["007", "=1+1", "NA"]).to_csv("new.csv", index=False)
    output = cli("predict", "m", "new.csv", "--keep", "id,zone").stdout
    table = pd.read_csv(StringIO(output), dtype=str, keep_default_na=False)
    assert list(table) == ["id", "zone", "prediction", "p_-1", "p_=high"]
    assert (table.id.tolist(), table.zone.tolist()) == (["007", "'=1+1", "NA"], NEW.zone[:3].tolist())
    assert set(table.prediction) <= {"-1", "'=high"}
    assert "predicts classes" in cli("predict", "m", "new.csv", "--interval", "0.9").stderr


@pytest.mark.parametrize("labels", [[-1, 1], [False, True], [0.5, 2.0], ["01", "1"], ["a", "b"]])
def test_labels_come_back_in_their_type(labels):
    table = pd.DataFrame({"x": [0.0, 0.1, 5, 5.1] * 5, "y": np.repeat(labels, 2).tolist() * 5})
    predictions = fit(table).predict(table).tolist()
    assert [(it, type(it)) for it in predictions] == [(it, type(it)) for it in table.y.tolist()]


def test_several_targets_have_bounds_each():
    table = elmbench.predict(fit(target=["y", "price €"], drop="day"), NEW, interval=0.8)
    assert list(table)[:4] == ["prediction_y", "lower_y", "upper_y", "prediction_price €"]
    assert (table.lower_y < table.prediction_y).all()
    assert (table["upper_price €"] - table["lower_price €"]).min() > 10 * (table.upper_y - table.lower_y).max()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("99,2,3,", [2]),
        ("99,2,NA,1", [2]),
        (",,\n2,3,1", [14.5, 2]),
        ("Title\n2,3,1\n4,3,1", [2, 4]),
        ("0,1,2\n2.5,3,1\n3.5,2,1", [2.5, 3.5]),
    ],
)
def test_without_names_no_cell_or_row_moves(write, text, expected):
    model = fit(write("t.csv", "".join(f"{i}.0,{i},{i % 7},{i % 3}\n" for i in range(30))), target=0)
    assert model.predict(write("new.csv", text)) == pytest.approx(expected, abs=1e-3)
    assert model.predict(np.array([[2, np.nan, 1]])) == pytest.approx([2], abs=1e-3)


def test_thousands_marks_that_training_did_not_have(write):
    model = fit(write("t.csv", "area,y\n" + "".join(f"{i},{i}\n" for i in range(500, 5000, 100))))
    assert model.predict(write("new.csv", "area;k\n1.200;u\n2.500;v")) == pytest.approx([1200, 2500], abs=0.1)
    assert model.predict(write("new.csv", "1200")) == pytest.approx([1200], abs=0.1)


def test_the_training_order_serves_only_dates_that_are_written_alike():
    model = fit(TRAIN.assign(day=pd.to_datetime(TRAIN.day).dt.strftime("%m/%d/%Y")), dates="day")
    assert model.predict(NEW.assign(day="03/10/2024")) == pytest.approx(model.predict(NEW.assign(day="2024-03-10")))
    for day, reading in (("10.03.2024", {}), ("10/03/2024", {"time_format": "%d/%m/%y"})):
        with pytest.raises(InputError, match="day or the month first"):
            elmbench.predict(model, NEW.assign(day=day), **reading)


def test_two_columns_of_one_name_and_a_column_kept_by_position(write):
    table = write("t.csv", "a,a,y\n" + "".join(f"00{i % 2},{i},{i}\n" for i in range(30)))
    found = elmbench.predict(fit(table, drop=0), table, keep="0")
    assert found.prediction.tolist() == pytest.approx(range(30), abs=1e-3)
    assert found.a[:2].tolist() == ["000", "001"]


def test_predicting_from_a_table_imports_nothing_for_fitting_or_forecasting(tmp_path):
    table = pd.DataFrame({"x": np.linspace(0, 1, 30), "y": np.linspace(0, 1, 30) ** 2})
    table.to_csv(tmp_path / "t.csv", index=False)
    elmbench.fit(table, target="y", method="elm").save(tmp_path / "m")
    command = [sys.executable, "-X", "importtime", "-m", "elmbench", "predict", tmp_path / "m", tmp_path / "t.csv"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    for module in ("elmbench.config", "elmbench.problems", "elmbench.analysis", "bs4", "requests", "matplotlib"):
        assert f" {module}\n" not in imports


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "Float32", "category"])
def test_a_category_of_any_kind_of_number_is_known_again(dtype):
    codes = np.arange(60) % 3
    table = pd.DataFrame({"dose": pd.Series(np.float32([0.1, 0.2, 0.3])[codes]).astype(dtype), "y": 10.0 * codes})
    table["a"] = np.random.RandomState(0).standard_normal(60)
    model = fit(table, categorical="dose", accept=["leak", "task"], task="regression")
    assert model.predict(table[:3]) == pytest.approx([0, 10, 20], abs=0.01)
