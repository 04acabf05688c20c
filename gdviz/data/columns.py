"""What one column of a table holds: numbers, dates or two labels."""

import re
from functools import partial
from typing import Literal

import numpy as np

from gdviz.arrays import Floats
from gdviz.data import dates
from gdviz.data.numbers import CellError, is_missing, looks_numeric, marks_proved, read_numbers
from gdviz.data.table import Column, Table
from gdviz.errors import GdvizError
from gdviz.reading import DataOptions
from gdviz.wording import figure, listed, one_line

Kind = Literal["numbers", "dates", "text"]
_SAMPLE = 200


def kind_of(column: Column) -> Kind:
    """By majority, so that one mistyped cell gets an error and does not hide its column."""
    if not isinstance(column, list):
        return "dates" if column.dtype.kind == "M" else "numbers"
    cells = _sample(column)
    if 2 * sum(map(dates.looks_like_date, cells)) > len(cells):
        return "dates"
    return "numbers" if cells and 2 * sum(map(looks_numeric, cells)) >= len(cells) else "text"


def values_of(table: Table, index: int, options: DataOptions, notes: list[str]) -> Floats:
    """The column as floats, with NaN where a cell is missing."""
    column = table.columns[index]
    if not isinstance(column, list):
        is_dates = column.dtype.kind == "M"
        days = (column - np.datetime64(0, "s")) / np.timedelta64(1, "D") if is_dates else column
        return np.asarray(days, float)
    try:
        if kind_of(column) == "dates":
            return _days(column, options.date_order)
        return read_numbers(column, options.decimal, partial(_settle, table, notes))
    except CellError as error:
        row = column.index(error.cell)
        hint = " If this line names the columns, give its number as --header."
        hint = hint if row == 0 and not table.has_header else ""
        raise table.fault(index, row, error.problem + hint) from None


def labels_of(column: Column) -> dict[str, str]:
    """The distinct labels in order, each under a key that ignores case and spaces."""
    if not isinstance(column, list):
        return {figure(each, 15): figure(each, 15) for each in np.unique(column[column == column])}
    spellings = {_key(cell): one_line(cell) for cell in reversed(dict.fromkeys(column))}
    return {key: spellings[key] for key in sorted(spellings) if not is_missing(key)}


def classes_of(
    table: Table, index: int, options: DataOptions, notes: list[str]
) -> tuple[Floats, tuple[str, str]]:
    """The column as 0 and 1, and the labels that those stand for."""
    column = table.columns[index]
    if kind_of(column) == "numbers":
        column = values_of(table, index, options, notes)
    labels = labels_of(column)
    if len(labels) != 2:
        raise GdvizError(
            f"Logistic regression needs two labels, and column {table.names[index]!r} has "
            f"{len(labels):,}: {listed(list(labels.values()))}. Choose another with --y."
        )
    if isinstance(column, list):
        codes = dict(zip(labels, (0.0, 1.0), strict=True))
        coded = np.array([codes.get(_key(cell), np.nan) for cell in column])
    else:
        coded = np.where(np.isnan(column), np.nan, column == np.nanmax(column))
    first, second = labels.values()
    return coded, (first, second)


def _key(label: str) -> str:
    return label.strip().casefold()


def _sample(column: list[str]) -> list[str]:
    spread = [cell for cell in column[:: len(column) // _SAMPLE + 1] if not is_missing(cell)]
    return spread or [cell for cell in column if not is_missing(cell)][:_SAMPLE]


def _settle(table: Table, notes: list[str], cell: str, digits: str) -> str:
    """The decimal mark for a column of cells like 1,234 or 1.234, going by the rest of the file."""
    others = [cell for each in table.columns if isinstance(each, list) for cell in _sample(each)]
    proved = marks_proved(others)
    grouped_by_points = any(re.search(r"\d\.\d{3}(,|\.\d{3})", other) for other in others)
    if len(proved) == 1 and ("," in digits or grouped_by_points):
        mark = proved.pop()
        notes.append(f"Read {cell.strip()!r} with a decimal {mark}, like the other columns.")
        return mark
    # A comma-separated file has to quote a decimal comma, so a bare point there is a decimal.
    suspect = "comma" in proved and (table.separator != "," or grouped_by_points)
    suspect |= "point" not in proved and (table.separator == ";" or "€" in cell)
    if "." in digits and not suspect:
        return "point"
    small, large = digits.replace(",", "."), re.sub("[.,]", "", digits)
    for_small, for_large = ("point", "comma") if "." in digits else ("comma", "point")
    raise CellError(
        cell, f"could mean {small} (give --decimal {for_small}) or {large} (--decimal {for_large})."
    )


def _days(column: list[str], order: str | None) -> Floats:
    cells = [cell for cell in dict.fromkeys(column) if not is_missing(cell)]
    readings: dict[str, list[float]] = {}
    furthest = 0
    for name, read in dates.readers(order).items():
        found: list[float] = []
        try:
            found.extend(dates.days(read(cell)) for cell in cells)
        except ValueError:
            furthest = max(furthest, len(found))
            continue
        if found not in readings.values():
            readings[name] = found
        if all(re.match(r"\s*\d{4}-", cell) for cell in cells):
            break
    if not readings:
        raise CellError(cells[furthest], "is not a date, or not written like those above it.")
    first, *others = readings.values()
    if others:
        doubtful = next(c for c, a, b in zip(cells, first, others[0], strict=True) if a != b)
        orders = " or ".join(f"--date-order {name}" for name in readings)
        raise CellError(doubtful, f"could have the day or the month first. Give {orders}.")
    known = dict(zip(cells, first, strict=True))
    return np.array([known.get(cell, np.nan) for cell in column])
