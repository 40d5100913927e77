"""The reference's tables of commands, config keys, metrics and methods, from the code that defines them."""

import inspect
import json
import re
from fractions import Fraction
from pkgutil import resolve_name
from typing import get_args

from pydantic import BaseModel
from sklearn.utils import get_tags
from sphinx.pycode import ModuleAnalyzer
from typer.main import get_command

from elmbench.cli import app
from elmbench.config.datasets import DatasetConfig
from elmbench.config.methods import MethodConfig
from elmbench.config.schema import Config
from elmbench.data.task import CLASSIFICATION, REGRESSION
from elmbench.methods.registry import METHODS
from elmbench.methods.spaces import SPACES
from elmbench.results.metrics import METRICS


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def _one_line(text):
    return " ".join(text.split())


def commands(group=None, words=()):
    sections = []
    for name, command in (group or get_command(app)).commands.items():
        if hasattr(command, "commands"):
            sections.append(commands(command, (*words, name)))
            continue
        arguments = [it for it in command.params if it.param_type_name == "argument"]
        usage = ["elmbench", *words, name, *(_argument(it) for it in arguments)]
        rows = [[f"`{it.name.upper() if it in arguments else _flag(it)}`", _help(it)] for it in command.params]
        table = f"\n{_table(['Argument', 'Meaning'], rows)}" if rows else ""
        sections.append(f"## {' '.join([*words, name])}\n\n`{' '.join(usage)}`. {_one_line(command.help)}\n{table}")
    return "\n".join(sections)


def _argument(argument):
    return argument.name.upper() if argument.required else f"[{argument.name.upper()}]"


def _flag(option):
    return option.opts[0] if option.is_flag else f"{option.opts[0]} {option.metavar}"


def _help(parameter):
    """Flags are set as code, lest their two hyphens become a dash."""
    text = re.sub(r"(?<![`\w-])(--[a-z-]+)", r"`\1`", parameter.help)
    text = re.sub(r" \[default: (.*)\]", r". Default: \1", text)
    if parameter.required and parameter.param_type_name == "option":
        return f"{text} Required."
    return f"{text} Default: `{parameter.default}`." if parameter.default else text


def _comment(section, key):
    """The `#:` comment above the key, in the class that defines it."""
    owner = next(it for it in section.__mro__ if key in inspect.get_annotations(it))
    return _one_line(" ".join(ModuleAnalyzer.for_module(owner.__module__).find_attr_docs()[owner.__name__, key]))


def _section_in(annotation):
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def _default(field):
    if field.is_required() or field.default in (None, [], {}) or isinstance(field.default, BaseModel):
        return ""
    if isinstance(field.default, float):
        return str(Fraction(field.default).limit_denominator(100))
    return f"`{_as_yaml(field.default)}`"


def _as_yaml(value):
    return json.dumps(value).replace('"', "")


def _keys(section, opened=(), prefix=""):
    """`name` first. The keys in `opened` hold mappings, whose own keys follow them."""
    for key in sorted(section.model_fields, key=lambda key: key != "name"):
        field = section.model_fields[key]
        yield f"`{prefix}{key}`", _default(field), _comment(section, key)
        if key in opened:
            yield from _keys(_section_in(field.annotation), prefix=f"{key}.")


def keys(section, *opened):
    return _table(["Key", "Default", "Meaning"], _keys(section, opened))


def metrics():
    def row(metric):
        function = getattr(metric.compute, "args", [metric.compute])[0]
        best = f"{metric.ideal:g}" if not metric.ranks else "highest" if metric.higher_is_better else "lowest"
        compared = "" if not metric.ranks else "difference" if metric.by_difference else "ratio"
        return f"`{metric.name}`", best, compared, _one_line(function.__doc__)

    header = ["Metric", "Best", "Compared by", "Definition"]
    return "\n".join(
        f"## {title}\n\n{_table(header, [row(it) for it in METRICS.values() if it.task == task])}"
        for task, title in {REGRESSION: "Regression and forecasts", CLASSIFICATION: "Classification"}.items()
    )


def methods():
    def row(name, method):
        takes = {"numbers": method.does(REGRESSION), "classes": method.does(CLASSIFICATION)}
        if not method.forecaster:
            tags = get_tags(resolve_name(method.estimator)())
            takes |= {"missing values": tags.input_tags.allow_nan, "several targets": tags.target_tags.multi_output}
        public = re.fullmatch(r"elmbench:(\w+?)(?:Regressor|Classifier)", method.estimator)
        about = method.about + (f"; needs the extra `{method.extra}`" if method.extra else "")
        return f"`{name}`", f"`{public[1]}…`" if public else "", about, ", ".join(it for it in takes if takes[it])

    return _table(["Method", "Class", "What it is", "Takes"], [row(*it) for it in METHODS.items()])


def spaces():
    rows = [[f"`{name}`", f"`{_as_yaml(space)}`"] for name, space in SPACES.items()]
    return _table(["Method", "What `tune: true` searches"], rows)


REFERENCE = {
    "commands": commands,
    "top-keys": lambda: keys(Config, "splits", "missing", "noise", "tuning"),
    "dataset-keys": lambda: keys(DatasetConfig, "stream"),
    "method-keys": lambda: keys(MethodConfig),
    "metrics": metrics,
    "methods": methods,
    "spaces": spaces,
}
