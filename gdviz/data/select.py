"""From a table's columns to the samples of one problem."""

import re

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.data.columns import classes_of, kind_of, labels_of, values_of
from gdviz.data.dataset import Dataset
from gdviz.data.numbers import is_missing
from gdviz.data.table import Table
from gdviz.errors import GdvizError
from gdviz.reading import DataOptions
from gdviz.wording import count, listed

_TOTAL = re.compile(
    r"\W*((grand |sub)?totals?(\b.*)?|sum|average|avg|mean|"
    r"summe|gesamt|totale|somme|suma|合计|合計|итого)\W*(\(.*\))?",
    re.IGNORECASE,
)


def select(table: Table, options: DataOptions, *, two_classes: bool = False) -> Dataset:
    notes = list(table.notes)
    table = _without_totals(table, options.total_row, notes)
    xs, y = _chosen(table, options, two_classes)
    limits.refuse_above(limits.FEATURES, len(xs), "features")
    if kind_of(table.columns[y]) == "dates":
        raise GdvizError(f"Column {table.names[y]!r} holds dates, which work as --x but not --y.")
    columns = [_finite(table, n, values_of(table, n, options, notes)) for n in xs]
    if two_classes:
        target, classes = classes_of(table, y, options, notes)
    else:
        target, classes = _finite(table, y, values_of(table, y, options, notes)), None
    samples = np.column_stack([*columns, target])
    complete = ~np.isnan(samples).any(axis=1)
    if not complete.any():
        names = listed([repr(table.names[n]) for n in (*xs, y)])
        raise GdvizError(f"No row of {table.source} has a value in each of {names}.")
    if not complete.all():
        first = f"{table.line_word} {table.lines[int(complete.argmin())]}"
        missing = count(int((~complete).sum()), "row")
        notes.append(f"Left out {missing} with a missing value (the first is {first}).")
        samples = samples[complete]
    return Dataset(
        samples[:, :-1],
        samples[:, -1],
        tuple(table.names[n] for n in xs),
        table.names[y],
        dates=tuple(table.names[n] for n in xs if kind_of(table.columns[n]) == "dates"),
        classes=classes,
        guessed=options.y is None or not options.x,
        notes=tuple(notes),
        inputs=table.inputs,
    )


def _chosen(table: Table, options: DataOptions, two_classes: bool) -> tuple[list[int], int]:
    xs = list(dict.fromkeys(table.find(key) for key in options.x))
    y = None if options.y is None else table.find(options.y)
    if y in xs:
        raise GdvizError(f"Column {table.names[y]!r} cannot be both --x and --y.")
    if xs and y is not None:
        return xs, y
    free = [n for n in range(table.has_index, len(table.names)) if n != y and n not in xs]
    kinds = {n: kind_of(table.columns[n]) for n in free}
    numeric = [n for n in free if kinds[n] == "numbers"]
    if y is None and two_classes:
        y = next((n for n in reversed(free) if len(labels_of(table.columns[n])) == 2), None)
    if y is None and numeric:
        y = numeric[-1]
    xs = xs or [n for n in numeric if n != y] or [n for n in free if kinds[n] == "dates"][:1]
    if y is None or not xs:
        raise _too_few_columns(table, options, [n for n in free if kinds[n] == "text"])
    return xs, y


def _too_few_columns(table: Table, options: DataOptions, text: list[int]) -> GdvizError:
    message = f"A fit needs two columns of numbers, and {table.source} has fewer."
    for index in text:
        try:
            values_of(table, index, options, [])
        except GdvizError as fault:
            return GdvizError(f"{message} {fault}")
    names = listed([repr(name) for name in table.names])
    return GdvizError(f"{message} It was read as {names}; if that is wrong, give --separator.")


def _finite(table: Table, index: int, values: Floats) -> Floats:
    if (infinite := np.isinf(values)).any():
        raise table.fault(index, int(infinite.argmax()), "is not a finite number.")
    return values


def _without_totals(table: Table, total_row: str | None, notes: list[str]) -> Table:
    """Totals sit at a table's edge, and their label is not one of a column's categories."""
    length = len(table.lines)
    edges = {0, *range(max(0, length - 4), length)} if length else set()
    totals = {
        row: index
        for index, column in enumerate(table.columns)
        if isinstance(column, list)
        for row in edges
        if _TOTAL.fullmatch(column[row]) and column.count(column[row]) == 1
        if sum(not is_missing(str(each[row])) for each in table.columns) > 1
    }
    if not totals or total_row == "keep":
        return table
    if total_row is None:
        row = min(totals)
        advice = "Give --total-row drop to leave it out, or --total-row keep if it is a sample."
        raise table.fault(totals[row], row, f"looks like a summary of the other rows. {advice}")
    notes.append(f"Left out {count(len(totals), 'row')} of totals.")
    return table.only([row for row in range(length) if row not in totals])
