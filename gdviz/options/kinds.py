"""The kinds of value that options take."""

import math
import numbers
from collections.abc import Callable, Collection
from typing import Any

from gdviz.options.declaration import Kind


def is_integer(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def finite(value: Any) -> float:
    if isinstance(value, bool) or not math.isfinite(number := float(value)):
        raise ValueError(value)
    return number


def number(expected: str, metavar: str, accepts: Callable[[float], bool]) -> Kind:
    def read(value: Any) -> float:
        if not accepts(result := finite(value)):
            raise ValueError(value)
        return result

    return Kind(expected, metavar, read)


def positive(metavar: str) -> Kind:
    return number("a number above 0", metavar, lambda value: value > 0)


def whole(least: int, most: int | None = None) -> Kind:
    def read(value: Any) -> int:
        result = value if is_integer(value) else finite(value)
        if result != int(result) or result < least or (most is not None and result > most):
            raise ValueError(value)
        return int(result)

    upper = "" if most is None else f" up to the limit of {most:,}"
    return Kind(f"a whole number from {least}{upper}", "N", read)


def choice(choices: Collection[str]) -> Kind:
    """One of the names that the collection holds when a value is read, so more can be added."""

    def read(value: Any) -> str:
        if (name := str(value).strip().lower()) not in choices:
            raise ValueError(value)
        return name

    return Kind("", "", read, choices=choices)


def text(metavar: str) -> Kind:
    def read(value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise ValueError(value)
        return str(value)

    return Kind("text", metavar, read)


def _read_switch(value: Any) -> bool:
    if isinstance(value, str):  # As in --vary no-shuffle=true,false.
        value = {"true": True, "false": False}.get(value.strip().lower())
    if not isinstance(value, bool):
        raise ValueError(value)
    return value


def _read_callable(value: Any) -> Any:
    if not callable(value):
        raise ValueError(value)
    return value


CALLABLE = Kind("a Python function", "", _read_callable)
SWITCH = Kind("true or false", "", _read_switch)
TOLERANCE = number("a number from 0", "T", lambda value: value >= 0)
