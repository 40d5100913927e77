"""Every column's role and every problem, at once; and dates as inputs."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.data.formats.settings import Reading
from elmbench.data.tables.load import load_file
from elmbench.errors import InputError

TIMES = pd.date_range("2023-12-25 08:30", periods=30, freq="25h")


def test_show_lists_all_problems_and_their_remedies_work(cli):
    rows = [f"R{i},2024-01-{1 + i % 28:02d},{i * 3 % 7},{'ab'[i % 2]},{i}.5" for i in range(30)]
    rows[4], rows[9] = "R4,2024-01-05,n.d.,a,4.5", "R9,2024-01-10,broken,b,9.5"
    Path("t.csv").write_text("\n".join(["id,day,size,kind,y", *rows, "Total,,90,,450"]))
    result = cli("datasets", "show", "t.csv", "--target", "y", "--drop", "knid")
    assert (result.returncode, result.stderr.count("error:")) == (2, 1)
    for advice in ("did you mean 'kind'", "skip_lines: [32]", "identifier", "--dates", "['n.d.', 'broken']"):
        assert advice in result.stderr
    mended = ["--drop", "id", "--dates", "day", "--read", "skip_lines=32"]
    mended += ["--read", "missing_values=n.d.", "--read", "missing_values=broken"]
    result = cli("datasets", "show", "t.csv", "--target", "y", *mended)
    shown = " ".join(result.stdout.split())
    assert result.returncode == 0
    for role in ("id left out", "day date 2024-01-01 to 2024-01-28", "size number 0 to 6; 2 missing", "kind one-hot"):
        assert role in shown


def test_all_rows_of_another_length_are_named():
    Path("t.csv").write_text("a,b,y\n" + "1,2,3\n" * 5 + "1,2\n" + "1,2,3\n" * 5 + "1,2,3,4\n1,2,3\n")
    with pytest.raises(InputError, match=r"skip_lines: \[7, 13\]"):
        load_file("t", Path("t.csv"), Reading(target="y"))


def dates_of(cells, **reading):
    pd.DataFrame({"when": cells, "y": range(len(cells))}).to_csv("t.csv", index=False)
    days = load_file("t", Path("t.csv"), Reading(target="y", dates="when", **reading))[0].X[:, 0]
    return pd.to_datetime(days, unit="D").round("s")


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d %H:%M",
        "%Y-%m-%dT%H:%M:%S+02:00",
        "%a %d/%m/%Y %H:%M",
        "%m/%d/%Y %I:%M %p",
        "%d. %m. %Y %H:%M",
        "%H:%M %d %b %Y",
    ],
)
def test_dates_in_any_usual_form_are_the_clocks_time(form):
    assert dates_of(TIMES.strftime(form)).tolist() == TIMES.tolist()


@pytest.mark.parametrize("form", ["%d%m%Y", "%d.%m.%y", "%y-%m-%d"])
def test_a_doubtful_form_needs_its_time_format(form):
    with pytest.raises(InputError, match="time_format"):
        dates_of(TIMES.strftime(form))
    assert dates_of(TIMES.strftime(form), time_format=form).tolist() == TIMES.normalize().tolist()


def test_a_date_may_be_missing_or_only_a_time_of_day():
    assert dates_of(["2024-03-01", "", "NA", "20240302"]).isna().tolist() == [False, True, True, False]
    np.testing.assert_array_equal(dates_of(["08:15", "9:00 PM", "23:59:30"]).hour, [8, 21, 23])
