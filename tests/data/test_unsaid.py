"""Nothing in a file is dropped, guessed or misread without a word."""

import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import io

from elmbench.data.formats.settings import Reading
from elmbench.data.tables.load import load_file
from elmbench.errors import InputError

RNG = np.random.RandomState(0)
X, Y = RNG.randn(30, 3).round(3), RNG.randn(30).round(3)
FRAME = pd.DataFrame(X, columns=list("abc")).assign(y=Y)
CLASSES = {"task": "classification"}


def load(file, test=None, **reading):
    file, test = (Path(it) if isinstance(it, str) else it for it in (file, test))
    return load_file("t", file, Reading(**reading), test)[0]


def as_csv(frame, name="t.csv"):
    frame.to_csv(name, index=False)
    return name


@pytest.mark.parametrize(("form", "step"), [("%m.%Y", "MS"), ("%Y.%-m", "MS"), ("%d%m%Y", "5D"), ("%m%Y", "MS")])
def test_dates_that_look_like_numbers_need_their_format(form, step):
    times = pd.date_range("2019-08-27", periods=30, freq=step)
    cells = [f"{time.year}.{time.month}" for time in times] if "-" in form else times.strftime(form)
    name, form = as_csv(FRAME.assign(t=cells)), form.replace("-", "")
    with pytest.raises(InputError, match=f"may be a date or a number; set `time_format` to {form}"):
        load(name, target="y", time="t")
    assert load(name, target="y", time="t", time_format=form).times.tolist() == list(range(30))
    as_numbers = load(name, target="y", time="t", time_format="number").times
    assert pd.read_csv(name).t[np.argsort(as_numbers)].is_monotonic_increasing


@pytest.mark.parametrize("form", ["%a %d/%m/%Y", "%d. %m. %Y", "%A, %m/%d/%Y %H:%M", "%Y%m%d"])
def test_a_column_of_dates_has_one_order(form, caplog):
    cells = pd.date_range("2023-10-25", periods=30).strftime(form)
    assert load(as_csv(FRAME.assign(t=cells)), target="y", time="t").times.tolist() == list(range(30))
    assert not caplog.messages


def test_digits_that_lost_their_leading_zero_are_read_by_the_format():
    cells = pd.date_range("2023-11-25", periods=30).strftime("%d%m%Y").astype(int)
    assert load(FRAME.assign(t=cells), target="y", time="t", time_format="%d%m%Y").times.tolist() == list(range(30))


def test_rows_out_of_order_draw_a_warning(caplog):
    load(FRAME.assign(t=[f"{hour % 24:02d}:00" for hour in range(30)]), target="y", time="t")
    assert "'23:00' before '00:00'" in caplog.text


def test_groups_are_named_by_their_text():
    assert load(as_csv(FRAME.assign(g=["1.1", "1.10", "1.2"] * 10)), target="y", groups="g").groups.max() == 2
    assert load(as_csv(FRAME.assign(g=["1", "01", "1.0", "0", "0.0"] * 6)), target="y", groups="g").groups.max() == 1


def test_months_that_are_stored_as_numbers():
    months = pd.date_range("2019-01-01", periods=30, freq="MS")
    table = FRAME.assign(t=months.strftime("%m.%Y").astype(float))
    with pytest.raises(InputError, match="time_format"):
        load(table, target="y", time="t")
    assert load(table, target="y", time="t", time_format="%m.%Y").times.tolist() == list(range(30))
    with pytest.raises(InputError, match="store the column as text"):
        load(
            FRAME.assign(t=[float(f"{it.year}.{it.month}") for it in months]), target="y", time="t", time_format="%Y.%m"
        )


@pytest.mark.slow
def test_a_matrix_beside_a_struct_of_names_is_read(caplog):
    io.savemat("t.mat", {"d": X, "info": {"names": np.array(["aa", "bb", "cc"])}})
    assert load("t.mat", target=0).y.tolist() == X[:, 0].tolist()
    assert "info.names" in caplog.text


