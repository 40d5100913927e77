from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from elmbench.config.loader import load_config
from elmbench.config.options import Options
from elmbench.config.yaml_loader import load_yaml
from elmbench.errors import InputError
from elmbench.experiment.runner import Runner

GOOD = "name: café\ndatasets: [sines]\nmethods:\n  - elm\n"


def test_scalars_follow_yaml_1_2(write):
    values, _ = load_yaml(Path(write("c.yaml", "[1e-3, 010, no, 10:30, '1', True, ~, -.5, 2020-01-01]")))
    assert values == [0.001, 10, "no", "10:30", "1", True, None, -0.5, "2020-01-01"]


def test_anchors_and_merges(write):
    values, _ = load_yaml(Path(write("c.yaml", "a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}")))
    assert values["b"] == {"x": 1, "y": 3}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_files_as_windows_saves_them(encoding):
    Path("c.yaml").write_bytes(GOOD.replace("\n", "\t\r\n").encode(encoding))
    assert load_config("c.yaml")[0].name == "café"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("sed: 1", "line 5: unknown key 'sed'; did you mean 'seed'"),
        ("name: again", "line 5: the key 'name' is given twice"),
        ("splits:\n  repeat: 3", "line 6: unknown key 'repeat'; did you mean 'repeats'"),
        ("splits: {repeats: 0}", "line 5: repeats should be greater than or equal to 1"),
        ("splits: {train_fraction: 1.5}", "line 5: train_fraction should be less than 1"),
        ("seed: yes", "line 5: seed should be a valid integer"),
        ("  - trop_elm", "line 5: unknown method 'trop_elm'; did you mean 'trop-elm'"),
        ("  - elm", "line 5: 'elm' is in methods twice"),
        (
            "  - method: op-elm\n    params:\n      neurons: 5",
            "line 7: op-elm: unknown parameter 'neurons'; did you mean 'n_neurons'",
        ),
        ("  - {name: a, method: elm, params: {n_neurons: [1, 2]}}", "line 5: a: n_neurons must be an integer"),
        ("  - {method: gp, overrides: [{dataset: sine, params: {}}]}", "line 5: .*did you mean 'sines'"),
        ("  - method: gp\n    overrides:\n      - params: {kernel: x}", "line 7: gp: unknown kernel"),
        ("\t- svm", "line 5: .*spaces, not tabs"),
        ("seed: !!python/object/apply:os.getpid []", "line 5: YAML tags"),
        ("seed: &a [*a]", "line 5: with aliases expanded"),
        ("seed: " + "[" * 5000, "nested at most"),
        ("a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(12)), "100,000 values"),
        ("#" * 300_000, "at most 256 KiB"),
    ],
    ids=lambda text: text[:25],
)
def test_faults_name_file_line_and_cause(write, more, message):
    with pytest.raises(InputError, match=f"^c.yaml.*{message}"):
        Runner(write("c.yaml", GOOD + more), Options())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("- a", "a config is a mapping"),
        ("methods: [elm]", "'datasets' is missing"),
        ("methods: [elm]\ndatasets: [abalon]", "line 2.*'abalone'"),
    ],
)
def test_incomplete_configs(write, text, message):
    with pytest.raises(InputError, match=message):
        load_config(write("c.yaml", text))


@given(
    st.binary(max_size=60)
    | st.text("ab:-[]{},&*!|>'\"\\U#%?\n 01", max_size=40).map(lambda text: (GOOD + text).encode())
)
def test_any_bytes_give_a_config_or_a_message(content):
    Path("c.yaml").write_bytes(content)
    with suppress(InputError):
        assert load_config("c.yaml")[0].methods


def test_shipped_configs_are_found_by_name():
    assert {load_config(name)[0].name for name in ("trop", "trop.yaml", "configs/trop.yaml")} == {"trop"}
    with pytest.raises(InputError, match="did you mean 'quick'"):
        load_config("quik")
