"""The separator under which most of a text reads as numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from gdviz.data.dates import looks_like_date
from gdviz.data.numbers import typed, which_numeric

_CANDIDATES = "\t;|, "
"""In order of preference: the last two also occur inside numbers."""
_LINES_READ, _LINES_JUDGED, _CHARACTERS_JUDGED = 300, 40, 30_000


class _Split(NamedTuple):
    score: int
    is_regular: bool
    """Whether nearly every line has the same number of cells, and two numbers among them."""


def find_separator(lines: Iterable[str]) -> str:
    head = [line.strip(" \r\n")[:_CHARACTERS_JUDGED] for line in islice(lines, _LINES_READ)]
    # A title or a comment could outvote a short table, so only later lines with digits count.
    rows = [line for line in head if re.match(r"(?!# ).*?\d", line)]
    rows = rows[-min(_LINES_JUDGED, _CHARACTERS_JUDGED // max(map(len, rows), default=1)) :]
    if not rows:
        return ","
    present = [each for each in _CANDIDATES if each == " " or any(each in line for line in rows)]
    splits = {each: _split(rows, head[:_LINES_JUDGED], each) for each in present}
    if "\t" in splits and splits["\t"].is_regular:
        # Spaces would split at the same tabs, and gain only the 101 of "Room 101".
        splits.pop(" ", None)
    best = max(splits, key=lambda each: splits[each].score)
    return "," if best == " " and not splits[best].score else best


def _split(lines: list[str], top: list[str], separator: str) -> _Split:
    """Digits are counted, not cells: cutting 120,50;810,20 at its commas also gives two numbers."""
    rows = [_cells(line, separator) for line in lines]
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    columns = [
        _digits(column) for column in zip(*(r for r in rows if len(r) == width), strict=True)
    ]
    numbers = [[digits for digits in row if digits] for row in zip(*columns, strict=True)]
    # A sample takes two numbers, and a line of names of the same width is further evidence.
    score = sum(sum(row) * min(2, len(row)) for row in numbers) if width > 1 else 0
    has_header = any(_are_names(_cells(line, separator), width) for line in top)
    samples = sum(len(row) > 1 for row in numbers)
    is_regular = len(numbers) >= 0.9 * len(rows) and 2 * samples > len(rows)
    return _Split(2 * score if has_header else score, is_regular)


def _cells(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _digits(column: tuple[str, ...]) -> list[int]:
    """For each cell, its count of digits if it is a well-formed number or a date, or else 0."""
    return [
        sum(map(str.isdigit, cell)) if is_numeric and _is_well_formed(cell) else 0
        for cell, is_numeric in zip(column, which_numeric(column, dates=True), strict=True)
    ]


def _is_well_formed(cell: str) -> bool:
    number = typed(cell)
    return looks_like_date(cell) or bool(number and number.marks)


def _are_names(cells: list[str], width: int) -> bool:
    return len(cells) == width and any(cells) and not any(map(typed, cells))
