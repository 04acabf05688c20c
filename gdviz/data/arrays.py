"""A `Table` from Python objects: lists, arrays, mappings, and pandas or polars frames."""

import datetime
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gdviz.data.numbers import is_missing
from gdviz.data.table import Column, Table, plain_names
from gdviz.errors import GdvizError
from gdviz.options.kinds import is_integer
from gdviz.text import count, listed, one_line


class _Series(NamedTuple):
    label: Any
    column: Column
    order: tuple[str, ...] = ()


def table_of(*parts: Any) -> Table:
    """The columns of every part, side by side. Unnamed ones are x, or x1, x2 and so on, then y."""
    series = [each for part in parts for each in _read(part)]
    lengths = list(dict.fromkeys(len(each.column) for each in series))
    if len(lengths) > 1:
        raise GdvizError(f"The columns differ in length: {lengths[0]:,} and {lengths[1]:,} rows.")
    if not lengths or not lengths[0]:
        raise GdvizError("The data has no rows.")
    labels = [each.label for each in series]
    plain = plain_names(len(series))
    return Table(
        "the data",
        tuple(_name(label, len(labels)) or name for label, name in zip(labels, plain, strict=True)),
        [each.column for each in series],
        range(1, lengths[0] + 1),
        "row",
        unnamed=frozenset(n for n, label in enumerate(labels) if label == ""),
        integer_labels={int(label): n for n, label in enumerate(labels) if is_integer(label)},
        orders={n: each.order for n, each in enumerate(series) if each.order},
        row_labels=_row_labels(parts[0]),
    )


def samples_of(given: Any, names: tuple[str, ...]) -> tuple[Table, bool]:
    """A table that has these columns, and whether it was given as one bare sample.

    Columns that come without names are taken in order.
    """
    is_a_series = hasattr(given, "items") and getattr(given, "ndim", None) == 1
    # A row of a pandas frame is a series that is indexed by the columns' names.
    if isinstance(given, Mapping) or (is_a_series and any(name in given for name in names)):
        is_bare = {name: not _array(each).ndim for name, each in given.items()}
        columns = {name: [each] if is_bare[name] else each for name, each in given.items()}
        return table_of(columns), all(is_bare.values())
    if _column_names(given) or getattr(getattr(given, "dtype", None), "names", None):
        table = table_of(given)
        # pandas numbers the columns of a frame that was made from an array.
        is_numbered = list(table.integer_labels) == list(range(len(names)))
        return replace(table, names=names) if is_numbered else table, False
    shape = (values := _array(given)).shape
    is_one = shape == (() if len(names) == 1 else (len(names),))
    if not (is_one or shape[1:] == (len(names),) or len(shape) == len(names) == 1):
        wanted = f"{count(len(names), 'value')} a sample, for {listed(names)}"
        raise GdvizError(f"The model needs {wanted}. What was given has shape {shape}.")
    table = table_of(values.reshape(1, -1) if is_one else given)
    return replace(table, names=names), is_one


def _column_names(part: Any) -> list[Any]:
    return list(getattr(part, "column_names", None) or getattr(part, "columns", ()))


def _row_labels(part: Any) -> list[str]:
    index: Any = getattr(part, "index", None)
    if getattr(getattr(index, "dtype", None), "kind", None) != "O":
        return []
    return [" ".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in index]


def _name(label: Any, width: int) -> str:
    # A year is a name. The 0, 1, 2 that pandas gives an array's columns would read as numbers.
    if label is None or (is_integer(label) and 0 <= label <= width):
        return ""
    return one_line(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))


def _read(part: Any) -> list[_Series]:
    try:
        return [_Series(label, _column(each), _order(each)) for label, each in _labelled(part)]
    except GdvizError:
        raise
    except Exception as error:
        # Any library's object may come here, and each fails in its own way.
        reason = one_line(str(error)).rstrip(".")
        raise GdvizError(f"Cannot read a {type(part).__name__} as data: {reason:.200}.") from error


def _labelled(part: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(part, Mapping) or (hasattr(part, "items") and hasattr(part, "columns")):
        yield from part.items()
    elif names := _column_names(part):
        yield from ((name, part[name]) for name in names)
    elif (values := _array(part)).dtype.names:
        yield from ((name, values[name]) for name in values.dtype.names)
    elif values.ndim == 2:
        yield from ((None, column) for column in values.T)
    else:
        yield getattr(part, "name", None) or None, part


def _array(values: Any) -> Any:
    if hasattr(values, "detach"):
        values = values.detach().cpu()
    if getattr(getattr(values, "dtype", None), "tz", None):
        return np.asarray(values, "M8[us]")  # In UTC. Otherwise pandas makes an object of each.
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(float), np.nan)
    try:
        return np.asarray(values)
    except ValueError:
        raise GdvizError("The rows of the data differ in length.") from None


def _column(values: Any) -> Column:
    array = _array(values)
    if array.ndim != 1:
        raise GdvizError(f"A column must be one sequence of values, not shape {array.shape}.")
    if array.dtype.kind in "biuf":
        return np.asarray(array, float)
    if array.dtype.kind in "Mm":
        # Months and years have no length in seconds until they are made days.
        is_coarse = np.datetime_data(array.dtype)[0] in "YM"
        return np.asarray(array, f"{array.dtype.kind}8[D]" if is_coarse else None)
    if array.dtype.kind == "U":
        return list(array.tolist())
    cells = [cell.decode() if isinstance(cell, bytes) else str(cell) for cell in array]
    filled = (each for each, cell in zip(array, cells, strict=True) if not is_missing(cell))
    are_durations = (isinstance(each, datetime.timedelta) for each in filled)
    if next(are_durations, False) and all(are_durations):
        pairs = zip(array, cells, strict=True)
        return np.array([None if is_missing(cell) else each for each, cell in pairs], "m8[us]")
    return cells


def _order(values: Any) -> tuple[str, ...]:
    """The categories of an ordered pandas categorical, or of a polars enum."""
    kind = getattr(values, "dtype", None)
    is_ordered = getattr(kind, "ordered", False) or type(kind).__name__ == "Enum"
    return tuple(map(str, kind.categories)) if kind is not None and is_ordered else ()
