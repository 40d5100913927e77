"""Find a config, read it, and report its first fault with file and line."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from elmbench.config.datasets import DatasetConfig
from elmbench.config.fields import Named
from elmbench.config.methods import MethodConfig
from elmbench.config.schema import AnyProtocol, Config, Protocol
from elmbench.config.yaml_loader import Location, Source, load_yaml
from elmbench.data.catalogue.authors import authors_files
from elmbench.data.catalogue.entries import catalogue, groups
from elmbench.data.corruptions.kinds import CORRUPTIONS
from elmbench.data.formats.settings import LAYOUT_KEYS, Reading
from elmbench.errors import InputError, unknown
from elmbench.files import shipped

ConfigLike = str | os.PathLike[str] | Mapping[str, Any]
AnySection = TypeVar("AnySection", bound=BaseModel)


def find_config(name: str | os.PathLike[str]) -> Path:
    """The file of that path, or else the shipped config called `trop`, `trop.yaml` or `configs/trop.yaml`."""
    if os.path.exists(name) and not os.path.isdir(name):
        return Path(name)
    known = {path.stem: path for path in sorted(shipped("configs").glob("*.yaml"))}
    stem = Path(name).as_posix().removeprefix("configs/").removesuffix(".yaml")
    if stem not in known:
        raise InputError(f"there is no file {os.fspath(name)}, and " + unknown("shipped config", stem, known))
    return known[stem]


def load_config(config: ConfigLike) -> tuple[Config, Source]:
    """A config from a path, a shipped name or a mapping. Its methods are checked when they are resolved."""
    content, source = read_config(config)
    return validated(Config, content, source), source


def read_config(config: ConfigLike) -> tuple[dict[str, Any], Source]:
    if isinstance(config, Mapping):
        return {"name": "run", **config}, Source()
    if not isinstance(config, str | os.PathLike):
        raise InputError(f"a config is a path, a shipped config's name or a mapping, not a {type(config).__name__}")
    path = find_config(config)
    content, source = load_yaml(path)
    if not isinstance(content, dict):
        raise source.error((), "a config is a mapping with the keys `datasets` and `methods`")
    return {"name": path.stem, **content}, source


def parsed_as(kind: type[AnySection], content: Mapping[str, Any], source: Source) -> AnySection:
    """One section of a config. Its first fault is an `InputError`."""
    try:
        return kind.model_validate(dict(content))
    except ValidationError as error:
        raise _first_fault(error, source, kind) from error


def validated(kind: type[AnyProtocol], content: Mapping[str, Any], source: Source) -> AnyProtocol:
    """A `Config`, or just its `Protocol`, with each group of data sets replaced by its members."""
    ignored = Config.model_fields.keys() - kind.model_fields.keys()
    parsed = parsed_as(kind, {key: value for key, value in content.items() if key not in ignored}, source)
    _check_unique(parsed.datasets, "datasets", source)
    placed = _without_groups(parsed.datasets)
    for index, dataset in placed:
        if dataset.path is None and dataset.name not in catalogue():
            known = [*catalogue(), *groups()]
            raise source.error(("datasets", index, "name"), unknown("data set", dataset.name, known))
        if parsed.splits.source == "authors" and (dataset.path or dataset.task or dataset.name not in authors_files()):
            raise source.error(("datasets", index), f"the authors published no splits of {dataset.name}")
    parsed = parsed.model_copy(update={"datasets": [dataset for _, dataset in placed]})
    _check_noise(parsed, placed, source)
    if isinstance(parsed, Config):
        _check_unique(parsed.methods, "methods", source)
        rates = {entry.name: [mask.level for mask in parsed.masks(entry)] for entry in parsed.datasets}
        check_overrides(parsed.methods, rates, source)
    return parsed


def file_entry(settings: Mapping[str, Any]) -> DatasetConfig:
    """A file's settings as the command line gives them."""
    return parsed_as(DatasetConfig, settings, Source(str(settings.get("path") or settings.get("name"))))


def layout_settings(settings: Mapping[str, Any]) -> Reading:
    """How a file of new rows is laid out. Its columns' roles are the model's."""
    allowed = [*LAYOUT_KEYS, "skip_lines", "missing_values", "time_format"]
    if others := [key for key in settings if key not in allowed]:
        raise InputError(unknown("setting of new rows", others[0], allowed))
    return parsed_as(Reading, settings, Source("the file's settings"))


