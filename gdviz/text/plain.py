"""Lists and users' own text, as plain lines."""

import unicodedata
from collections.abc import Sequence

BEFORE_A_TERM = " (?=[-−+] )"
"""The pattern of the spaces at which a long equation may be broken."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], most: int = 6, joiner: str = "and", more: str = "more") -> str:
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} {more}"]
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def without_controls(text: str) -> str:
    """Control characters could move a terminal's cursor or break a page."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(without_controls(text).split())
