"""The names, arguments, flags and config keys of a released version are all still there."""

import hashlib
import inspect
import json
from pathlib import Path

import pytest
import typer.main

import elmbench
from elmbench.cli import app
from elmbench.config.loader import read_config
from elmbench.config.schema import Config
from elmbench.data.catalogue.entries import catalogue
from elmbench.methods.registry import METHODS

HERE = Path(__file__).parent
DIGESTS = {"v1": "399368d81f341836", "v2": "f74c6ed6fcfb2204", "v3": "0200f8e0e3266d03"}
RELEASES = {version: json.loads((HERE / version / "interface.json").read_text()) for version in DIGESTS}

#: Defaults that were changed on purpose: the argument, its released default, and the setting in the changelog.
INTENDED = {
    ("clip", "False"): "`clip=False`",
    ("alpha", "0.0"): "`alpha=0`",
    ("decide", "'probability'"): '`decide="probability"`',
    ("normalize", "'before'"): '`normalize="before"`',
    ("tune_layers", "1"): "`tune_layers=1`",
    ("max_neurons", "None"): "`max_neurons=None`",
}
#: Arguments that were removed on purpose: the starts of their classes' names, and the words in the changelog.
REMOVED = {
    "standardize": (("AdaptiveELM", "TunedBoosting"), "pass `standardize`"),
    "groups": (("PenalizedELM",), "`neuron_groups`"),
}


def each(section):
    return [(version, name) for version, released in RELEASES.items() for name in released[section]]


@pytest.mark.parametrize("version", RELEASES)
def test_the_fixtures_are_frozen(version):
    folder = HERE / version
    files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    content = b"".join(name.encode() + (folder / name).read_bytes() for name in files if "__pycache__" not in name)
    assert hashlib.sha256(content).hexdigest()[:16] == DIGESTS[version]


@pytest.mark.parametrize("version", RELEASES)
def test_names(version):
    released = RELEASES[version]
    assert set(released["names"]) <= set(elmbench.__all__) <= set(dir(elmbench))
    assert issubclass(elmbench.InputError, ValueError)
    assert set(released["methods"]) <= set(METHODS)
    assert set(released["datasets"]) <= set(catalogue())
    assert [read_config(name)[0]["name"] for name in released["configs"]] == released["configs"]


@pytest.mark.parametrize(("version", "name"), [it for it in each("signatures") if it[1] != "SeriesModel"])
def test_arguments_keep_their_places_and_defaults(version, name):
    """Only `fit` and `load_model` construct a `SeriesModel`."""
    parameters = list(inspect.signature(getattr(elmbench, name)).parameters.values())
    now = [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in parameters]
    removed = [argument for argument, (starts, _) in REMOVED.items() if name.startswith(starts)]
    released = [parameter for parameter in RELEASES[version]["signatures"][name] if parameter[0] not in removed]
    positional = [parameter for parameter in released if parameter[1] == "POSITIONAL_OR_KEYWORD"]
    assert now[: len(positional)] == positional
    assert {(name, kind) for name, kind, _ in released} <= {(name, kind) for name, kind, _ in now}
    assert {(name, default) for name, kind, default in released if [name, kind, default] not in now} <= set(INTENDED)
    assert all(parameter[2] is not None for parameter in now if parameter not in released)


@pytest.mark.parametrize("setting", [*INTENDED.values(), *(words for _, words in REMOVED.values())])
def test_the_changelog_says_how_to_restore_each_changed_default(setting):
    assert setting in (HERE.parents[1] / "CHANGELOG.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("version", "words"), each("commands"))
def test_flags(version, words):
    command = typer.main.get_command(app)
    for word in words.split():
        command = command.commands[word]
    assert set(RELEASES[version]["commands"][words]) <= {
        flag for parameter in command.params for flag in parameter.opts
    }


@pytest.mark.parametrize("version", RELEASES)
def test_config_keys(version):
    schema = Config.model_json_schema()
    sections = {"Config": schema, **schema["$defs"]}
    for section, keys in RELEASES[version]["config"].items():
        assert set(keys) <= set(sections[section]["properties"]), section
