"""Summary rows with no telling label, as AutoSum leaves them. Only their numbers give them away."""

from collections.abc import Collection

import numpy as np

from gdviz.arrays import Floats
from gdviz.data.columns import kind_of, numeric_columns
from gdviz.data.statistics import STATISTICS
from gdviz.data.table import Table
from gdviz.options import DataOptions

_MOST_ROWS = 10_000
"""Such rows are added by hand, so a longer table is spared a second reading."""
_FEWEST_SUMMED = 4
"""Fewer add up by chance: 1 + 2 = 3."""
_LONGEST_FOOTER = 8


def unlabelled_summaries(table: Table, options: DataOptions, known: Collection[int]) -> set[int]:
    """Besides the `known` ones. Arrays are taken as they are: nobody types a total into one."""
    is_typed = table.inputs or table.row_labels
    if not is_typed or not 2 < len(table.lines) - len(known) <= _MOST_ROWS:
        return set()
    rows = [row for row in range(len(table.lines)) if row not in known]
    table = table.only(rows)
    numbers = numeric_columns(table, options)
    found = _footer(table, numbers) | _subtotals(table, numbers)
    left = [row for row in range(len(rows)) if row not in found]
    for edge, others in ((left[-1], left[:-1]), (left[0], left[1:])):
        if len(others) >= _FEWEST_SUMMED and _is_sum(numbers[edge], numbers[others]):
            found.add(edge)
    return {rows[row] for row in found}


def _footer(table: Table, numbers: Floats) -> set[int]:
    """Statistics after the table's only empty line, or in a last row that alone has no name."""
    gaps = np.flatnonzero(np.diff(table.lines) > 1) + 1
    is_set_apart = len(gaps) == 1 and len(numbers) - gaps[0] <= _LONGEST_FOOTER
    if not is_set_apart and _nameless(table) != [len(numbers) - 1]:
        return set()
    start = int(gaps[0]) if is_set_apart else len(numbers) - 1
    footer, above = range(start, len(numbers)), numbers[:start]
    if start < 3 or not all(_is_statistic(numbers[row], above) for row in footer):
        return set()
    return set(footer)


def _subtotals(table: Table, numbers: Floats) -> set[int]:
    found, start = set(), 0
    for row in _nameless(table):
        if row - start > 1 and _is_sum(numbers[row], numbers[start:row]):
            found.add(row)
        start = row + 1
    return found


def _nameless(table: Table) -> list[int]:
    """The rows that are empty in every column of text, if there is one."""
    texts = [column for column in table.columns if kind_of(column) in ("text", "dates")]
    rows = zip(*texts, strict=True)
    return [row for row, cells in enumerate(rows) if not any(str(c).strip() for c in cells)]


def _is_sum(row: Floats, others: Floats) -> bool:
    filled = np.isfinite(row)
    # A column of zeros and a single one adds up too easily to be evidence.
    is_telling = filled & ((np.nan_to_num(others) != 0).sum(axis=0) > 1) & (row != 0)
    sums = np.nansum(others[:, filled], axis=0)
    return bool(is_telling.sum() > 1 and np.allclose(row[filled], sums, rtol=1e-6, atol=0))


def _is_statistic(row: Floats, others: Floats) -> bool:
    filled = np.flatnonzero(np.isfinite(row))
    columns = [others[np.isfinite(others[:, n]), n] for n in filled]
    if len(filled) < 2 or min(map(len, columns)) < 2:
        return False
    return any(all(map(each.gives, row[filled].tolist(), columns)) for each in STATISTICS)
