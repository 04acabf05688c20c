"""A `Table` from Python objects: lists, arrays, mappings, and pandas or polars frames."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gdviz.data.table import Column, Table, plain_names
from gdviz.errors import GdvizError
from gdviz.wording import one_line


def table_of(*parts: Any) -> Table:
    """The columns of every part, side by side. Unnamed ones are x, or x1, x2 and so on, then y."""
    named = [each for part in parts for each in _named_columns(part)]
    lengths = list(dict.fromkeys(len(column) for _, column in named))
    if len(lengths) > 1:
        raise GdvizError(f"The columns differ in length: {lengths[0]:,} and {lengths[1]:,} rows.")
    if not lengths or not lengths[0]:
        raise GdvizError("The data has no rows.")
    plain = plain_names(len(named))
    names = tuple(
        one_line(name) or default for (name, _), default in zip(named, plain, strict=True)
    )
    columns = [column for _, column in named]
    return Table("the data", names, columns, range(1, lengths[0] + 1), "row")


def _named_columns(part: Any) -> list[tuple[str, Column]]:
    if isinstance(part, Mapping) or hasattr(part, "columns"):
        names = getattr(part, "columns", part)
        return [(name if isinstance(name, str) else "", _column(part[name])) for name in names]
    values = _array(part)
    if values.ndim == 2:
        return [("", _column(column)) for column in values.T]
    name = getattr(part, "name", None)
    return [(name if isinstance(name, str) else "", _column(values))]


def _array(values: Any) -> Any:
    if hasattr(values, "detach"):
        values = values.detach().cpu()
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
    return np.asarray(array) if array.dtype.kind == "M" else [str(cell) for cell in array]