def _without_groups(entries: Sequence[DatasetConfig]) -> list[tuple[int, DatasetConfig]]:
    """Each data set once, with the index of its entry. A group's members get its settings, unless listed themselves."""
    singles = {
        entry.name: (index, entry) for index, entry in enumerate(entries) if entry.path or entry.name not in groups()
    }
    placed: dict[str, tuple[int, DatasetConfig]] = {}
    for index, entry in enumerate(entries):
        for name in [entry.name] if entry.name in singles else groups()[entry.name]:
            placed.setdefault(name, singles.get(name) or (index, entry.model_copy(update={"name": name})))
    return list(placed.values())


def _check_noise(config: Protocol, placed: Sequence[tuple[int, DatasetConfig]], source: Source) -> None:
    """A kind of noise passes over the data sets of the other task, but one that suits none is a slip."""
    inheriting = [entry for entry in config.datasets if not entry.noise]
    places: list[tuple[Location, Any, list[DatasetConfig]]] = [(("noise",), config.noise, inheriting)]
    for index in dict.fromkeys(index for index, _ in placed):
        members = [entry for place, entry in placed if place == index]
        places.append((("datasets", index, "noise"), members[0].noise, members))
    for location, noises, entries in places:
        tasks = {entry.resolved_task for entry in entries}
        for kind in (kind for noise in noises or () for kind in noise.kind):
            if tasks and (task := CORRUPTIONS[kind].task) not in (None, *tasks):
                fault = f"the noise {kind!r} is for {task}, and would meet no such data set"
                raise source.error(location, f"{fault}; the noise 'inputs' suits both tasks")


def check_overrides(methods: Sequence[MethodConfig], rates: Mapping[str, Sequence[float]], source: Source) -> None:
    """An override that applies nowhere is a slip. `rates` has each data set's shares of masked cells."""
    for index, method in enumerate(methods):
        for place, override in enumerate(method.overrides):
            location = ("methods", index, "overrides", place)
            if override.dataset is not None and override.dataset not in rates:
                raise source.error((*location, "dataset"), unknown("data set of this config", override.dataset, rates))
            known = {rate for name in rates if override.dataset in (None, name) for rate in rates[name]}
            if override.rate is not None and override.rate not in known:
                raise source.error(
                    (*location, "rate"), f"no fit has the rate {override.rate:g}; there are {sorted(known)}"
                )


def _check_unique(items: Sequence[Named], key: str, source: Source) -> None:
    """Names become those of files, and many disks ignore their case."""
    seen: dict[str, str] = {}
    for index, item in enumerate(items):
        if (other := seen.get(item.name.casefold())) is not None:
            twice = f"{item.name!r} is in {key} twice" + ("" if other == item.name else f", once as {other!r}")
            raise source.error((key, index), f"{twice}; each needs its own name, which differs by more than case")
        seen[item.name.casefold()] = item.name


def _first_fault(error: ValidationError, source: Source, root: type[BaseModel]) -> InputError:
    # A misspelt key also makes the right one go missing: report the cause.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    location: Location = fault["loc"]
    key = next((part for part in reversed(location) if isinstance(part, str)), "settings")
    if fault["type"] == "extra_forbidden":
        return source.error(location, unknown("key", key, _keys_at(root, location[:-1])))
    if fault["type"] == "missing":
        hint = (
            "; list them, name a file with --data and --target, or take a baseline's with --like"
            if key == "datasets"
            else ""
        )
        return source.error(location, f"the key {key!r} is missing{hint}")
    if fault["type"] == "value_error":
        return source.error(location, f"{key}: {fault['msg'].removeprefix('Value error, ')}")
    wanted = {"model_type": "should be a mapping of keys to values", "too_short": "should list at least one item"}
    message = wanted.get(fault["type"], fault["msg"].removeprefix("Input "))
    given = "nothing" if fault["input"] is None else f"{fault['input']!r:.60}"
    return source.error(location, f"{key} {message}, not {given}")


def _keys_at(root: type[BaseModel], location: Location) -> list[str]:
    """The keys that the schema allows in the mapping at `location`."""
    section: Any = root
    for part in location:
        if isinstance(part, str):
            section = section.model_fields[part].annotation
            while not (isinstance(section, type) and issubclass(section, BaseModel)):
                section = get_args(section)[0]
    return list(section.model_fields)