@pytest.mark.parametrize(
    ("train", "test"), [(["high", "low"], ["high.", "low."]), ([-1, 1], [0, 1]), ([0, 1, 2], [1, 2, 3])]
)
def test_a_test_file_with_other_labels_is_refused_with_both_sets(train, test):
    files = [as_csv(FRAME.assign(y=np.resize(it, 30)), f"{n}.csv") for n, it in enumerate((train, test))]
    with pytest.raises(InputError, match=f"1.csv has the classes .*'{test[0]}'.*training file has '{train[0]}'"):
        load(*files, target="y", **CLASSES)


def test_a_rare_new_class_is_pointed_out_and_truth_values_are_matched(caplog):
    train = as_csv(FRAME.assign(y=[True, False] * 15))
    dataset = load(
        train, as_csv(FRAME.assign(y=["TRUE", "FALSE"] * 14 + ["TRUE", "maybe"]), "test.csv"), target="y", **CLASSES
    )
    assert dataset.classes == ("False", "maybe", "True")
    assert "the 1 row(s) of a new class" in caplog.text


@pytest.mark.parametrize(
    ("column", "target"), [(1.8 * Y + 32, Y), (-np.exp(Y), Y), (np.sign(Y), np.where(Y > 0, "up", "down"))]
)
def test_the_target_among_the_inputs_is_pointed_out(caplog, column, target):
    task = {} if target is Y else CLASSES
    load(FRAME.assign(y=target, close=Y + X[:, 0] / 3), target="y", **task)
    assert not caplog.messages
    load(FRAME.assign(y=target, leak=column), target="y", **task)
    assert "'leak' gives the target 'y' away" in caplog.text


def test_a_mark_for_missing_values_holds_in_single_precision():
    FRAME.assign(a=np.where(np.arange(30) < 13, -99.9, FRAME.a)).astype("float32").to_parquet("t.parquet")
    assert np.isnan(load("t.parquet", target="y", missing_values="-99.9").X).sum() == 13


def matlab_object(name):
    """The element by which a Matlab file holds a table or another object."""

    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    ids = (
        element(6, struct.pack("<II", 13, 0))
        + element(5, struct.pack("<ii", 1, 1))
        + element(1, b"")
        + element(6, bytes(4))
    )
    texts = b"".join(element(1, text) for text in (name, b"MCOS", b"table"))
    return element(14, element(6, struct.pack("<II", 17, 0)) + texts + element(14, ids))


def test_an_object_beside_x_and_y_is_named(caplog):
    io.savemat("t.mat", {"X": X, "y": Y})
    Path("t.mat").write_bytes(Path("t.mat").read_bytes() + matlab_object(b"results"))
    np.testing.assert_array_equal(load("t.mat").X, X)
    assert "results (no array) left out" in caplog.text


@pytest.mark.parametrize(
    ("content", "listed", "arrays"),
    [
        ({"fea": X, "gnd": Y}, "fea (30 × 3), gnd (1 × 30)", {"X": "fea", "y": "gnd"}),
        ({"P": X.T, "T": Y}, "P (3 × 30)", {"X": "P", "y": "T"}),
        ({"data": {"X": X, "Y": Y}, "folds": np.ones((30, 2))}, "data.X (30 × 3)", {"X": "data.X", "y": "data.Y"}),
    ],
    ids=["names", "samples in columns", "struct"],
)
def test_other_arrays_are_listed_and_can_be_picked(content, listed, arrays):
    io.savemat("t.mat", content)
    with pytest.raises(InputError) as refusal:
        load("t.mat")
    assert listed in str(refusal.value)
    dataset = load("t.mat", arrays=arrays)
    assert (dataset.X.tolist(), dataset.y.tolist()) == (X.tolist(), Y.tolist())


def test_test_arrays_in_the_same_file_are_named_and_can_be_used(caplog):
    np.savez("t.npz", X=X[:20], y=Y[:20], X_test=X[20:], y_test=Y[20:])
    load("t.npz")
    assert "X_test, y_test left out" in caplog.text
    dataset = load("t.npz", "t.npz", test_arrays={"X": "X_test", "y": "y_test"})
    assert (dataset.y.tolist(), len(dataset.splits[0][1])) == (Y.tolist(), 10)


