"""An option in a sentence, as it is typed on the command line or in Python."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gdviz.options import flag
from gdviz.text.numbers import format_number

_EVERY_DIGIT = 15


@dataclass(frozen=True)
class Mention:
    """Options for a reader to type, by name. None stands for a value that is theirs to choose."""

    options: Mapping[str, Any]


def as_flags(mention: Mention) -> str:
    parts = []
    for name, value in mention.options.items():
        if isinstance(value, dict):
            parts += [f"{flag(name)} {key}={_digits(each)}" for key, each in value.items()]
        else:
            is_bare = value is None or value is True
            parts.append(flag(name) if is_bare else f"{flag(name)} {_digits(value)}")
    return " ".join(parts)


def as_keywords(mention: Mention) -> str:
    return ", ".join(f"{name}={_literal(value)}" for name, value in mention.options.items())


def _digits(value: Any) -> str:
    return format_number(value, _EVERY_DIGIT) if isinstance(value, float) else str(value)


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else _digits(value)
