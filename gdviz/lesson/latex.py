"""Formulas in the part of LaTeX that both matplotlib and GitHub set. No user's text enters one."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

from gdviz.text import Words, format_number
from gdviz.text.inline_maths import segments
from gdviz.text.latex import GREEK
from gdviz.text.typeset import lowered

Idea = Literal["ink", "model", "error", "derivative"]
"""The name of a colour in the theme."""

DIGITS = 5
_GREEK = {letter: f"{{{command}}}" for letter, command in GREEK.items()}
"""In braces, so that a letter may follow."""
_LOOKALIKES = str.maketrans("\\^~'", "∖ˆ∼’")
"""For the characters that no one escape keeps as text in every renderer."""
_PLAIN = (
    (r"\{\\times\}10\^\{(-?\d+)\}", r"e\1"),
    (r"\{-\}", "-"),
    (r"\\(?:mathrm|mathbf)\{((?:\\.|[^{}\\])*)\}", r"\1"),
    (r"\^\{([^{}]*)\}", r"^(\1)"),
    (r"\\!", ""),
    (r"_\{([^{}]*)\}", r"\1"),
    (r"(\\d?frac\{[^{}]*\})\{([^{}]* [+-] [^{}]*)\}", r"\1{(\2)}"),
    (r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2"),
    (r"\\partial\\?,? ?", "d "),
    (r"\\times|\\cdot(?!s)", "*"),
    (r"\\cdots", "..."),
    (r"\\[, ]|\\quad", " "),
    (r"\\([%$#_{}&])", r"\1"),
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
        return words.localised_latex(self.latex)

    def plain(self, words: Words) -> str:
        text = self.latex.replace(r"\sum", words("term.sum-of"))
        for letter, command in _GREEK.items():
            text = text.replace(command, letter)
        text = text.replace(r"\sigma", words("function.sigmoid"))
        if words.has_symbols:
            text = re.sub(r"_\{(\d+)\}", lambda found: lowered(int(found[1])), text)
        for pattern, replacement in _PLAIN:
            text = re.sub(pattern, replacement, text)
        return re.sub(r"(?<=\d)\.(?=\d)", words.decimal_mark, text)


def word(text: str) -> str:
    """Upright, with whatever TeX would take for a command made harmless."""
    return "".join(
        f"{{{part}}}" if is_maths else _upright(part) for part, is_maths in segments(text)
    )


def _upright(text: str) -> str:
    escaped = re.sub(r"[ %$#_{}&]", r"\\\g<0>", text.translate(_LOOKALIKES))
    return r"\mathrm{" + escaped.replace("-", "{-}") + "}"


def is_letter(text: str) -> bool:
    """Such as w or θ₁."""
    return bool(re.fullmatch("[a-zA-Zα-ωΑ-Ω][₀-₉]*", text))


def variable(text: str) -> str:
    """One letter is set as a variable. Anything longer is a word."""
    if not is_letter(text):
        return word(text)
    letter, subscript = _GREEK.get(text[0], text[0]), unicodedata.normalize("NFKC", text[1:])
    return letter + (f"_{{{subscript}}}" if subscript else "")


def number(value: float) -> str:
    digits, _, power = format_number(value, DIGITS).partition("e")
    return digits.replace("-", "{-}") + (rf"{{\times}}10^{{{power}}}" if power else "")


def operand(value: float) -> str:
    """In brackets if a sign or a power of ten could be misread."""
    has_power = bool(format_number(value, DIGITS).partition("e")[2])
    return f"({number(value)})" if value < 0 or has_power else number(value)


def product(factors: Sequence[float]) -> str:
    return r" \times ".join([number(factors[0]), *map(operand, factors[1:])])


def derivative(of: str, by: str) -> str:
    return rf"\dfrac{{\partial\,{of}}}{{\partial\,{by}}}"
