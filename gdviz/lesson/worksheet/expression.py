"""Arithmetic that prints itself. What is printed and its value come from the same operators."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import reduce

from gdviz.lesson.latex import is_letter, variable
from gdviz.text import Words
from gdviz.text.plain import BEFORE_A_TERM
from gdviz.text.typeset import lowered, raised

_SUM, _PRODUCT, _WHOLE = range(3)
"""How tightly an expression holds together."""
_PLAIN_POWERS = range(-6, 10)
_KEYBOARD = str.maketrans({"×": "*", "−": "-", "²": "^2"})


@dataclass(frozen=True)
class Expression:
    latex: str
    text: str
    value: Fraction | None = None
    """Exact, or None if it holds a symbol."""
    binding: int = _WHOLE
    is_word: bool = False
    """Whether it is only a name, such as "residual", and so need not be set as mathematics."""

    def __add__(self, other: "Expression") -> "Expression":
        return self._joined(other, "+", "+", operator.add, _SUM)

    def __sub__(self, other: "Expression") -> "Expression":
        return self._joined(other, "-", "−", operator.sub, _SUM)

    def __mul__(self, other: "Expression") -> "Expression":
        return self._joined(other, r"\times", "×", operator.mul, _PRODUCT)

    def __truediv__(self, other: "Expression") -> "Expression":
        return self._joined(other, "/", "/", operator.truediv, _PRODUCT)

    def over(self, other: "Expression") -> "Expression":
        """A division that a general formula shows as a fraction."""
        if (quotient := self / other).value is None:
            return replace(quotient, latex=rf"\dfrac{{{self.latex}}}{{{other.latex}}}")
        return quotient

    def __neg__(self) -> "Expression":
        inner, value = self._operand(_PRODUCT), None if self.value is None else -self.value
        return Expression("{-}" + inner.latex, "−" + inner.text, value, inner.binding)

    def squared(self) -> "Expression":
        base, value = self._operand(_WHOLE), None if self.value is None else self.value**2
        return Expression(f"{base.latex}^2", f"{base.text}²", value)

    def summed(self) -> "Expression":
        """Over the samples."""
        term = self._operand(_WHOLE)
        if re.match(r"[^\W₀-₉²]{3}", term.text):  # A word, and not a few letters.
            return Expression(rf"\Sigma\,{term.latex}", f"Σ {term.text}")
        return Expression(rf"\Sigma {term.latex}", f"Σ{term.text}")

    @property
    def typed(self) -> str:
        """With the operators of a keyboard."""
        text = re.sub(
            "×10([⁻⁰¹²³⁴-⁹]+)", lambda m: "e" + unicodedata.normalize("NFKC", m[1]), self.text
        )
        return text.translate(_KEYBOARD)

    def _joined(
        self,
        other: "Expression",
        latex: str,
        text: str,
        work: Callable[[Fraction, Fraction], Fraction],
        binding: int,
    ) -> "Expression":
        left = self if self.binding >= binding else self._bracketed()
        right = other._operand(binding + 1)
        value = None if self.value is None or other.value is None else work(self.value, other.value)
        return Expression(
            f"{left.latex} {latex} {right.latex}",
            f"{left.text} {text} {right.text}",
            value,
            binding,
        )

    def _operand(self, binding: int) -> "Expression":
        is_clear = self.binding >= binding and not self.text.startswith("−")
        return self if is_clear else self._bracketed()

    def _bracketed(self) -> "Expression":
        return Expression(f"({self.latex})", f"({self.text})", self.value)


def symbol(name: str, subscript: int | None = None) -> Expression:
    if subscript is None:
        return Expression(variable(name), name, is_word=not is_letter(name))
    return Expression(f"{{{variable(name)}}}_{{{subscript}}}", name + lowered(subscript))


def whole(count: int) -> Expression:
    return Expression(str(count), str(count), Fraction(count))


def literal(number: Decimal, words: Words) -> Expression:
    """With every digit that it holds. A power of ten stands in for digits that it does not."""
    sign, digits, exponent = number.as_tuple()
    power = number.adjusted()
    is_plain = not number or (power in _PLAIN_POWERS and int(exponent) <= 0)
    shown = number if is_plain else Decimal((sign, digits, 1 - len(digits))).normalize()
    text, mark = f"{shown.copy_abs():f}", words.decimal_mark
    latex = text if mark == "." else text.replace(".", f"{{{mark}}}")
    size = Expression(latex, text.replace(".", mark), abs(Fraction(number)))
    if not is_plain:
        latex, text = rf"{latex}{{\times}}10^{{{power}}}", f"{size.text}×10{raised(power)}"
        size = Expression(latex, text, size.value, _PRODUCT)
    return -size if number < 0 else size


def total(terms: Iterable[Expression]) -> Expression:
    return reduce(operator.add, terms)


def derivative(of: Expression, by: Expression) -> Expression:
    latex = rf"\dfrac{{\partial\,{of.latex}}}{{\partial\,{by.latex}}}"
    return Expression(latex, f"∂{of.text}/∂{by.text}")


def equation(*sides: Expression) -> Expression:
    """A side that only repeats the last is left out."""
    kept = [each for n, each in enumerate(sides) if not n or each.text != sides[n - 1].text]
    latex, text = (" = ".join(getattr(each, form) for each in kept) for form in ("latex", "text"))
    return Expression(latex, text)


def exponential(power: Expression) -> Expression:
    value = None if power.value is None else Fraction(as_decimal(power.value).exp())
    return Expression(f"e^{{{power.latex}}}", f"e^({power.text})", value)


def logarithm(of: Expression) -> Expression:
    value = None if of.value is None else Fraction(as_decimal(of.value).ln())
    return Expression(rf"\ln({of.latex})", f"ln({of.text})", value)


def as_decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def latex_pieces(line: Expression, longest: int) -> list[str]:
    """A long sum in about equal parts, of about so many characters at most."""
    terms = [line.latex] if r"\dfrac" in line.latex else re.split(BEFORE_A_TERM, line.latex)
    size = -(-len(terms) // (len(line.text) // longest + 1))
    # After an empty group, a sign is spaced as an operator.
    parts = [" ".join(terms[n : n + size]) for n in range(0, len(terms), size)]
    return [parts[0], *("{} " + part for part in parts[1:])]
