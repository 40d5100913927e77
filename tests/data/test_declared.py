"""What a file or a setting declares beats a guess, and a guess that could be wrong becomes a question."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import elmbench
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.load import load_file
from elmbench.errors import InputError

NUMBERS = np.random.RandomState(0).uniform(0, 1, (24, 4)).round(3)
CLASSES = {"task": "classification"}


def load(content, name="t.csv", test=None, **reading):
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_file("t", Path(name), Reading(**{"target": -1} | reading), test and Path(test))


def labelled(*labels):
    """A table whose last column repeats these labels."""
    return "a,y\n" + "".join(f"{x},{label}\n" for x, label in zip(NUMBERS[:, 0], labels * 24, strict=False))


def first_column(*cells, separator=","):
    rows = [("v", "y"), *((cell, str(row % 5)) for row, cell in enumerate(cells * 3))]
    return "".join(separator.join(row) + "\n" for row in rows)


def under(*header):
    return "\n".join([*header, *(",".join(map(str, row)) for row in NUMBERS)]) + "\n"


@pytest.mark.parametrize(
    "labels",
    [
        ("Ca", "K", "Mg", "Na"),
        ("1.1", "1.10", "1.2", "2.1"),
        ("01", "1", "2", "10"),
        ("12345678901234567890", "12345678901234567891"),
        ("-", "None", "some"),
    ],
)
def test_labels_are_text(labels):
    dataset, account = load(labelled(*labels), **CLASSES)
    assert (dataset.classes, len(dataset.y)) == (labels, 24)
    assert f"{labels[-1]!r} ({24 // len(labels)})" in account
    assert len(set(load(None, target="a", categorical="y")[0].X[:, 0])) == len(labels)


@given(st.lists(st.text("01.-+eNAnul%", min_size=1, max_size=5), min_size=2, max_size=6, unique=True))
@pytest.mark.slow
def test_distinct_labels_stay_distinct(labels):
    Path("t.csv").write_text(labelled(*labels))
    pd.read_csv("t.csv", dtype={"y": str}, keep_default_na=False).to_parquet("t.parquet")
    for name in ("t.csv", "t.parquet"):
        dataset, _ = load(None, name, target="y", categorical="y", **CLASSES)
        assert [dataset.classes[int(place)] for place in dataset.y] == (labels * 24)[:24]


def test_the_run_says_how_it_took_na():
    dataset, account = load(labelled("EU", "NA", "AS"), accept="na-label", **CLASSES)
    assert dataset.classes == ("AS", "EU")
    assert "'NA' is taken as missing; list the column under `categorical`" in account
    dataset, account = load(None, categorical="y", **CLASSES)
    assert dataset.classes == ("AS", "EU", "NA")
    assert "`missing_values` makes it a missing value" in account
    assert load(labelled("Na", "NA", "K"), categorical="y", missing_values="NA", **CLASSES)[0].classes == ("K", "Na")


def test_a_whole_label_is_one_class_in_both_files_and_in_class_weight(fitted):
    Path("test.csv").write_text(labelled("1", "2"))
    assert load(labelled("1.0", "2.0"), test="test.csv", **CLASSES)[0].classes == ("1.0", "2.0")
    methods = [{"method": "ridge", "params": {"class_weight": {2: 9}}}]
    elmbench.run({"methods": methods}, data="t.csv", target="y", repeats=1, **CLASSES)
    assert fitted[0].recipe.build(0).class_weight == {1: 9}


def test_only_what_was_named_is_missing():
    for cells in (("-9.999", "-9999", "0.5"), ("-9.999", "-9999", "$0.5")):
        X = load(first_column(*cells), missing_values="-9.999")[0].X
        np.testing.assert_array_equal(X[:3, 0], [np.nan, -9999, 0.5])


def test_saved_indexes_are_left_out_and_named():
    frame = pd.DataFrame(NUMBERS, columns=list("abcy"))
    pd.concat([frame[:12], frame[12:].reset_index(drop=True)]).to_csv("once.csv")
    pd.read_csv("once.csv").to_csv("twice.csv")
    pd.read_csv("twice.csv").to_csv("thrice.csv", index=False)
    for name, named in {"once.csv": "0", "twice.csv": "0, 'Unnamed: 0'", "thrice.csv": "'Unnamed: 0.1'"}.items():
        dataset, account = load(None, name)
        np.testing.assert_array_equal(dataset.X, NUMBERS[:, :3])
        assert f"left out: {named}" in account


@pytest.mark.parametrize(
    ("content", "message", "cure", "first"),
    [
        (under("2017,2018,2019,2020"), "line 1 may be names or data; set `header`", {"header": 1}, NUMBERS[0, 0]),
        (under("850.5,861,902.2,990"), "`header`", {"header": 1}, NUMBERS[0, 0]),
        (under("2017,2018,2019,2020"), "`header`", {"target": "2020"}, NUMBERS[0, 0]),
        (under("a,b,c,y", "m,kg,m,s"), r"line 2 holds units, `skip_lines: \[2\]", {"skip_lines": 2}, NUMBERS[0, 0]),
        (first_column("1.200", "950", separator="\t"), "may be 1.2 or 1200", {"decimal": ","}, 1200),
        (first_column("12%", "15", "30%"), "line 3.*another unit than '12%'", {"missing_values": "15"}, 0.12),
        (first_column("$12", "€15"), "another unit", {"missing_values": "€15"}, 12),
        (first_column("3", "1-", "2"), "'1-' stands among numbers", {"missing_values": "1-"}, 3),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_guess_is_a_question(content, message, cure, first):
    with pytest.raises(InputError, match=message):
        load(content)
    assert load(content, **cure)[0].X[0, 0] == first


def test_a_header_of_numbers_above_classes_is_asked_about():
    content = "900,902,label\n" + "".join(f"{a},{b},{'hi' if a > b else 'lo'}\n" for a, b, *_ in NUMBERS)
    with pytest.raises(InputError, match="`header`"):
        load(content, **CLASSES)
    assert load(content, target="label", **CLASSES)[0].classes == ("hi", "lo")


def test_any_currency_and_an_accountants_minus():
    assert load(first_column("₹120", "₹35", "12.50-"))[0].X[:3, 0].tolist() == [120, 35, -12.5]


def test_a_last_row_is_a_total_only_if_it_looks_like_one():
    assert load(labelled("good", "poor") + "0.9,average\n", **CLASSES)[0].classes == ("average", "good", "poor")
    with pytest.raises(InputError, match="totals"):
        load(labelled("good", "poor") + f"{NUMBERS[:, 0].mean():.3f},average\n", **CLASSES)


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [("gbk", ("优秀", "合格", "良好")), ("cp1250", ("Ťuk", "ťuk", "Źle")), ("cp1251", ("да", "нет", "почти"))],
)
def test_another_encoding_is_asked_for(encoding, labels):
    try:
        said = load(labelled(*labels).encode(encoding), **CLASSES)[1]
    except InputError as error:  # some bytes are no characters in Windows-1252
        said = str(error)
    assert "`encoding`" in said
    assert set(load(None, encoding=encoding, **CLASSES)[0].classes) == set(labels)
    with pytest.raises(InputError, match="not text in utf-8"):
        load(None, encoding="utf-8")


def test_windows_1252_is_named_as_a_guess():
    assert "`encoding` was taken as cp1252" in load(labelled("žlutá", "červená").encode("cp1250"), **CLASSES)[1]


def workbook(*rows, merge=None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    if merge:
        book.active.merge_cells(merge)
    book.save("t.xlsx")


def test_a_formula_without_a_value_is_named():
    workbook(["a", "b", "y"], *([a, f"=A{row}*2", y] for row, (a, y, *_) in enumerate(NUMBERS.tolist(), 2)))
    with pytest.raises(InputError, match="row 2, column 'b': a formula has no stored value"):
        load(None, "t.xlsx")
    assert load(None, "t.xlsx", drop="b")[0].X.shape == (24, 1)


def test_merged_cells_have_their_value_and_a_merged_title_stays_one():
    workbook(list("abcy"), *NUMBERS.tolist(), merge="A2:A4")
    assert load(None, "t.xlsx")[0].X[:4, 0].tolist() == [*[NUMBERS[0, 0]] * 3, NUMBERS[3, 0]]
    workbook(["Trial"], list("abcy"), *NUMBERS.tolist(), merge="A1:D1")
    np.testing.assert_array_equal(load(None, "t.xlsx")[0].X, NUMBERS[:, :3])


def test_numbers_stored_as_text_share_their_decimal_mark():
    workbook(["a", "b", "y"], *[["1.587,65", "3.337", 1.234]] * 3)
    dataset, _ = load(None, "t.xlsx")
    assert [*dataset.X[0], dataset.y[0]] == [1587.65, 3337, 1.234]


def test_typed_formats_keep_their_types():
    frame = pd.DataFrame({"code": ["01", "1", "02"] * 4, "size": [1.234, 950, 2.345] * 4, "y": range(12)})
    frame.to_excel("t.xlsx", index=False)
    frame.assign(region=["NA", "EU", None] * 4, grade=["1", "5", "9"] * 4).to_parquet("t.parquet")
    sheet, parquet = (load(None, name, target="y")[0] for name in ("t.xlsx", "t.parquet"))
    assert (sheet.categorical, parquet.categorical) == ((0,), (0, 2, 3))
    np.testing.assert_array_equal(parquet.X[:3], [[0, 1.234, 1, 0], [1, 950, 0, 1], [2, 2.345, np.nan, 2]])
    np.testing.assert_array_equal(sheet.X, parquet.X[:, :2])


def test_scores_saved_again_with_semicolons_are_repaired_by_the_same_run(cli, write):
    write("c.yaml", "datasets: [sines]\nsplits: {repeats: 2}\nmethods: [elm]")
    cli("run", "c.yaml")
    path = Path("results/runs/c/scores.csv")
    original = path.read_text()
    pd.read_csv(path).to_csv(path, sep=";", decimal=",", index=False)
    assert "same `elmbench run` command repairs it" in " ".join(cli("report", "c").stderr.split())
    assert (cli("run", "c.yaml").returncode, path.read_text()) == (0, original)
