"""What flags such as `--datasets` and `--methods` select."""

from collections.abc import Mapping, Sequence

from elmbench.errors import InputError, listed, unknown

_MOST_LISTED = 150


def choose(
    kind: str,
    chosen: str | Sequence[str] | None,
    known: list[str],
    grouped: Mapping[str, list[str]],
    stored: object = None,
) -> list[str]:
    """The name of a group stands for those of its members that are `known`.

    Those are a config's, or else of the run that is `stored` under this name. As no file lists them, a refusal does.
    """
    if chosen is None:
        return known
    if isinstance(chosen, str):
        chosen = [chosen] if chosen in known else [name.strip() for name in chosen.split(",") if name.strip()]
    names = []
    for name in chosen or [""]:
        members = [name] if name in known else [member for member in grouped.get(name, ()) if member in known]
        if not members:
            message = unknown(kind, name, known)
            if stored and message.endswith("?"):
                message += f" It has {listed(known, _MOST_LISTED)}"
            raise InputError(f"in {stored or 'this config'}, {message}")
        names += members
    return names
