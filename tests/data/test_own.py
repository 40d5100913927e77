import bz2
import csv
import gzip
import lzma
import zipfile
from contextlib import suppress
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elmbench.data.formats import container
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.load import load_file
from elmbench.errors import InputError
from elmbench.training.encoder import Encoder

RNG = np.random.RandomState(0)
FRAME = pd.DataFrame(
    {
        "größe": RNG.normal(0, 300, 30).round(2),
        "kind": RNG.choice(["a b", "c;d", "é,f"], 30),
        "count": RNG.randint(0, 5000, 30),
        "out": RNG.normal(size=30).round(3),
    }
)
FRAME.loc[[0, 7], "größe"], FRAME.loc[4, "kind"], FRAME.loc[9, "out"] = np.nan, None, np.nan
KEPT = FRAME.dropna(subset="out")
X = np.column_stack([KEPT["größe"], KEPT.kind.map({"a b": 0, "c;d": 1, "é,f": 2}), KEPT["count"]])


def load(content, name="t.csv", **reading):
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_file("t", Path(name), Reading(**{"target": -1} | reading))


def assert_is_the_table(dataset):
    np.testing.assert_array_equal(dataset.X, X)
    np.testing.assert_array_equal(dataset.y, KEPT.out)
    assert dataset.categorical == (1,)


@settings(max_examples=200)
@given(
    delimiter=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    missing=st.sampled_from(["", "?", "NA", "n/a"]),
    names=st.sampled_from([None, str, str.upper, " {} ".format]),
    title=st.sampled_from([[], [["Results of 2024"]], [["Plant A, week 3"], []]]),
    quirks=st.sets(st.sampled_from(["blank rows", "trailing", "quoted", "padded title"])),
    pack=st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress]),
)
@pytest.mark.slow
def test_every_dialect_gives_the_same_arrays(
    delimiter, decimal, newline, encoding, missing, names, title, quirks, pack
):
    def cell(value):
        if pd.isna(value):
            return missing or ("NA" if delimiter == " " else "")
        return value if isinstance(value, str) else str(value).replace(".", decimal)

    rows = [list(map(cell, row)) for row in FRAME.itertuples(index=False)]
    if "blank rows" in quirks:
        rows[5:5], rows[-1:] = [[]], [rows[-1], [], [""] * 4 * (delimiter != " ")]
    rows = [list(map(names, FRAME.columns))] * bool(names) + rows if names else rows
    if "trailing" in quirks and delimiter != " ":
        rows = [[*row, ""] if row else row for row in rows]
    text = StringIO()
    writer = csv.writer(
        text,
        delimiter=delimiter,
        lineterminator=newline,
        quoting=csv.QUOTE_ALL if "quoted" in quirks else csv.QUOTE_MINIMAL,
    )
    writer.writerows([row + [""] * 3 * ("padded title" in quirks and delimiter != " ") for row in title] + rows)
    assert_is_the_table(load(pack(text.getvalue().encode(encoding)), target="out" if names else 3)[0])


def test_other_formats():
    FRAME.to_parquet("t.parquet")
    FRAME.to_excel("t.xlsx", index=False, startrow=2, startcol=1)
    FRAME.to_csv("indexed.csv")
    with zipfile.ZipFile("t.zip", "w") as archive:
        archive.writestr("inner.csv", FRAME.to_csv(index=False))
    rows = FRAME.to_csv(index=False, header=False, na_rep="?", quoting=csv.QUOTE_NONNUMERIC).replace('"?"', "?")
    Path("t.arff").write_text("@relation t\n" + "".join(f"@attribute {name} x\n" for name in FRAME) + "@data\n" + rows)
    for name in ("t.parquet", "t.xlsx", "indexed.csv", "t.zip", "t.arff"):
        assert_is_the_table(load(None, name, target="OUT")[0])


def test_the_account_and_the_settings(caplog):
    dataset, account = load(FRAME.to_csv(index=False), target=["out", 2], drop="Größe")
    assert (dataset.X.shape, dataset.y.shape) == ((29, 1), (29, 2))
    assert "29 rows, 1 inputs, 1 text column(s), 1 missing cell(s)" in account
    assert "1 of 30 rows have no target, and are left out" in caplog.text
    assert load(None, target="kind", task="classification")[0].classes == ("a b", "c;d", "é,f")


