"""Numbers and lists as a reader likes to see them."""

import math
import unicodedata
from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], most: int = 6, joiner: str = "and") -> str:
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def figure(value: float, digits: int = 4) -> str:
    """Rounded to significant digits, but never short of a whole number's own."""
    if 10**digits <= abs(round(value, 0)) < 1e9:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def column_figure(value: float) -> str:
    """Eleven characters or so, with the point in the same place from one row to the next."""
    return f"{value + 0.0:.4f}" if not value or 1e-3 <= abs(value) < 1e6 else f"{value:.2e}"


def rounded_down(value: float, digits: int) -> float:
    unit = 10.0 ** (math.floor(math.log10(value)) - digits + 1)
    return float(f"{math.floor(value / unit * (1 + 1e-12)) * unit:.{digits}g}")


def one_line(text: str) -> str:
    """Without control characters, which could move a terminal's cursor or break a page."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in text)
    return " ".join(unicodedata.normalize("NFC", text).split())
