"""Numbers as a reader likes to see them."""

import math
import re


def format_number(value: float, digits: int = 4) -> str:
    """Rounded to significant digits, but never short of a whole number's own."""
    if 10**digits <= abs(round(value, 0)) < 1e9:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def format_for_column(value: float) -> str:
    """Eleven characters or so, with the point in the same place from one row to the next."""
    return f"{value + 0.0:.4f}" if not value or 1e-3 <= abs(value) < 1e6 else f"{value:.2e}"


def round_down(value: float, digits: int) -> float:
    unit = 10.0 ** (math.floor(math.log10(value)) - digits + 1)
    return float(f"{math.floor(value / unit * (1 + 1e-12)) * unit:.{digits}g}")


def with_minus_signs(text: str) -> str:
    """True ones, in place of the hyphens in its numbers."""
    return re.sub(r"(?<![\w-])-(?=[\d ])|(?<=\de)-", "−", text)