def table(*cells, header="a,b,y"):
    return header + "\n" + "".join(f"{cell},{row % 3},{row}.5\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("content", "message", "cure", "first"),
    [
        (table(1, 2, "oops", 4, 5), "line 4, column 'a': 'oops' stands among numbers", {"missing_values": "oops"}, 1),
        (table(*(f"id{i}" for i in range(300))), "column 'a'.*identifier.*drop", {"drop": "a"}, 0),
        (table(*["2024-01-05", "2024-02-06"] * 3), "column 'a'.*a date", {"categorical": "a"}, 0),
        (
            table('"1,234"', '"2,345"', 7).replace(".5", ""),
            "line 2.*may be 1.234 or 1234; set `decimal`",
            {"decimal": "."},
            1234,
        ),
        (table(1, 2, 3) + "4,5\n6,7,8\n", "line 5: 2 cell", {"skip_lines": 5}, 1),
        (table(1, 2, 3) + "4,5,6,7,8,9\n6,7,8\n", "line 5: 6 cell", {"skip_lines": 5}, 1),
        (table("u", "v", "u", "Total"), "line 5.*totals", {"skip_lines": 5}, 0),
        (table(1, 2, "inf", 4), "line 4.*infinite", {"missing_values": "inf"}, 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_ambiguous_names_its_place_and_cure(content, message, cure, first):
    with pytest.raises(InputError, match=message):
        load(content)
    assert load(content, **cure)[0].X[0, 0] == first


@pytest.mark.parametrize(
    ("content", "reading", "message"),
    [
        (table(1, 2, 3), {"target": "yy"}, "did you mean 'y'"),
        (table(1, 2, 3, header="y,b,y"), {"target": "y"}, "give a position"),
        (table(1, 2, 3, header=""), {"target": "y"}, "no header was found"),
        (table("u", "v", "u"), {"target": "a"}, "task: classification"),
        (",".join(["1"] * 20_001), {}, "20,001 columns"),
        (b"", {}, "no table"),
        (gzip.compress(b"1,2\n" * 999, mtime=0)[:-9], {}, "cannot be unpacked"),
        (b"PAR1 nonsense PAR1", {}, "not a readable Parquet"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_clear_refusals(content, reading, message):
    with pytest.raises(InputError, match=message):
        load(content, **reading)


def test_dressed_numbers():
    dataset, _ = load('a;b;c;y\n1.234,5;12%;"(1,5)";1\n−2,5;7,5 %;3 €;2\n1.000;0%;1 000,25;3\n')
    assert dataset.X.tolist() == [[1234.5, 0.12, -1.5], [-2.5, 0.075, 3], [1000, 0, 1000.25]]


def test_size_limits(monkeypatch):
    monkeypatch.setattr(container, "FREE_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more than"):
        load(gzip.compress(b"0,0\n" * 2**21, mtime=0))
    monkeypatch.setattr(container, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        load(table(1, 2, 3))


@settings(max_examples=300)
@given(
    start=st.sampled_from(
        [b"", b"a,b\n1,2\n3,4\n5,6\n", b"@attribute a x\n@data\n", b"\x1f\x8b", b"PK\x03\x04", b"\xff\xfe"]
    ),
    rest=st.binary(max_size=40) | st.text('01,;.\t\n\r "e-a?#', max_size=60).map(str.encode),
)
def test_any_bytes_give_a_table_or_a_message(start, rest):
    with suppress(InputError):
        assert np.isfinite(load(start + rest)[0].y).all()


def test_categories_come_from_the_training_rows():
    encoder = Encoder(categorical=(0,))
    train = encoder.fit_transform(np.array([[0.0], [2], [0], [2]]))
    test = encoder.transform(np.array([[1.0], [np.nan], [2]]))
    np.testing.assert_array_equal(train, [[1, -1], [-1, 1], [1, -1], [-1, 1]])
    np.testing.assert_array_equal(test, [[1, -1], [np.nan, np.nan], [-1, 1]])


def test_spellings_of_one_category():
    cells = ["dark red", "Dark\xa0red ", "café", "cafe\u0301", "m", "M", "m"]
    assert load(table(*cells))[0].X[:, 0].tolist() == [1, 1, 0, 0, 3, 2, 3]


def test_a_late_word_does_not_turn_decimals_into_thousands():
    rows = ["1,234;2,5" + ";1" * 18] * 70_000
    rows[-1] = "-" + rows[-1][5:]
    assert np.nanmax(load("\n".join(rows))[0].X[:, 0]) == 1.234


def test_the_decimal_mark_is_not_guessed():
    with pytest.raises(InputError, match=r"line 3, column 'a': '1.200' may be 1.2 or 1200"):
        load("a;y\n950;1\n1.200;2\n12.500;3\n")
    assert load(None, decimal=",")[0].X[:, 0].tolist() == [950, 1200, 12500]
    with pytest.raises(InputError, match=r"line 4.*'12,50' is no number"):
        load(table('"1,200"', 950, '"12,50"'), decimal=".")


def test_lines_are_counted_through_a_quoted_line_break():
    content = 'a,b,y\n"u\nv",1,1\nw,2,2\nw,3\nw,4,4\n'
    with pytest.raises(InputError, match=r"skip_lines: \[5\]"):
        load(content)
    assert load(content, skip_lines=5)[0].y.tolist() == [1, 2, 4]


def test_no_row_or_class_is_lost():
    assert len(load("p,x\ne,y\np,y\ne,x\n", target=0, task="classification")[0].y) == 4
    assert len(load("x,y\nn.d.,3\n1,2\n4,5\n6,7\n", missing_values="n.d.")[0].y) == 4
    assert load(table("none", 1, 2, 1), target="a", task="classification")[0].classes == ("1", "2", "none")
    assert load(table("AA", "Aa", "aa", "AA"))[0].X[:, 0].tolist() == [0, 1, 2, 0]
    assert load("@attribute a {0,1,3+}\n@attribute y real\n@data\n0,1\n1,2\n3+,3\n")[0].categorical == (0,)
    FRAME.set_index("größe").to_parquet("t.parquet")
    assert_is_the_table(load(None, "t.parquet")[0])


@pytest.mark.slow
def test_a_file_large_enough_for_threads_keeps_its_lines_and_values():
    rows = [f"{row}.5,{row % 7},{'0' * 60}1" for row in range(130_000)]
    rows[9], rows[100_000] = "", "NaN,1,1"
    content = "Title\n\na,b,y\n" + "\n".join(rows)
    X = load(content)[0].X
    assert (len(X), X[0, 0], X[-1, 0], np.isnan(X).sum()) == (129_999, 0.5, 129_999.5, 1)
    np.testing.assert_array_equal(load(content.replace("Title", '"Title"').replace("\n", "\r\n"))[0].X, X)
    with pytest.raises(InputError, match="line 100004: 6 cell"):
        load(content.replace("NaN,1,1", "1,2,3,4,5,6"))


@pytest.mark.parametrize("word", ["now", "today"])
def test_a_word_for_the_present_is_no_date(word):
    with pytest.raises(InputError, match=f"line 3.*'{word}'"):
        load(table("2024-01-05", word, "2024-01-09", "2024-02-01"), dates="a")
