"""The rules by which a worksheet may round."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from gdviz.lesson.worksheet.expression import as_decimal

CALCULATOR_DIGITS = 10
_SIGNIFICANT = range(5, CALCULATOR_DIGITS + 1)


class Rounding(NamedTuple):
    kind: Literal["places", "significant", "significant-or-whole"]
    """The last keeps every digit before the point, too."""
    digits: int

    def __call__(self, value: Fraction) -> Decimal:
        """Raises OverflowError for a result that is longer than a calculator would show."""
        exact = as_decimal(value)
        last = -self.digits if self.kind == "places" else exact.adjusted() + 1 - self.digits
        if self.kind == "significant-or-whole":
            last = min(last, 0)
        rounded = exact.quantize(Decimal(1).scaleb(last), ROUND_HALF_UP)
        if last > 0:
            return rounded  # It keeps its exponent, so that no zeros stand in for lost digits.
        if length(tidy(rounded)) > CALCULATOR_DIGITS:
            raise OverflowError(rounded)
        return tidy(rounded)


RULES = (
    *(Rounding("places", digits) for digits in (4, 3, 2, 5, 6)),
    *(Rounding("significant-or-whole", digits) for digits in _SIGNIFICANT),
    *(Rounding("significant", digits) for digits in _SIGNIFICANT),
)
"""In order of preference. With decimal places, columns line up and every sum is exact."""


def tidy(number: Decimal) -> Decimal:
    """With no zeros at the end of its decimals, and no sign on 0."""
    return Decimal(f"{number.normalize():f}") if number else Decimal(0)


def length(number: Decimal) -> int:
    return len(number.as_tuple().digits)
