"""From a key and its values to the words that a reader sees."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from numbers import Integral
from typing import Any

from gdviz.text.catalog import CATALOG
from gdviz.text.inline_maths import marked
from gdviz.text.numbers import format_number
from gdviz.text.plain import listed, one_line
from gdviz.text.spelling import Mention, as_flags, as_keywords
from gdviz.text.typeset import lowered, raised, typeset, typeset_column

_NAMED_POWERS = (6, 9, 12)


@dataclass(frozen=True)
class Phrase:
    """Words that are not yet written out. Two are compared by key and values, not by wording."""

    key: str
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Number:
    """One that is formatted by whoever shows it."""

    value: float
    digits: int = 4
    typeset_digits: int | None = None
    """Fewer, where nobody will copy it."""


@dataclass(frozen=True)
class Exponent:
    value: float


def phrase(key: str, /, **values: Any) -> Phrase:
    return Phrase(key, values)


def plural(key: str, count: int, /, **values: Any) -> Phrase:
    """The key's own words for one, and those of `key.plural` for any other count."""
    return phrase(key if count == 1 else f"{key}.plural", count=count, **values)


def with_commas(parts: Sequence[Phrase | str]) -> Phrase | str:
    return reduce(lambda a, b: phrase("list.comma", first=a, second=b), parts) if parts else ""


def assignments(values: Mapping[str, float]) -> Phrase | str:
    """Such as "slope = 1, intercept = 0"."""
    return with_commas(
        [
            phrase("equation.value", name=parameter_name(name), value=Number(value))
            for name, value in values.items()
        ]
    )


def parameter_name(key: str) -> Phrase | str:
    return phrase(f"parameter.{key}") if key in LINE_NAMES else one_line(key)


LINE_NAMES = {name: phrase(f"name.{name}") for name in ("slope", "intercept")}
"""The placeholders of a sentence that speaks of a line's parameters."""


@dataclass(frozen=True)
class Words:
    """For example, `words("outcome.converged", iterations="9 iterations")`.

    A value may be another `Phrase`, a list of sentences, a tuple of items, a count, a `Number`, an
    `Exponent`, or a `Mention` of options, which `spell` writes out.
    """

    spell: Callable[[Mention], str | Phrase]
    templates: Mapping[str, str]
    is_typeset: bool = False
    """Whether numbers are set as in a book, and not as they are typed."""
    notation: str = "words"
    decimal_mark: str = "."
    has_maths: bool = False
    """Whether the user's own text may hold `$...$`."""

    def __call__(self, key: str, /, **values: Any) -> str:
        return self.templates[key].format_map({name: self.of(v) for name, v in values.items()})

    def of(self, value: object) -> str:
        if isinstance(value, str):
            return str(value)
        if isinstance(value, Phrase):
            return self(value.key, **value.values)
        if isinstance(value, list):
            return " ".join(map(self.of, value))
        if isinstance(value, tuple):
            return self.listed([self.of(each) for each in value], most=12)
        if isinstance(value, Number):
            digits = value.typeset_digits if self.is_typeset else None
            return self.number(value.value, digits or value.digits)
        if isinstance(value, Integral):
            return self.whole(int(value))
        if isinstance(value, Exponent):
            if not self.is_typeset:
                return self.localised(f"^{value.value:g}")
            return "" if value.value == 1 else raised(value.value)
        return self.of(self.spell(value)) if isinstance(value, Mention) else str(value)

    def number(self, value: float, digits: int = 4) -> str:
        return (
            self.localised(typeset(value, digits)) if self.is_typeset else self.typed(value, digits)
        )

    def typed(self, value: float, digits: int = 4) -> str:
        """As on a keyboard, for text that may be copied."""
        return self.localised(format_number(value, digits))

    def whole(self, count: float) -> str:
        return self.localised(f"{count:,.0f}")

    def localised(self, number: str) -> str:
        """With the reader's marks in place of its point and its commas."""
        is_plain = self.decimal_mark == "." and "," not in number
        return number if is_plain else number.translate(self._marks)

    def localised_latex(self, latex: str) -> str:
        if self.decimal_mark == ".":
            return latex
        return re.sub(r"(?<=\d)\.(?=\d)", f"{{{self.decimal_mark}}}", latex)

    @cached_property
    def _marks(self) -> dict[int, str]:
        thousands = self("thousands" if self.decimal_mark == "." else "thousands.other")
        return {ord("."): self.decimal_mark, ord(","): thousands}

    def name(self, kind: str, name: str, /, **values: Any) -> str:
        """Of such a thing as an optimizer. One that was added from outside has only its own."""
        return self(key, **values) if (key := f"{kind}.{name}") in self.templates else name

    @property
    def has_symbols(self) -> bool:
        """Whether parameters go by letters."""
        return self.notation != "words"

    def weight(self, number: int) -> str:
        """The symbol for one of several."""
        return self("symbol.weight") + (lowered(number) if self.has_symbols else str(number))

    def own(self, text: str) -> str:
        """A title or a label that the user typed."""
        return marked(one_line(text)) if self.has_maths else one_line(text)

    def amount(self, value: float, digits: int = 4) -> str:
        """A number that stands alone, and so can be "47.6 billion"."""
        rounded = abs(float(f"{value:.{digits}g}"))
        for power in _NAMED_POWERS:
            if self.is_typeset and 10**power <= rounded < 10 ** (power + 3):
                return self(f"amount.{power}", number=self.number(value / 10**power, digits))
        return self.number(value, digits)

    def column(self, values: Sequence[float]) -> list[str]:
        """In one style."""
        return list(map(self.localised, typeset_column(values)))

    def sum(self, terms: Sequence[str]) -> str:
        """Of terms that each start with a number: 2 - 3, not 2 + -3."""
        rest = (f"{term[0]} {term[1:]}" if term[0] in "-−" else f"+ {term}" for term in terms[1:])
        return " ".join([terms[0], *rest])

    def plural(self, key: str, count: int, /, **values: Any) -> str:
        return self.of(plural(key, count, **values))

    def listed(self, items: Sequence[str], most: int = 6, joiner: str = "and") -> str:
        return listed(items, most, self(f"list.{joiner}"), self("list.more"))


def _as_prose(mention: Mention) -> Phrase:
    """Each option in plain words, for a reader who has no keyboard at hand."""
    parts = []
    for name, value in mention.options.items():
        if isinstance(value, dict):
            value = assignments(value)
        elif isinstance(value, int | float):
            value = Number(value, 6)
        keys = f"option.{name}.{value}", f"option.{name}", f"setting.{name}"
        parts.append(phrase(next(key for key in keys if key in CATALOG), value=value, **LINE_NAMES))
    # A rate for standardised features says nothing about a rate for the raw ones.
    scale = [parts.pop(0)] if len(parts) > 1 and next(iter(mention.options)) == "scale" else []
    rest = reduce(lambda first, second: phrase("option.both", first=first, second=second), parts)
    return phrase("option.after-scale", first=scale[0], second=rest) if scale else rest


PYTHON_WORDS = Words(as_keywords, CATALOG)
"""For text that is handed to a Python program."""
COMMAND_WORDS = Words(as_flags, CATALOG)
"""For the terminal, and for text files, which are the same bytes however they were made."""
PICTURE_WORDS = Words(_as_prose, CATALOG, is_typeset=True)
"""For whatever is drawn."""
