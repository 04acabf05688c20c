"""Options, each declared once as a dataclass field.

The command line, the Python API, the manifest and the trace file all read these declarations, so
they share names, defaults, checks and help.
"""

import difflib
import math
import numbers
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from gdviz.errors import GdvizError


@dataclass(frozen=True)
class Kind:
    """What an option holds. `read` takes text or a Python value; a bad one is a ValueError."""

    expected: str
    metavar: str
    read: Callable[[Any], Any]
    repeats: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    kind: Kind
    group: str
    help: str

    def read(self, value: Any) -> Any:
        if value is None:
            return self.default
        try:
            return self.kind.read(value)
        except GdvizError:
            raise
        except (ValueError, TypeError, OverflowError):
            shown = value[0] if isinstance(value, tuple) and len(value) == 1 else value
            raise GdvizError(
                f"{flag(self.name)} takes {self.kind.expected}, not {shown!r:.80}."
            ) from None


def option(default: Any, kind: Kind, group: str, help: str) -> Any:
    """Declare a field of an `Options` dataclass. `group` is its heading in `--help`."""
    return field(default=default, metadata={"kind": kind, "group": group, "help": help})


@dataclass(frozen=True)
class Options:
    """A set of options that checks its values on construction."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.read(getattr(self, name)))

    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {each.name: Option(each.name, each.default, **each.metadata) for each in fields(cls)}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """From a mapping in which every key must be an option of this set."""
        refuse_unknown(given, cls.declared(), "option")
        return cls(**given)

    @classmethod
    def pick(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """The entries of `given` that belong to this set and are not None."""
        return {name: given[name] for name in cls.declared() if given.get(name) is not None}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def refuse_unknown(names: Collection[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(str(name), list(known), n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise GdvizError(f"There is no {what} {name!r}.{hint} Choose from: {', '.join(known)}.")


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
        exact = isinstance(value, numbers.Integral) and not isinstance(value, bool)
        result = value if exact else finite(value)
        if result != int(result) or result < least or (most is not None and result > most):
            raise ValueError(value)
        return int(result)

    upper = "" if most is None else f" up to the limit of {most:,}"
    return Kind(f"a whole number from {least}{upper}", "N", read)


def choice(*choices: str) -> Kind:
    def read(value: Any) -> str:
        return choices[choices.index(str(value).strip().lower())]

    return Kind("one of " + ", ".join(choices), "|".join(choices), read, choices=choices)


def text(metavar: str) -> Kind:
    def read(value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise ValueError(value)
        return str(value)

    return Kind("text", metavar, read)


def _read_switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(value)
    return value


SWITCH = Kind("true or false", "", _read_switch)
