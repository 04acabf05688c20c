"""From options back to the text that gives them."""

from collections.abc import Mapping
from typing import Any

from gdviz.options.declaration import Options, flag

Typed = str | list[str] | bool
"""A value, those of an option that repeats, or whether a switch is on."""


def changed(options: Options, base: Options) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if value != getattr(base, name)}


def as_typed(options: Mapping[str, Any]) -> dict[str, Typed]:
    return {name: _typed(name, value) for name, value in options.items()}


def as_arguments(options: Mapping[str, Typed]) -> list[str]:
    """For a command, not yet quoted."""
    arguments = []
    for name, value in options.items():
        if isinstance(value, bool):
            arguments += [flag(name)] if value else []
        else:
            values = [value] if isinstance(value, str) else value
            arguments += [word for each in values for word in (flag(name), each)]
    return arguments


def digits(value: Any) -> str:
    """A float in the fewest that give it back."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _typed(name: str, value: Any) -> Typed:
    if isinstance(value, bool):
        return value
    if isinstance(value, Mapping):
        return [f"{key}={digits(each)}" for key, each in value.items()]
    if name == "panels":
        return ",".join(f"{e.name}:{','.join(e.parameters)}".removesuffix(":") for e in value)
    if name in ("size", "view"):
        return ("x" if name == "size" else ",").join(map(digits, value))
    return [*map(digits, value)] if isinstance(value, tuple) else digits(value)
