"""Numbers as a book sets them: true minus signs, grouped thousands and raised powers of ten."""

import math
from collections.abc import Sequence
from functools import lru_cache

_RAISED = str.maketrans("0123456789-+.e", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺·ᵉ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PLAIN_POWERS = range(-4, 7)
"""Beyond these, a number is mostly zeros."""


def raised(exponent: float) -> str:
    return f"{exponent:g}".translate(_RAISED)


def lowered(number: int) -> str:
    return str(number).translate(_LOWERED)


@lru_cache(maxsize=256)
def typeset(value: float, digits: int = 4, *, scientific: bool = False) -> str:
    """Every significant digit is kept, unless the number is exact with fewer."""
    if not value or not math.isfinite(value):
        return "0" if not value else f"{value}".replace("inf", "∞").replace("-", "−")
    mantissa, power = _split(value, digits)
    if scientific or power not in _PLAIN_POWERS:
        text = f"{mantissa}×10{raised(power)}"
    else:
        decimals = len(mantissa.partition(".")[2]) - power
        text = f"{float(f'{mantissa}e{power}'):,.{max(0, decimals)}f}"
    return text.replace("-", "−")


def typeset_column(values: Sequence[float], digits: int = 4) -> list[str]:
    """In one style: if any needs a power of ten, all have one."""
    powers = (_split(value, digits)[1] for value in values if math.isfinite(value))
    scientific = any(power not in _PLAIN_POWERS for power in powers)
    return [typeset(value, digits, scientific=scientific) for value in values]


def signed(text: str) -> str:
    return text if text.startswith("−") or text == "0" else f"+{text}"


@lru_cache(maxsize=64)
def _split(value: float, digits: int) -> tuple[str, int]:
    rounded = f"{value:.{digits - 1}e}"
    mantissa, _, power = rounded.partition("e")
    if mantissa[-1] == "0" and math.isclose(float(rounded), value, rel_tol=1e-14):
        mantissa = mantissa.rstrip("0").rstrip(".")
    return mantissa, int(power)