@pytest.mark.parametrize("low", [0, -1])
def test_one_column_for_each_class(low):
    labels = np.arange(30) % 3
    io.savemat("t.mat", {"X": X, "Y": np.where(np.eye(3)[labels], 1, low)})
    dataset = load("t.mat", "t.mat", **CLASSES)
    assert (dataset.classes, dataset.y.tolist(), dataset.X.shape) == (("y0", "y1", "y2"), [*labels, *labels], (60, 3))
    with pytest.raises(InputError, match="one for each class"):
        load(FRAME, target=["a", "y"], **CLASSES)


def test_octaves_text_format_gets_advice(write):
    with pytest.raises(InputError, match="-v7"):
        load(write("t.mat", "# Created by Octave 7.3.0\n# name: X\n# type: matrix\n# rows: 1\n# columns: 2\n 1 2\n"))


def test_the_test_file_has_its_own_sheet():
    with pd.ExcelWriter("t.xlsx") as book:
        FRAME[:20].to_excel(book, sheet_name="train", index=False)
        FRAME[20:].to_excel(book, sheet_name="test", index=False)
    with pytest.raises(InputError, match="`test_sheet`"):
        load("t.xlsx", "t.xlsx", target="y", sheet="train")
    assert load("t.xlsx", "t.xlsx", target="y", sheet="train", test_sheet="test").y.tolist() == Y.tolist()


def libsvm(name, first, query=""):
    lines = (
        f"{y} {query.format(i // 5)}" + " ".join(f"{first + j}:{x}" for j, x in enumerate(row))
        for i, (y, row) in enumerate(zip(Y, X, strict=True))
    )
    Path(name).write_text("\n".join(lines) + "\n")
    return name


@pytest.mark.parametrize("first", [0, 1])
def test_libsvm_files_that_count_from_0_and_from_1_are_refused(first):
    with pytest.raises(InputError, match="count both from 0, or both from 1"):
        load(libsvm("train", first), libsvm("test", 1 - first))


def test_libsvms_queries_are_named_or_used(caplog):
    with pytest.raises(InputError, match="`groups: qid`"):
        load(libsvm("t", 1, "qid:{} "))
    dataset = load("t", groups="qid")
    assert (dataset.X.tolist(), dataset.groups.tolist()) == (X.tolist(), [row // 5 for row in range(30)])


def test_a_percentage_in_one_file_only_is_refused():
    with pytest.raises(InputError, match="one unit"):
        load(as_csv(FRAME.assign(a="12%")), as_csv(FRAME.assign(a=12), "test.csv"), target="y")


def test_arffs_quotation_marks_and_escapes_and_keels_last_attribute(write):
    rows = "".join(f"{i},{label}\n" for i, label in enumerate(["'?'", r"'a\tb'", "atb", "?"] * 3))
    dataset = load(write("t", "@attribute a real [0, 11]\n@attribute c {'?','a\\tb',atb}\n@data\n" + rows), **CLASSES)
    assert (dataset.classes, dataset.y.tolist()) == (("?", "a b", "atb"), [0, 1, 2] * 3)


@pytest.mark.parametrize(
    "advice",
    ["categorical=[Post code]", "categorical: ['Post code']", "missing_values=['n.d.', 'broken']", "skip_lines=[2, 3]"],
)
def test_advice_works_as_typed(cli, advice):
    as_csv(FRAME.assign(**{"Post code": ["n.d.", "broken", *range(28)]}))
    assert cli("datasets", "show", "t.csv").returncode == 2
    assert cli("datasets", "show", "t.csv", "--read", advice).returncode == 0


def test_arrays_on_the_command_line(cli):
    np.savez("t.npz", X, Y)
    assert "30 rows, 3 inputs" in cli("datasets", "show", "t.npz", "--read", "arrays={X: arr_0, y: arr_1}").stdout


@pytest.mark.parametrize("word", ["σ", "€", "Δt", "é", "µ²"])
def test_valid_utf_8_is_utf_8(word):
    assert word in load(as_csv(FRAME.assign(y=[word, "other"] * 15)), target="y", **CLASSES).classes
