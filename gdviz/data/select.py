"""From a table's columns to the samples of one problem."""

from dataclasses import replace
from functools import partial

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.data.choosing import choose, has_text_target
from gdviz.data.columns import classes_of, coded, coded_as, kind_of, levels_of, values_of
from gdviz.data.dataset import Dataset
from gdviz.data.summary_rows import without_summaries
from gdviz.data.table import Table
from gdviz.errors import GdvizError
from gdviz.options import DataOptions, flag
from gdviz.text import count, listed


def select(table: Table, options: DataOptions, *, two_classes: bool | None = False) -> Dataset:
    """With `two_classes` None, y is read as labels only if it holds two words."""
    notes = list(table.notes)
    table = without_summaries(table, options, notes)
    if two_classes is None:
        two_classes = has_text_target(table, options)
    xs, y, left_out = choose(table, options, two_classes=two_classes)
    limits.refuse_above(limits.FEATURES, len(xs), "features")
    for n in (*xs, y):
        _refuse_if_empty(table, n)
    target, classes = _target(table, y, options, notes, two_classes)
    levels = {n: found for n in xs if (found := levels_of(table, n))}
    columns = [
        coded(table.columns[n], levels[n])
        if n in levels
        else _numbers(table, n, options, notes, None if options.x else "x")
        for n in xs
    ]
    cells = np.column_stack([*columns, target])
    samples = _complete_rows(table, cells, [*xs, y], notes)
    return Dataset(
        samples[:, :-1],
        samples[:, -1],
        tuple(table.names[n] for n in xs),
        table.names[y],
        dates=tuple(table.names[n] for n in xs if kind_of(table.columns[n]) == "dates"),
        classes=classes,
        levels={table.names[n]: labels for n, labels in levels.items()},
        guessed=options.y is None or not options.x,
        left_out=tuple((table.names[n], reason) for n, reason in sorted(left_out.items())),
        notes=tuple(notes),
        first_gap=_first_gap(table, cells, [*xs, y]) if len(samples) < len(cells) else None,
        inputs=table.inputs,
    )


def select_like(data: Dataset, table: Table, options: DataOptions) -> Dataset:
    """The same columns of another table, by name, with each label counting as it does in `data`."""
    notes = list(table.notes)
    table = without_summaries(table, options, notes)
    labels = [*(data.levels.get(name) for name in data.features), data.classes]
    used, columns = [table.find(name) for name in (*data.features, data.target)], []
    for n, name, own in zip(used, (*data.features, data.target), labels, strict=True):
        _refuse_if_empty(table, n)
        columns.append(column_like(table, n, options, notes, own, is_dates=name in data.dates))
    samples = _complete_rows(table, np.column_stack(columns), used, notes)
    return replace(data.with_samples(samples[:, :-1], samples[:, -1]), notes=tuple(notes))


def column_like(
    table: Table,
    index: int,
    options: DataOptions,
    notes: list[str],
    labels: tuple[str, ...] | None,
    *,
    is_dates: bool,
) -> Floats:
    """Read as a column of other data was: as its labels, as dates or as numbers."""
    if (kind_of(table.columns[index]) == "dates") != is_dates:
        raise GdvizError(
            f"Column {table.names[index]!r} holds dates in only one of the data and {table.source}."
        )
    read = partial(coded_as, labels=labels) if labels else partial(_numbers, unset_option=None)
    return read(table, index, options, notes)


def _refuse_if_empty(table: Table, index: int) -> None:
    if kind_of(table.columns[index]) == "empty":
        raise GdvizError(table.no_values(index))


def _target(
    table: Table, index: int, options: DataOptions, notes: list[str], two_classes: bool
) -> tuple[Floats, tuple[str, str] | None]:
    name = table.names[index]
    if kind_of(table.columns[index]) == "dates":
        raise GdvizError(f"Column {name!r} holds dates, which work as --x but not --y.")
    if two_classes:
        return classes_of(table, index, options, notes)
    if len(levels := levels_of(table, index)) == 2:
        raise GdvizError(
            f"Column {name!r} holds the labels {levels[0]!r} and {levels[1]!r}, not numbers. "
            f"To predict which, give {flag('model')} logistic, or network with the log loss."
        )
    return _numbers(table, index, options, notes, "y" if options.y is None else None), None


def _numbers(
    table: Table, index: int, options: DataOptions, notes: list[str], unset_option: str | None
) -> Floats:
    """`unset_option` is the one that would have named this column, if gdviz chose it."""
    try:
        values = values_of(table, index, options, notes)
    except GdvizError as error:
        if unset_option is None or len(table.names) <= 2:
            raise
        raise GdvizError(
            f"{error} Correct it, or choose other columns with {flag(unset_option)}."
        ) from None
    if (infinite := np.isinf(values)).any():
        raise table.fault(index, int(infinite.argmax()), "is not a finite number.")
    return values


def _complete_rows(table: Table, samples: Floats, used: list[int], notes: list[str]) -> Floats:
    complete = ~np.isnan(samples).any(axis=1)
    if not complete.any():
        names = listed([repr(table.names[n]) for n in used])
        raise GdvizError(f"No row of {table.source} has a value in each of {names}.")
    if complete.all():
        return samples
    missing, first = count(int((~complete).sum()), "row"), table.places([int(complete.argmin())])
    notes.append(f"Left out {missing} with a missing value (the first is {first}).")
    return samples[complete]


def _first_gap(table: Table, cells: Floats, used: list[int]) -> str:
    row, column = divmod(int(np.isnan(cells).argmax()), len(used))
    return f"{table.places([row])}, column {table.names[used[column]]!r}"
