"""The field's formats: Matlab, NumPy, LIBSVM, KEEL and sparse ARFF."""

import gzip
import tracemalloc
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io, sparse
from sklearn.datasets import dump_svmlight_file

import elmbench
from elmbench.data.formats.settings import Reading
from elmbench.data.tables.load import load_file
from elmbench.errors import InputError

RNG = np.random.RandomState(0)
X = RNG.normal(size=(30, 3)).round(4) * (RNG.uniform(size=(30, 3)) < 0.7)
Y = (X.sum(axis=1) + RNG.normal(size=30)).round(4)


def arff(X, y, row, roles=""):
    header = "@relation t\n" + "".join(f"@attribute {name} real [-9, 9]\n" for name in "abcy") + roles + "@data\n"
    return header + "".join(row(cells) + "\n" for cells in np.column_stack([X, y]).tolist())


def dense_row(cells):
    return ", ".join(map(str, cells))


def sparse_row(cells):
    return "{" + ",".join(f"{place} {cell}" for place, cell in enumerate(cells) if cell) + "}"


def frame(X, y):
    return pd.DataFrame(X, columns=list("abc")).assign(y=y)


#: Each writes X and y to a path. The first four have no column called y.
WRITERS = {
    "m.npy": lambda path, X, y: np.save(path, np.column_stack([X, y]).astype(">f8")),
    "m.npz": lambda path, X, y: np.savez(path, np.column_stack([X, y])),
    "m.mat": lambda path, X, y: io.savemat(path, {"data": np.column_stack([X, y])}),
    "m4.mat": lambda path, X, y: io.savemat(path, {"data": np.column_stack([X, y])}, format="4"),
    "t.npz": lambda path, X, y: np.savez_compressed(path, y=y, X=X, note=np.array("text")),
    "t.mat": lambda path, X, y: io.savemat(path, {"X": X, "Y": y}, do_compression=True),
    "sparse.mat": lambda path, X, y: io.savemat(path, {"X": sparse.csc_array(X), "y": y[:, None]}),
    "t.svm": lambda path, X, y: dump_svmlight_file(X, y, path, zero_based=False, comment="a comment"),
    "zero.svm": lambda path, X, y: dump_svmlight_file(X, y, path, zero_based=True),
    "t.dat": lambda path, X, y: Path(path).write_text(arff(X, y, dense_row, "@inputs a, b, c\n@outputs y\n")),
    "t.arff": lambda path, X, y: Path(path).write_text(arff(X, y, sparse_row)),
    "t.csv": lambda path, X, y: frame(X, y).to_csv(path, index=False),
    "t.xlsx": lambda path, X, y: frame(X, y).to_excel(path, index=False),
    "t.parquet": lambda path, X, y: frame(X, y).to_parquet(path),
}


def target_of(name):
    return -1 if name.startswith("m") else "y"


def load(name, test=None, **reading):
    return load_file("t", Path(name), Reading(**reading), test and Path(test))


@pytest.mark.slow
def test_one_table_in_each_format_gives_the_same_scores(fitted):
    for name, write in WRITERS.items():
        write(name, X, Y)
    Path("packed").write_bytes(gzip.compress(Path("t.svm").read_bytes()))
    datasets = [{"name": name, "path": name, "target": target_of(name)} for name in [*WRITERS, "packed"]]
    for entry in datasets:
        dataset, _ = load(entry["path"], target=entry["target"])
        np.testing.assert_array_equal(np.column_stack([dataset.X, dataset.y]), np.column_stack([X, Y]), entry["path"])
    scores = elmbench.run({"datasets": datasets, "methods": ["ridge"]}, repeats=1)
    assert (len(scores), scores.mse.nunique()) == (len(datasets), 1)


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_serves_as_a_test_file(name):
    test = X[20:] * [1, 1, 0]  # a sparse file then never mentions its last input
    WRITERS[name](name, X[:20], Y[:20])
    WRITERS[name](f"test-{name}", test, Y[20:])
    dataset, _ = load(name, f"test-{name}", target=target_of(name))
    np.testing.assert_array_equal(dataset.X, np.vstack([X[:20], test]))
    assert len(dataset.splits[0][1]) == 10


@pytest.mark.parametrize("name", ["t.npz", "t.mat", "t.svm", "t.dat"])
def test_a_file_that_declares_its_target_needs_none(name):
    WRITERS[name](name, X, Y)
    np.testing.assert_array_equal(load(name)[0].y, Y)


def test_words_as_classes_in_arrays():
    labels = np.where(Y > 0, "up", "NA")
    np.savez("t.npz", X=X, y=labels)
    io.savemat("cells.mat", {"X": X, "y": labels.astype(object)})
    io.savemat("chars.mat", {"X": X, "y": labels})
    for name in ("t.npz", "cells.mat", "chars.mat"):
        dataset, _ = load(name, task="classification")
        assert [dataset.classes[int(place)] for place in dataset.y] == labels.tolist()


def test_libsvm_with_few_values_is_numbers(write):
    dataset, _ = load(write("t", "+1 1:-1 2:0.5\n-1 1:0.5 2:-1\n+1\n-1 2:1\n"), target=0, task="classification")
    assert (dataset.X.tolist(), dataset.classes) == ([[-1, 0.5], [0.5, -1], [0, 0], [0, 1]], ("-1", "1"))


