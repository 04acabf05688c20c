"""Numbers as a book sets them: true minus signs, grouped thousands and raised powers of ten."""

import math
from collections.abc import Sequence

_RAISED = str.maketrans("0123456789-+.e", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺·ᵉ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PLAIN_POWERS = range(-4, 7)
"""Beyond these, a number is mostly zeros."""


def raised(exponent: float) -> str:
    return f"{exponent:g}".translate(_RAISED)


def lowered(number: int) -> str:
    return str(number).translate(_LOWERED)


def typeset(value: float, digits: int = 4, *, scientific: bool = False) -> str:
    """Every significant digit is kept, unless the number is exact with fewer."""
    if not value or not math.isfinite(value):
        return "0" if not value else f"{value}".replace("inf", "∞").replace("-", "−")
    mantissa, power = _split(value, digits)
    rounded = float(f"{mantissa}e{power}")
    if math.isclose(rounded, value, rel_tol=1e-14):
        mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
        digits = sum(map(str.isdigit, mantissa))
    if scientific or power not in _PLAIN_POWERS:
        text = f"{mantissa}×10{raised(power)}"
    else:
        text = f"{rounded:,.{max(0, digits - 1 - power)}f}"
    return text.replace("-", "−")


def typeset_column(values: Sequence[float], digits: int = 4) -> list[str]:
    """In one style: if any needs a power of ten, all have one."""
    powers = (_split(value, digits)[1] for value in values if math.isfinite(value))
    scientific = any(power not in _PLAIN_POWERS for power in powers)
    return [typeset(value, digits, scientific=scientific) for value in values]


def signed(text: str) -> str:
    return text if text.startswith("−") or text == "0" else f"+{text}"


def _split(value: float, digits: int) -> tuple[str, int]:
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    return mantissa, int(power)
