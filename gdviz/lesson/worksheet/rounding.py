"""The rules by which a worksheet may round."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import NamedTuple

from gdviz.lesson.worksheet.expression import as_decimal

CALCULATOR_DIGITS = 10


class Rounding(NamedTuple):
    digits: int
    is_significant: bool = False
    """If not, the digits are decimal places."""

    def __call__(self, value: Fraction) -> Decimal:
        """Raises OverflowError for a result that is longer than a calculator would show."""
        exact = as_decimal(value)
        last = exact.adjusted() + 1 - self.digits if self.is_significant else -self.digits
        rounded = exact.quantize(Decimal(1).scaleb(last), ROUND_HALF_UP)
        # Zeros that stand for lost digits keep their exponent, and are not written out.
        if last > 0 and rounded != exact:
            return rounded
        if not self.is_significant and length(tidy(rounded)) >= CALCULATOR_DIGITS:
            raise OverflowError(rounded)
        return tidy(rounded)


RULES = (
    *map(Rounding, (4, 3, 2, 5, 6)),
    *(Rounding(digits, is_significant=True) for digits in range(5, CALCULATOR_DIGITS + 1)),
)
"""In order of preference. With decimal places, columns line up and every sum is exact."""


def tidy(number: Decimal) -> Decimal:
    """With no zeros at the end of its decimals, and no sign on 0."""
    return Decimal(f"{number.normalize():f}") if number else Decimal(0)


def length(number: Decimal) -> int:
    return len(number.as_tuple().digits)
