"""Boxes of results and notes that people keep beside a table."""

import re
from collections.abc import Collection
from itertools import pairwise, zip_longest
from typing import NamedTuple

from gdviz.data.statistics import statistic_named
from gdviz.data.table import Row
from gdviz.options.data import Key

_RESULT = re.compile(
    r".*\b(slope|intercept|gradient|r\^?[2²]|rsq|r.squared?|correl\w*|coeff\w*|ss[re]|r?mse|"
    r"learning rate|results?)\b.*|[abcmr] ?[=:]",
    re.IGNORECASE,
)
_IN_STEP = 0.9
"""Columns past an empty one still belong to the table if they share this much of its rows."""


class _Column(NamedTuple):
    cells: tuple[str, ...]
    filled: set[int]
    numbers: set[int]
    """Both are sets of rows."""


def box_columns(rows: list[Row], values: list[set[int]], wanted: Collection[Key]) -> set[int]:
    """The columns that are not the table's. `values` says which cells of each row are numbers."""
    columns = [
        _Column(
            cells,
            {row for row, cell in enumerate(cells) if cell.strip()},
            {row for row, positions in enumerate(values) if n in positions},
        )
        for n, cells in enumerate(zip_longest(*(cells for _, cells in rows), fillvalue=""))
    ]
    blocks = _blocks(columns)
    others = [block for block in blocks if not _lists_results(columns[block.start : block.stop])]
    if len(blocks) < 2 or not others:
        return set()
    # The data is typed first, so it is on the left, even if the working beside it is longer.
    whole_tables = (block for block in others if _is_table(columns[block.start : block.stop]))
    largest = max(others, key=lambda block: sum(len(columns[n].numbers) for n in block))
    table = next(whole_tables, largest)
    samples = set().union(*(columns[n].numbers for n in table))
    keys = {str(key).casefold() for key in wanted}

    def is_box(block: range) -> bool:
        names = {cell.strip().casefold() for n in block for cell in columns[n].cells}
        if block == table or keys & (names | {str(n + 1) for n in block}):
            return False
        beside = samples & set().union(*(columns[n].filled for n in block))
        is_short = 2 * len(beside) <= len(samples)
        own = [column for column in columns[block.start : block.stop] if column.filled]
        rows = set().union(*(column.numbers for column in own))
        is_out_of_step = len(rows & samples) < _IN_STEP * len(rows | samples)
        is_another_table = len(own) > 1 and bool(rows) and is_out_of_step
        return is_short or is_another_table or block not in others or _is_list(own, samples)

    return {n for block in filter(is_box, blocks) for n in block if columns[n].filled}


def _blocks(columns: list[_Column]) -> list[range]:
    """Runs of columns, parted at an empty one or where a list of labels and values begins."""
    starts = [
        n
        for n, column in enumerate(columns)
        if column.filled and (n == 0 or not columns[n - 1].filled or _starts_box(columns, n))
    ]
    return [range(start, stop) for start, stop in pairwise([*starts, len(columns)])]


def _starts_box(columns: list[_Column], n: int) -> bool:
    pair = columns[n : n + 2]
    samples = columns[n - 1].numbers
    return n >= 2 and (
        _lists_results(pair) or _is_list(pair, samples) or _is_one_result(columns[n:], samples)
    )


def _is_table(block: list[_Column]) -> bool:
    return sum(len(column.numbers) >= 3 for column in block) >= 2


def _is_one_result(rest: list[_Column], samples: set[int]) -> bool:
    """A single row of numbers at the top, such as a slope and an intercept under their names."""
    rows = set().union(*(column.numbers for column in rest))
    return len(samples) >= 4 and rows == {min(samples)} and bool(rest[0].numbers)


def _has_labels_and_values(block: list[_Column]) -> bool:
    # A label such as "R2" or "x =" is no number, so labels have none.
    return len(block) > 1 and not block[0].numbers and bool(block[1].numbers)


def _lists_results(block: list[_Column]) -> bool:
    if not _has_labels_and_values(block) or any(column.numbers for column in block[2:]):
        return False
    labels = [block[0].cells[row].strip() for row in block[1].numbers]
    named = sum(bool(_RESULT.fullmatch(label) or statistic_named(label)) for label in labels)
    return 2 * named > len(labels)


def _is_list(block: list[_Column], samples: set[int]) -> bool:
    """Labels beside values that have no heading, and that do not keep step with the samples."""
    if not _has_labels_and_values(block) or not samples:
        return False
    labels, values = block[:2]
    has_header = min(labels.filled) > 0 or min(samples) > 0
    is_bare = values.filled == values.numbers and values.numbers <= labels.filled
    return has_header and is_bare and values.numbers != samples
