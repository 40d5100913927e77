import numpy as np
import pytest

from elmbench.data.catalogue.entries import catalogue, groups, load_dataset
from elmbench.data.dataset import Dataset
from elmbench.data.digest import digest_arrays
from elmbench.data.formats.arff import parse_arff
from elmbench.data.splits.split import draw_split, share_of
from elmbench.errors import InputError

#: Inputs, training and test rows of the paper's Table 1, and the target's variance.
TABLE_1 = {
    "abalone": (8, 2784, 1393, 10.39),
    "ailerons": (5, 4752, 2377, 9.170e-8),
    "elevators": (6, 6344, 3173, 5.637e-6),
    "computer": (12, 5461, 2731, 338.6),
    "auto_price": (15, 106, 53, 3.433e7),
    "cpu": (6, 139, 70, 2.574e4),
    "servo": (4, 111, 56, 2.418),
    "breast_cancer": (32, 129, 65, 1186),
    "bank": (8, 2999, 1500, 0.02286),
    "stocks": (9, 633, 317, 42.72),
    "boston": (13, 337, 169, 84.42),
}
HEADER = "% note\n@RELATION r\n@attribute 'a b' real\n@attribute c {x, y}\n@ATTRIBUTE\td real\n@data\n"


@pytest.mark.parametrize("name", TABLE_1)
def test_sizes_equal_table_1(mirror, name):
    data = load_dataset(name)
    split = draw_split(data, 0, 0, 2 / 3)
    assert (data.X.shape[1], len(split.train), len(split.test)) == TABLE_1[name][:3]
    assert data.y.var() == pytest.approx(TABLE_1[name][3], rel=1e-3)


@pytest.mark.parametrize("name", [name for name, entry in catalogue().items() if not entry.suite])
@pytest.mark.slow
def test_the_catalogue_states_each_size_and_which_sets_have_holes(request, name):
    entry = catalogue()[name]
    if entry.file:
        request.getfixturevalue("mirror")
    X = load_dataset(name).X
    assert X.shape == (entry.rows, entry.inputs)
    assert np.isnan(X).any() == (name in groups()["incomplete"])


def test_nominal_values_are_encoded_by_value(mirror):
    assert load_dataset("servo").X[:2].tolist() == [[5, 5, 5, 4], [2, 4, 6, 5]]
    assert load_dataset("abalone").X[:5, 0].tolist() == [1, 1, 3, 1, 2]


@pytest.mark.parametrize(
    "row", ["1,x,3", "1 x 3", "1, x, 3,", "1\t'x'\t3 % remark", "1,x,3\r", "1,x,3%remark", "{0 1, 2 3}"]
)
def test_arff_dialects(row):
    arff = parse_arff(HEADER + row, "f")
    assert (arff.names, list(arff.rows())) == (["a b", "c", "d"], [["1", "x", "3"]])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,x,3,4", "line 7: 4 values"),
        ("1,x", "2 values"),
        ("{3 1}", "not an index"),
        ("1,x,3,{5}", "weight"),
        ("", "not an ARFF"),
    ],
)
def test_bad_arff(row, message):
    with pytest.raises(InputError, match=message):
        list(parse_arff(HEADER + row, "f").rows())


def test_shares_are_counted_with_fractions():
    assert (share_of(180, 0.35), share_of(9, 2 / 3), share_of(100, 0.29)) == (63, 6, 29)


def test_splits_are_frozen():
    data = Dataset("nine", "Nine", np.zeros((9, 1)), np.zeros(9))
    split = draw_split(data, 0, 0, 2 / 3)
    assert (split.train.tolist(), split.test.tolist()) == ([7, 2, 0, 1, 3, 5], [8, 6, 4])
    assert len({draw_split(data, seed, repeat, 2 / 3).digest for seed in (0, 1) for repeat in (0, 1)}) == 4


def test_digests_see_values_and_shapes_only():
    assert digest_arrays(np.array([0, 1])) == digest_arrays(np.array([-0.0, 1.0], dtype=">f4"))
    assert digest_arrays(np.zeros((2, 3))) != digest_arrays(np.zeros((3, 2)))
