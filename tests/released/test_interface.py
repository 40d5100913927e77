"""The names, arguments, flags and config keys of a released version are all still there."""

import hashlib
import inspect
import json
from pathlib import Path

import pytest
import typer.main

import elmbench
from elmbench.cli import app
from elmbench.config.loader import load_config
from elmbench.config.schema import Config
from elmbench.data.catalogue import catalogue
from elmbench.methods.registry import METHODS

V1 = Path(__file__).parent / "v1"
RELEASED = json.loads((V1 / "interface.json").read_text())


def test_the_fixtures_are_frozen():
    files = sorted(path.relative_to(V1).as_posix() for path in V1.rglob("*") if path.is_file())
    content = b"".join(name.encode() + (V1 / name).read_bytes() for name in files if "__pycache__" not in name)
    assert hashlib.sha256(content).hexdigest()[:16] == "399368d81f341836"


def test_names():
    assert set(RELEASED["names"]) <= set(elmbench.__all__) <= set(dir(elmbench))
    assert issubclass(elmbench.InputError, ValueError)
    assert set(RELEASED["methods"]) <= set(METHODS)
    assert set(RELEASED["datasets"]) <= set(catalogue())
    assert [load_config(name)[0].name for name in RELEASED["configs"]] == RELEASED["configs"]


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_arguments_keep_their_places_and_defaults(name):
    parameters = list(inspect.signature(getattr(elmbench, name)).parameters.values())
    now = [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in parameters]
    released = RELEASED["signatures"][name]
    positional = [parameter for parameter in released if parameter[1] == "POSITIONAL_OR_KEYWORD"]
    assert now[: len(positional)] == positional
    assert [parameter for parameter in released if parameter not in now] == []
    assert all(parameter[2] is not None for parameter in now if parameter not in released)


@pytest.mark.parametrize("words", RELEASED["commands"])
def test_flags(words):
    command = typer.main.get_command(app)
    for word in words.split():
        command = command.commands[word]
    assert set(RELEASED["commands"][words]) <= {flag for parameter in command.params for flag in parameter.opts}


def test_config_keys():
    schema = Config.model_json_schema()
    sections = {"Config": schema, **schema["$defs"]}
    for section, keys in RELEASED["config"].items():
        assert set(keys) <= set(sections[section]["properties"]), section
