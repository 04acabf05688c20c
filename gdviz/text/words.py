"""From a key and its values to the words that a reader sees."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gdviz.text.catalog import CATALOG
from gdviz.text.plain import listed
from gdviz.text.spelling import Mention, as_flags, as_keywords


@dataclass(frozen=True)
class Phrase:
    """Words that are not yet written out. Two are compared by key and values, not by wording."""

    key: str
    values: Mapping[str, Any] = field(default_factory=dict)


def phrase(key: str, /, **values: Any) -> Phrase:
    return Phrase(key, values)


def plural(key: str, count: int, /, **values: Any) -> Phrase:
    """The key's own words for one, and those of `key.plural` for any other count."""
    return phrase(key if count == 1 else f"{key}.plural", count=f"{count:,}", **values)


@dataclass(frozen=True)
class Words:
    """For example, `words("outcome.converged", iterations="9 iterations")`.

    A value may be another `Phrase`, a list of them, or a `Mention` of options, which `spell`
    writes out.
    """

    spell: Callable[[Mention], str]
    templates: Mapping[str, str]

    def __call__(self, key: str, /, **values: Any) -> str:
        return self.templates[key].format_map({name: self.of(v) for name, v in values.items()})

    def of(self, value: object) -> str:
        if isinstance(value, Phrase):
            return self(value.key, **value.values)
        if isinstance(value, list):
            return " ".join(map(self.of, value))
        return self.spell(value) if isinstance(value, Mention) else str(value)

    def plural(self, key: str, count: int, /, **values: Any) -> str:
        return self.of(plural(key, count, **values))

    def listed(self, items: Sequence[str], most: int = 6, joiner: str = "and") -> str:
        return listed(items, most, self(f"list.{joiner}"), self("list.more"))


PYTHON_WORDS = Words(as_keywords, CATALOG)
"""For text that is handed to a Python program."""
COMMAND_WORDS = Words(as_flags, CATALOG)
"""For the terminal, and for files, which are the same bytes however they were made."""