@pytest.mark.parametrize(
    ("row", "times"),
    [
        ("{},{},{}", ["2024-01-01 10:00", "2024-01-01 08:00", "2024-01-01 09:00"]),
        ("{},{},{}", ["01.02.2024 10:00", "01.02.2024 8:00", "01.02.2024 9:00"]),
        ("{} {} {}", ["16:25", "14:15", "15:35"]),
    ],
)
def test_rows_that_end_in_a_time_of_day_are_not_libsvm(write, row, times):
    rows = [row.format(a, y, time) for a, y, time in zip([1.5, 2.5, 3.5], [2, 3, 5], times, strict=True)]
    dataset, _ = load(write("t", "\n".join(rows) + "\n"), target=1, time=2)
    assert (dataset.X.tolist(), dataset.y.tolist()) == ([[1.5], [2.5], [3.5]], [2, 3, 5])
    assert dataset.times.tolist() == [2, 0, 1]


def test_a_number_and_a_time_of_day_are_two_columns(write):
    dataset, _ = load(write("t", "3.2 14:05\n1.5 15:30\n2.5 14:05\n"), target=0, categorical=1)
    assert (dataset.X.tolist(), dataset.y.tolist()) == ([[0], [1], [0]], [3.2, 1.5, 2.5])
    assert load(write("t", "3.2 1:25 2:30\n1.5 1:10 2:45\n2.5 2:11\n"))[0].X.tolist() == [[25, 30], [10, 45], [0, 11]]


KEEL = """
@relation r
@attribute a real [0.0, 9.0]
@attribute id integer[1,9]
@attribute zone {NA, 1, 01}
@attribute grade {1, 2}
@attribute Class{null, some}
@inputs a, zone, grade
@outputs Class
@data
1.5, 1, NA, 1, null%a remark
<null>, 2, 01, 2, some
{0 2.5, 1 3, 4 some}
3.5, 4, ?, 1, null
"""


def test_the_header_decides_types_values_and_roles(write):
    dataset, account = load(write("t.dat", KEEL), target="Class", task="classification")
    np.testing.assert_array_equal(dataset.X, [[1.5, 1, 0], [np.nan, 0, 1], [2.5, 1, 0], [3.5, np.nan, 0]])
    assert (dataset.classes, dataset.categorical) == (("null", "some"), (1, 2))
    assert "left out: 'id' (the file lists it as no input)" in account
    with pytest.raises(InputError, match="line 11, column 'zone': '02' is not among the values"):
        load(write("t.dat", KEEL.replace("2, 01", "2, 02")), task="classification")


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (lambda file: np.save(file, np.array([[{}]], dtype=object)), "never unpickled"),
        (lambda file: np.savez(file, X=X, y=Y.astype(object)), "never unpickled"),
        (lambda file: np.savez(file, inputs=X, outputs=Y), "inputs.*outputs.*X and y"),
        (lambda file: np.savez(file, X=X[1:], y=Y), r"X has the shape \(29, 3\)"),
        (lambda file: np.save(file, np.zeros((4, 4, 4))), "rows and columns"),
        (lambda file: np.save(file, X * 1j), "complex"),
        (lambda file: np.save(file, X), "needs a `target`"),
        (lambda file: file.write(b"MATLAB 7.3 MAT-file, HDF5"), "-v7"),
    ],
)
def test_clear_refusals(save, message):
    with open("t", "wb") as file:
        save(file)
    with pytest.raises(InputError, match=message):
        load("t")


@pytest.mark.slow
def test_a_matlab_file_that_would_crash_its_reader():
    io.savemat("t.mat", {"X": X + 9})
    content = bytearray(Path("t.mat").read_bytes())
    content[content.index((X + 9)[0, 0].tobytes()) - 8] = 0  # the numbers' type, which SciPy does not check
    Path("bad.mat").write_bytes(content)
    with pytest.raises(InputError, match="not a readable Matlab file"):
        load("bad.mat", target=0)
    assert load("t.mat", target=0)[0].X.shape == (30, 2)


def test_a_small_sparse_file_of_an_enormous_shape_is_refused_in_little_memory(write):
    io.savemat("tall.mat", {"X": sparse.csc_array(([1.0], ([0], [0])), (10**7, 20))})
    attributes = "".join(f"@attribute a{place} real\n" for place in range(5000))
    files = [
        "tall.mat",
        write("wide.svm", "1 1:1 2000000000:1\n" * 3),
        write("both.svm", "1 19000:1\n" * 10_000),
        write("both.arff", attributes + "@data\n" + "{}\n" * 50_000),
    ]
    tracemalloc.start()
    try:
        for name in files:
            with pytest.raises(InputError, match="limit"):
                load(name, target=0)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "t.csv"])
@settings(max_examples=25)
@given(place=st.floats(0, 1), damage=st.binary(min_size=1, max_size=12), cut=st.booleans())
@pytest.mark.slow
def test_arbitrary_bytes_under_a_signature_give_a_table_or_a_message(name, place, damage, cut):
    if not Path(name).exists():
        WRITERS[name](name, X[:5], Y[:5])
    content = Path(name).read_bytes()
    start = 8 + int(place * (len(content) - 8))
    Path(f"bad-{name}").write_bytes(content[:start] + damage + (b"" if cut else content[start + len(damage) :]))
    with suppress(InputError):
        assert np.isfinite(load(f"bad-{name}", target=target_of(name))[0].y).all()
