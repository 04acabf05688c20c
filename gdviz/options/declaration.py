"""How an option is declared: as a dataclass field with a default, a check and its help."""

import difflib
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Self

from gdviz.errors import GdvizError

PYTHON_ONLY = "Python"
"""The group of the options that the command does not offer."""


@dataclass(frozen=True)
class Kind:
    """What an option holds. `read` takes text or a Python value; a bad one is a ValueError."""

    expected: str
    metavar: str
    read: Callable[[Any], Any]
    repeats: bool = False
    choices: Collection[str] = ()
    """If there are any, they stand in for `expected`, and for an empty `metavar`."""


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
            kind = self.kind
            expected = "one of " + ", ".join(kind.choices) if kind.choices else kind.expected
            name = self.name if self.group == PYTHON_ONLY else flag(self.name)
            has_comma = isinstance(shown, str) and re.fullmatch(r"([^=]*=)?-?\d+,\d+", shown)
            hint = " Type a decimal with a point." if has_comma and not kind.choices else ""
            raise GdvizError(f"{name} takes {expected}, not {shown!r:.80}.{hint}") from None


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
    @cache
    def declared(cls) -> Mapping[str, Option]:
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


def refuse_unknown(
    names: Collection[str], known: Collection[str], what: str, remedy: str | None = None
) -> None:
    """The message names the nearest and then, unless there is a `remedy`, all that are known."""
    for name in names:
        if not isinstance(name, str) or name not in known:
            close = difflib.get_close_matches(str(name)[:80], list(known), n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            remedy = remedy or f"Choose from: {', '.join(known)}."
            raise GdvizError(f"There is no {what} {name!r:.80}.{hint} {remedy}")
