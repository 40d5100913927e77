"""The checks of a user's table: what they mend, what they ask, and that an ordinary table passes."""

import locale
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import elmbench
from elmbench import ElmbenchWarning, InputError
from elmbench.config.datasets import DatasetConfig
from elmbench.consent import TABLE_CHECKS
from elmbench.data.catalogue.entries import catalogue
from elmbench.data.formats.settings import Reading
from elmbench.data.positive import positive_place
from elmbench.data.splits.validation import inner_folds
from elmbench.data.tables import checks
from elmbench.data.tables.checks import surveyed
from elmbench.data.tables.load import load_file
from elmbench.results.stored import read_run

N = 240
RNG = np.random.RandomState(5)
NOISE = pd.DataFrame(RNG.randn(N, 3).round(3), columns=["u", "v", "w"])
Y = (50 + 4 * NOISE.u + RNG.randn(N)).round(2)
SORTED = np.repeat(["a", "b", "c"], N // 3)
DAYS = pd.date_range("2021-03-01", periods=N)

pytestmark = pytest.mark.usefixtures("no_report")


@pytest.fixture(autouse=True)
def _same_draws_in_any_order():
    RNG.seed(1)


def load(table, **reading):
    """Through a CSV file, and with the task inferred."""
    Path("t.csv").write_text(table if isinstance(table, str) else table.to_csv(index=False), encoding="utf-8")
    return load_file("t", Path("t.csv"), Reading(**{"target": "y"} | reading), infer_task=True)[0]


def splits(fitted, table, **settings):
    fitted.clear()
    config = {"methods": ["dummy"], "infer_task": True}
    elmbench.run(config, data=table, target="y", force=True, out="run", **{"repeats": 3} | settings)
    return [fit.trial.split for fit in fitted]


def test_every_check_has_a_name_that_accept_takes():
    assert (*checks._OF_CELLS, *checks._OF_COLUMNS) == TABLE_CHECKS
    with pytest.raises(InputError, match="did you mean 'duplicates'"):
        elmbench.run("best", data=NOISE.assign(y=Y), target="y", accept="duplicate")


@pytest.mark.parametrize("settings", [{}, {"folds": 4}])
@pytest.mark.parametrize("kind", ["measurements", "codes", "with a counter"])
@pytest.mark.slow
def test_duplicates_stay_on_one_side_of_every_split_and_inner_fold(fitted, kind, settings):
    inputs = pd.DataFrame(RNG.randint(4, size=(N, 4))).add_prefix("c") if kind == "codes" else NOISE
    table = inputs.assign(y=np.where(np.arange(N) < 30, "rare", "usual"))
    table = pd.concat([table, *[table[:30]] * 5], ignore_index=True)
    copied = pd.util.hash_pandas_object(table, index=False).where(table.y == "rare")
    if kind == "with a counter":
        table["id"] = table.index
    for split in splits(fitted, table, **settings):
        inner = [(split.train[a], split.train[b]) for a, b in inner_folds(split.dataset, split.train, 0)]
        assert sorted([*split.train, *split.test]) == list(table.index)
        assert 0.1 < np.mean(table.y[split.test] == "rare") < 0.7
        for train, test in [(split.train, split.test), *inner]:
            assert not set(copied[train].dropna()) & set(copied[test].dropna())
    [split, *_] = splits(fitted, table, accept="duplicates", **settings)
    assert set(copied[split.train].dropna()) & set(copied[split.test].dropna())


def test_a_few_patterns_that_recur_by_nature_are_split_row_by_row():
    flags = pd.DataFrame(RNG.randint(2, size=(N, 3)), columns=["a", "b", "y"])
    assert not load(flags).originals.size


@pytest.mark.parametrize(
    ("name", "values"),
    [("SampleID", 7000 + 3 * np.arange(N)), ("Nr.", np.arange(N, 0, -1)), ("row_number", np.arange(N))],
)
def test_a_row_counter_is_no_input_even_after_a_shuffle(name, values):
    table = NOISE.assign(**{name: values}, y=SORTED).sample(frac=1, random_state=0)
    with pytest.warns(ElmbenchWarning, match=f"'{name}' only counts the rows, and is left out"):
        assert load(table).X.shape == (N, 3)
    assert load(table, accept="row-counter").X.shape == (N, 4)


def test_a_counter_is_found_despite_copied_rows_and_a_blank_but_a_number_is_none_by_its_name():
    table = NOISE.assign(id=np.r_[np.nan, 1:N], y=SORTED)
    assert load(pd.concat([table, *[table[:40]] * 4])).X.shape[1] == 3
    measured = {name: RNG.choice(90_000, N, replace=False) for name in ("Reynolds No.", "price_index", "Sample N")}
    assert load(NOISE.assign(**measured, y=Y)).X.shape[1] == 6


def test_a_counter_that_may_be_a_level_is_asked_about_only_if_it_matters():
    table = NOISE.assign(level=np.arange(N))
    assert load(table.assign(y=Y)).X.shape == (N, 3)
    with pytest.raises(InputError, match=r"'level' may only count the rows.*--accept row-counter"):
        load(table.assign(y=Y + table.level / 10))
    assert load(table.assign(y=Y + table.level / 10)[["level", "y"]]).X.shape == (N, 1)


@pytest.mark.parametrize(
    ("column", "settings"),
    [
        ({"when": DAYS[::-1]}, {"dates": "when"}),
        ({"when": np.tile(DAYS[: N // 4], 4)}, {"dates": "when", "folds": 3}),
        ({"when": np.repeat(DAYS[:12], N // 12)}, {"dates": "when", "repeats": 10}),
        ({"Year": np.arange(1780, 1780 + N)}, {}),
        ({"timestamp": 1.6e9 + np.arange(N) // 2}, {}),
        ({"time": np.arange(N) / 2}, {}),
    ],
)
@pytest.mark.slow
def test_rows_in_date_order_are_tested_on_later_rows(fitted, column, settings):
    table = NOISE.assign(**column, y=Y)
    [when] = map(np.asarray, column.values())
    with pytest.warns(ElmbenchWarning, match="tested on later rows"):
        found = splits(fitted, table, **settings)
    assert len(found) > 2
    assert all(when[it.train].max() < when[it.test].min() and it.dataset.X.shape[1] == 4 for it in found)
    assert read_run(Path("run")).manifest.datasets["data"].protocol == "rolling origins in time"
    [split, *_] = splits(fitted, table, accept="date-order", **settings)
    assert when[split.train].max() > when[split.test].min()


def test_years_and_months_order_the_rows_together_and_months_alone_do_not():
    table = NOISE[:60].assign(month=np.arange(60) % 12 + 1, y=Y)
    assert not load(table).times.size
    assert load(table.assign(year=2020 + np.arange(60) // 12)).times.tolist() == list(range(60))


def test_a_small_table_of_measurements_that_was_copied_often_has_duplicates():
    assert len(set(load(NOISE.assign(y=Y)[:30].sample(400, replace=True, random_state=0)).originals)) == 30


def test_dates_in_no_order_such_as_birthdays_are_split_at_random():
    assert not load(NOISE.assign(born=RNG.permutation(DAYS), y=Y), dates="born").times.size


def test_na_is_asked_about_in_a_target_where_it_may_be_a_class():
    for labels in (["NA", "EMEA", "APAC"], ["NA", "Europe", "Asia"], ["NA", "yes", "no", ""]):
        with pytest.raises(InputError, match=r"is NA in \d+ row.*`categorical: \[y\]`.*`missing_values: \[NA\]`"):
            load(NOISE.assign(y=np.resize(labels, N)))
    assert load(NOISE.assign(y=np.resize(["NA", "yes", "no"], N))).classes == ("no", "yes")
    as_r_writes = NOISE.assign(u=NOISE.u.mask(NOISE.u > 2), y=np.resize(["NA", "Adelie", "Gentoo"], N))
    assert load(as_r_writes.to_csv(index=False, na_rep="NA")).classes == ("Adelie", "Gentoo")


@pytest.mark.parametrize(
    ("labels", "is_kept"),
    [(["NA", "DE", "FR"], True), (["NA", "gravel", "paved", ""], True), (["NA", "male", "female"], False)],
)
def test_na_is_a_category_among_codes_or_beside_empty_cells(labels, is_kept):
    assert ("NA" in load(NOISE.assign(kind=np.resize(labels, N), y=Y)).schema.inputs[3].categories) == is_kept


def coded(codes):
    """Classes with these codes, whose rows lie around random centres."""
    places = RNG.randint(len(codes), size=N)
    inputs = RNG.randn(len(codes), 6)[places] + 0.3 * RNG.randn(N, 6)
    return pd.DataFrame(inputs).add_prefix("x").assign(y=np.asarray(codes)[places])


def test_whole_numbers_are_taken_for_what_they_look_like_or_asked_about():
    counts = RNG.binomial(9, 0.25 + 0.1 * np.tanh(NOISE.u))
    assert load(NOISE.assign(y=counts)).task == load(NOISE.assign(y=Y.round())).task == "regression"
    assert load(coded(range(8))).task == "classification"
    ratings = pd.qcut(Y, 5, labels=False) + 1
    for table in (coded(range(100, 1500, 100)), NOISE.assign(y=ratings)):
        with pytest.raises(InputError, match="--task regression or --task classification"):
            load(table)
        assert load(table, task="classification").task == "classification"
    with pytest.raises(InputError, match="--task"):
        elmbench.run({"methods": ["dummy"]}, data=coded(range(8)), target="y")


@pytest.mark.parametrize(("slip", "rows"), [(Y[7] * 10, [7]), (-500, [3, 90, 91])])
def test_a_wild_target_is_asked_about_by_its_lines(slip, rows):
    table = NOISE.assign(y=Y.mask(Y.index.isin(rows), slip))
    with pytest.raises(InputError, match=f"in line {rows[-1] + 2}, far from all others.*--accept wild-target"):
        load(table)
    assert load(table, accept="wild-target").y[rows[0]] == pytest.approx(slip)


@pytest.mark.parametrize("seed", range(10))
def test_a_long_tail_is_no_slip(seed):
    rng = np.random.RandomState(seed)
    for y in (rng.lognormal(0, 2, N), rng.pareto(1.2, N), rng.exponential(size=N) * (rng.rand(N) < 0.05)):
        assert len(load(NOISE.assign(y=y)).y) == N


def test_a_code_for_missing_values_is_asked_about():
    table = NOISE.assign(u=NOISE.u.mask(NOISE.v > 0.5, -99.9), price=RNG.randint(600, 1000, N).clip(0, 999), y=Y)
    with pytest.raises(InputError, match=r"values of 'u', and may stand.*`missing_values: \[-99.9\]`"):
        load(table)
    assert np.isnan(load(table, missing_values=-99.9).X).sum() == np.sum(NOISE.v > 0.5)


def test_repeated_measurements_of_one_patient_are_asked_about():
    patients = RNG.randint(40, size=N)
    table = NOISE.assign(PatientID=patients, y=Y)
    assert load(table).X.shape == (N, 4)
    table["y"] += 9 * RNG.randn(40)[patients]
    with pytest.raises(InputError, match=r"40 groups of one 'PatientID'.*--groups"):
        load(table)
    with pytest.raises(InputError, match="40 groups"):
        load(table, drop="PatientID")
    assert load(table.assign(day=DAYS), dates="day").times.size
    with pytest.raises(InputError, match="40 groups"):
        load(table.assign(day=DAYS, y=np.array(["ill", "well"])[patients % 3 // 2]), dates="day")
    assert load(table, groups="PatientID").groups.max() == 39


def test_an_input_that_gives_the_target_away_is_asked_about():
    with pytest.raises(InputError, match=r"'in_fahrenheit' gives the target 'y' away.*--accept leak"):
        load(NOISE.assign(in_fahrenheit=1.8 * Y + 32, y=Y))
    assert load(pd.DataFrame({"volts": np.sqrt(Y), "y": Y})).X.shape == (N, 1)


def test_a_header_that_may_lack_its_last_name_is_asked_about_but_not_rs():
    rows = [f"{name},{u},{y}" for name, u, y in zip(range(N), NOISE.u, Y, strict=True)]
    assert load("\n".join(["u,y", *rows])).y.tolist() == Y.tolist()
    for header, prefix in (("u,y", "9"), ("name,y", "specimen")):
        with pytest.raises(InputError, match="header has 2 names for 3 columns"):
            load("\n".join([header, *(prefix + row for row in rows)]))


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize(
    "comment", ["# restarted", "#1.5{0}2{0}3{0}4", "# units{0}a{0}b{0}c", '"# a, b"{0}{0}{0}', ' # 5" pipe', "########"]
)
def test_comment_lines_are_skipped_wherever_they_stand(separator, comment):
    header, *rows = NOISE.assign(y=Y).to_csv(index=False, sep=separator).splitlines()
    comment = comment.format(separator)
    dataset = load("\n".join([*[comment] * 300, header, comment, *rows[:220], comment, *rows[220:], comment]))
    np.testing.assert_array_equal(np.column_stack([dataset.X, dataset.y]), NOISE.assign(y=Y))
    assert dataset.places.tolist() == list(range(N))


@pytest.mark.parametrize("tags", [["#red", "#blue"], ["plain", "plain", "#tag"], ["a", "b\n# within the cell"]])
def test_a_row_that_begins_with_a_hash_is_kept(tags):
    dataset = load(pd.concat([pd.Series(np.resize(tags, N), name="tag"), NOISE.assign(y=Y)], axis=1))
    assert (len(dataset.y), len(dataset.schema.inputs[0].categories)) == (N, 2)


def test_a_row_is_put_aside_by_its_hash_only_if_its_label_is_known_without():
    rows = ["kind,x,y", *(f"{kind},{u},{y}" for kind, u, y in zip(SORTED, NOISE.u, Y, strict=True))]
    dataset = load("\n".join([*rows, "#a,1,50", "# b,2,50", "#2 pencil,unknown,50"]), missing_values="unknown")
    assert (len(dataset.y), set(dataset.schema.inputs[0].categories)) == (N + 1, {"a", "b", "c", "#2 pencil"})


@pytest.mark.parametrize(("encoding", "labels"), [("cp1251", ("да", "нет")), ("cp1250", ("Kraków", "Łódź"))])
def test_the_machines_legacy_encoding_is_read_and_stays_with_the_model(monkeypatch, encoding, labels):
    table = NOISE.assign(kind=np.resize(labels, N))
    table.assign(y=Y + 30 * (table.kind == labels[0])).to_csv("t.csv", index=False, encoding=encoding)
    with monkeypatch.context() as patch:
        patch.setattr(locale, "getencoding", lambda: encoding)
        model = elmbench.fit("t.csv", target="y", method="ridge")
    assert model.schema.inputs[3].categories == labels
    assert model.predict("t.csv") == pytest.approx(model.predict(table))


def test_a_file_that_cannot_be_decoded_is_asked_for_its_encoding():
    Path("t.csv").write_bytes(b"a,y\n\x81\x8d,1\n" * 5)
    with pytest.raises(InputError, match="`encoding`"):
        load_file("t", Path("t.csv"), Reading(target="y"))


@pytest.mark.parametrize(
    ("trained", "given"), [(["no", "yes"], [0, 1]), ([0, 1], ["FALSE", "TRUE"]), ([False, True], ["0.0", "1.0"])]
)
def test_a_flag_means_the_same_however_it_is_written(trained, given):
    table = NOISE.assign(flag=np.resize(trained, N))
    model = elmbench.fit(table.assign(y=Y + np.resize([0, 30], N)), target="y", method="ridge")
    table.assign(flag=np.resize(given, N)).to_csv("new.csv", index=False)
    assert model.predict("new.csv") == pytest.approx(model.predict(table))


@pytest.mark.parametrize(
    ("classes", "counts", "positive"),
    [
        (("-1.0", "1.0"), (1, 9), "1.0"),
        (("NO", "Yes"), (1, 9), "Yes"),
        (("fraud", "not fraud"), (9, 1), "fraud"),
        (("tested_negative", "tested_positive"), (1, 9), "tested_positive"),
        (("defect", "fine"), (1, 9), "defect"),
        (("1", "2"), (9, 1), "2"),
        (("a", "b"), (5, 5), "b"),
    ],
)
def test_the_positive_class_is_the_conventional_one_or_else_the_rarer(classes, counts, positive):
    assert classes[positive_place("t", classes, counts, None)] == positive


def test_python_warns_from_the_users_line_of_rows_that_are_left_out():
    with pytest.warns(ElmbenchWarning, match=f"40 of {N} rows have no target") as caught:
        elmbench.fit(NOISE.assign(y=Y.mask(Y.index < 40)), target="y", method="ridge")
    assert caught[0].filename == __file__


@pytest.mark.slow
def test_no_check_stops_one_of_the_smaller_public_tables(mirror):
    entries = [it for it in catalogue().values() if it.file and not (it.suite or it.series) and it.rows < 2500]
    assert len(entries) > 25
    for entry in entries:
        target = -1 if entry.table.target is None else entry.table.target
        settings = DatasetConfig(path="t", target=target, drop=entry.table.drop)
        survey = surveyed(Path(os.environ["ELMBENCH_MIRROR"], entry.file.path), settings, infer_task=True)
        assert (entry.name, survey.problems.messages, survey.task) == (entry.name, [], entry.task)
