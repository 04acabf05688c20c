"""Formulas in the part of LaTeX that both matplotlib and GitHub set. No user's text enters one."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from gdviz.text import Words, format_number

Idea = Literal["ink", "model", "error", "derivative"]
"""The name of a colour in the theme."""

_DIGITS = 5
_PLAIN = (
    (r"\{\\times\}10\^\{(-?\d+)\}", r"e\1"),
    (r"\\(?:mathrm|mathbf)\{([^{}]*)\}", r"\1"),
    (r"\{-\}", "-"),
    (r"\^\{([^{}]*)\}", r"^(\1)"),
    (r"\\!", ""),
    (r"_\{([^{}]*)\}", r"\1"),
    (r"(\\d?frac\{[^{}]*\})\{([^{}]* [+-] [^{}]*)\}", r"\1{(\2)}"),
    (r"\\sigma", "sigmoid"),
    (r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2"),
    (r"\\partial\\?,? ?", "d "),
    (r"\\times|\\cdot(?!s)", "*"),
    (r"\\cdots", "..."),
    (r"\\[, ]|\\quad", " "),
    (r" +", " "),
)


class Formula(NamedTuple):
    latex: str
    idea: Idea = "ink"
    is_tall: bool = False
    """Whether it holds a fraction or a sum, and so needs a higher line."""
    sample: int | None = None
    """The row of the data that it is about."""

    def typeset(self, words: Words) -> str:
        """The LaTeX that a reader gets, with their decimal mark."""
        mark = "." if words.decimal_mark == "." else f"{{{words.decimal_mark}}}"
        return re.sub(r"(?<=\d)\.(?=\d)", mark, self.latex)

    def plain(self, words: Words) -> str:
        text = self.latex.replace(r"\sum", words("term.sum-of"))
        for pattern, replacement in _PLAIN:
            text = re.sub(pattern, replacement, text)
        return re.sub(r"(?<=\d)\.(?=\d)", words.decimal_mark, text)


def word(text: str) -> str:
    return r"\mathrm{" + text.replace(" ", r"\ ").replace("-", "{-}") + "}"


def number(value: float) -> str:
    digits, _, power = format_number(value, _DIGITS).partition("e")
    return digits.replace("-", "{-}") + (rf"{{\times}}10^{{{power}}}" if power else "")


def operand(value: float) -> str:
    """In brackets if a sign or a power of ten could be misread."""
    has_power = bool(format_number(value, _DIGITS).partition("e")[2])
    return f"({number(value)})" if value < 0 or has_power else number(value)


def product(factors: Sequence[float]) -> str:
    return r" \times ".join([number(factors[0]), *map(operand, factors[1:])])


def derivative(of: str, by: str) -> str:
    return rf"\dfrac{{\partial\,{of}}}{{\partial\,{by}}}"
