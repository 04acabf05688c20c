"""Rows of totals, means and other statistics, wherever they stand among the samples.

A label alone proves little: Max is a name, SD a state and Average a rating. So most labels count
only where the row's numbers are that statistic of other rows.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.data.columns import kind_of, numeric_columns
from gdviz.data.numbers import is_missing, joined, looks_numeric
from gdviz.data.statistics import (
    Statistic,
    Trust,
    may_name_statistic,
    statistic_mentioned,
    statistic_named,
)
from gdviz.data.table import Table
from gdviz.data.unlabelled_rows import unlabelled_summaries
from gdviz.errors import GdvizError
from gdviz.options import DataOptions, flag
from gdviz.text import count

_NUMERALS = b"\x000123456789.,+-/: $()eE"
"""No label is made of these alone, as most columns of numbers and dates are."""
_LONGEST_LABEL = 40
_LONGEST_FOOTER = 20
_ROWS_TRIED = 12
"""Of those that share a label: enough to tell subtotals from a category."""


class _Label(NamedTuple):
    column: int
    text: str
    statistic: Statistic
    is_bare: bool


def without_summaries(table: Table, options: DataOptions, notes: list[str]) -> Table:
    if options.total_row == "keep":
        return table
    searched = _with_row_labels(table)
    labels = _labels(searched)
    found = _Search(searched, options, labels).summaries() if labels else set()
    found |= unlabelled_summaries(searched, options, found)
    if not found:
        return table
    first, places = min(found), table.places(sorted(found))
    if options.total_row is None:
        option = flag("total_row")
        advice = f"Give {option} drop to leave out {places}, or {option} keep to fit every row."
        if first in labels:
            problem = f"looks like a summary of rows. {advice}"
            raise searched.fault(labels[first].column, first, problem)
        raise GdvizError(
            f"{table.source}, {table.places([first])}: these numbers are the sum or another "
            f"summary of other rows. {advice}"
        )
    notes.append(f"Left out {count(len(found), 'summary row')}: {places}.")
    return table.only([row for row in range(len(table.lines)) if row not in found])


def _with_row_labels(table: Table) -> Table:
    if not table.row_labels:
        return table
    return replace(table, names=("index", *table.names), columns=[table.row_labels, *table.columns])


def _labels(table: Table) -> dict[int, _Label]:
    """By row: its most telling label, if it has one and some values too."""
    labels: dict[int, _Label] = {}
    for n, column in enumerate(table.columns):
        for row, label in _labels_in(n, column) if isinstance(column, list) else ():
            if row not in labels or label.statistic.trust > labels[row].statistic.trust:
                labels[row] = label
    return {
        row: labels[row]
        for row in sorted(labels)
        if sum(not is_missing(str(column[row])) for column in table.columns) > 1
    }


def _labels_in(n: int, column: list[str]) -> Iterator[tuple[int, _Label]]:
    if not joined(column).translate(None, _NUMERALS):
        return
    # Most numbers start and end with a digit, which spares them the patterns.
    words = {cell for cell in column if not (cell[-1:].isdigit() and cell[0] in "-0123456789")}
    footer = set(column[-_LONGEST_FOOTER:])
    labels = {
        cell: label
        for cell in filter(may_name_statistic, words)
        if (label := _label(n, cell, cell in footer))
    }
    rows = defaultdict(list)
    for row, cell in enumerate(column if labels else ()):
        if cell in labels:
            rows[cell].append(row)
    # The label of most rows is a category, like Total for sex in official statistics.
    for cell in (cell for cell in rows if 2 * len(rows[cell]) <= len(column)):
        if len(rows[cell]) == 1 or not labels[cell].statistic.comes_once:
            yield from ((row, labels[cell]) for row in rows[cell])


def _label(column: int, cell: str, is_near_end: bool) -> _Label | None:
    text = cell.strip()
    if len(text) > _LONGEST_LABEL:
        return None
    if statistic := statistic_named(text):
        return _Label(column, text, statistic, is_bare=True)
    statistic = statistic_mentioned(text) if " " in text else None
    if statistic and (is_near_end or statistic.trust > Trust.NOWHERE):
        return _Label(column, text, statistic, is_bare=False)
    return None


class _Search:
    def __init__(self, table: Table, options: DataOptions, labels: dict[int, _Label]) -> None:
        self._table, self._options, self._labels = table, options, labels
        self._length = len(table.lines)
        self._labelled = list(labels)
        self._plain = np.delete(np.arange(self._length), self._labelled)
        self._footer = int(self._plain[-1]) + 1 if len(self._plain) else 0
        self._found: set[int] = set()

    def summaries(self) -> set[int]:
        by_label = defaultdict(list)
        for row, label in self._labels.items():
            by_label[label].append(row)
        for label, rows in by_label.items():
            tried = rows[:_ROWS_TRIED]
            if self._is_trusted(label, rows) or 2 * sum(map(self._adds_up, tried)) > len(tried):
                self._found.update(rows)
            elif rows[-1] >= self._footer and self._adds_up(rows[-1], in_a_group=False):
                self._found.add(rows[-1])
        # Once a footer has begun, the statistics that follow belong to it.
        begun = min((row for row in self._found if row >= self._footer), default=self._length)
        return self._found | set(range(begun, self._length))

    def _is_trusted(self, label: _Label, rows: list[int]) -> bool:
        trust = label.statistic.trust
        is_at_edge = len(rows) == 1 and (rows[0] == 0 or rows[0] >= self._footer)
        if label.column == 0 and not self._starts_with_text:
            return not looks_numeric(label.text)
        if label.is_bare:
            return trust == Trust.ANYWHERE or (trust == Trust.AT_AN_EDGE and is_at_edge)
        return is_at_edge and trust == Trust.ANYWHERE and self._is_largest(rows[0])

    def _is_largest(self, row: int) -> bool:
        """As a total is, even of rows that are not all shown."""
        own, others = self._numbers[row], np.delete(self._numbers, row, axis=0)
        return bool(np.isfinite(own).any() and not (others >= own).any())

    def _adds_up(self, row: int, *, in_a_group: bool = True) -> bool:
        statistic, own = self._labels[row].statistic, self._numbers[row]
        filled = np.flatnonzero(np.isfinite(own))
        fewest = 1 if statistic.trust == Trust.ANYWHERE else 2
        for rows in self._groups(row, in_a_group):
            columns = ((own[n], self._numbers[rows, n]) for n in filled)
            columns = ((value, others[np.isfinite(others)]) for value, others in columns)
            matches = sum(
                len(others) >= fewest and statistic.gives(float(value), others)
                for value, others in columns
            )
            if 2 * matches > len(filled):
                return True
        return False

    def _groups(self, row: int, in_a_group: bool) -> Iterator[Indices]:
        """The rows that this one might sum up: the run above or below it, or the whole table."""
        after = int(np.searchsorted(self._plain, row))
        if in_a_group:
            for neighbour in self._plain[max(0, after - 1) : after + 1]:
                at = bisect(self._labelled, neighbour)
                start = self._labelled[at - 1] + 1 if at else 0
                stop = self._labelled[at] if at < len(self._labelled) else self._length
                yield np.arange(start, stop)
        if after == 0 or row >= self._footer:
            yield self._plain
            # With any sample whose name only sounds like a statistic.
            others = np.arange(row) if after else np.arange(row + 1, self._length)
            yield np.setdiff1d(others, list(self._found), assume_unique=True)

    @cached_property
    def _starts_with_text(self) -> bool:
        column = self._table.only(self._plain[:1000].tolist()).columns[0]
        return kind_of(column) not in ("numbers", "dates")

    @cached_property
    def _numbers(self) -> Floats:
        """A column for each that reads as numbers once the labels are out of it."""
        columns = [each.copy() for each in self._table.columns]
        for row, label in self._labels.items():
            columns[label.column][row] = ""
        return numeric_columns(replace(self._table, columns=columns), self._options)
