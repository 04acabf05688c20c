"""What one column of a table holds: numbers, dates, truth values or labels."""

import re
from contextlib import suppress
from functools import partial
from typing import Literal

import numpy as np

from gdviz.arrays import Floats
from gdviz.data import dates
from gdviz.data.numbers import (
    CellError,
    are_plain,
    is_missing,
    looks_numeric,
    marks_proved,
    read_numbers,
    typed,
    which_numeric,
)
from gdviz.data.table import Column, Table
from gdviz.errors import GdvizError
from gdviz.options import DataOptions
from gdviz.text import format_number, listed, one_line

Kind = Literal["numbers", "dates", "booleans", "text", "empty"]
_SAMPLE = 200
_YEAR_FIRST = re.compile(r"\s*\d{4}-")
_BOOLEANS = {
    **dict.fromkeys(["false", "falsch", "faux", "falso", "onwaar"], 0.0),
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"], 1.0),
}
"""As spreadsheets write them, in the language of their menus."""


def kind_of(column: Column) -> Kind:
    """By majority, so that one mistyped cell gets an error and does not hide its column."""
    if not isinstance(column, list):
        if np.isnan(column).all():
            return "empty"
        return "dates" if column.dtype.kind == "M" else "numbers"
    if not (cells := sample_of(column)):
        return "empty"
    if are_plain(cells):
        return "numbers"
    if 2 * sum(map(dates.looks_like_date, cells)) > len(cells):
        return "dates"
    if 2 * sum(_key(cell) in _BOOLEANS for cell in cells) > len(cells):
        return "booleans"
    return "numbers" if 2 * sum(which_numeric(cells)) >= len(cells) else "text"


def values_of(table: Table, index: int, options: DataOptions, notes: list[str]) -> Floats:
    """The column as floats, with NaN where a cell is missing."""
    column = table.columns[index]
    if not isinstance(column, list):
        if column.dtype.kind == "m":
            notes.append(f"Read the durations in {table.names[index]!r} as seconds.")
            return np.asarray(column / np.timedelta64(1, "s"), float)
        is_dates = column.dtype.kind == "M"
        days = (column - np.datetime64(0, "s")) / np.timedelta64(1, "D") if is_dates else column
        return np.asarray(days, float)
    try:
        if (kind := kind_of(column)) == "dates":
            return _days(column, options.date_order)
        if kind == "booleans":
            return _zeros_and_ones(column)
        values = read_numbers(column, options.decimal, partial(_settle, table, column, notes))
    except CellError as error:
        row = column.index(error.cell)
        first_cells = (str(each[0]) for each in table.columns)
        could_be_names = (
            row == 0
            and bool(table.inputs)
            and (
                not table.has_header
                or not any(looks_numeric(cell, dates=True) for cell in first_cells)
            )
        )
        hint = " If this line names the columns, give its number as --header."
        raise table.fault(index, row, error.problem + (hint if could_be_names else "")) from None
    for row in np.flatnonzero(np.isfinite(values))[:1]:
        if not looks_numeric(column[row]):
            notes.append(
                f"Read {one_line(column[row])!r} in {table.names[index]!r} as "
                f"{format_number(values[row], 15)}, taking the rest for the column's unit."
            )
    return values


def numeric_columns(table: Table, options: DataOptions) -> Floats:
    """Those that read as numbers, side by side, after one of NaN in case there is none."""
    columns = [np.full(len(table.lines), np.nan)]
    for n in (n for n, column in enumerate(table.columns) if kind_of(column) == "numbers"):
        with suppress(GdvizError):
            columns.append(values_of(table, n, options, []))
    return np.column_stack(columns)


def labels_of(column: Column) -> dict[str, str]:
    """The distinct labels in order, each under a key that ignores case and spaces."""
    if not isinstance(column, list):
        numbers = np.unique(column[column == column]).astype(float)
        return {format_number(each, 15): format_number(each, 15) for each in numbers}
    spellings = {_key(cell): one_line(cell) for cell in reversed(dict.fromkeys(column))}
    keys = sorted(key for key in spellings if not is_missing(key))
    if {"+", "-"} <= spellings.keys():
        keys.insert(0, "-")  # Beside a plus, it is a label and not a missing value.
    return {key: spellings[key] for key in keys}


def levels_of(table: Table, index: int) -> tuple[str, ...]:
    """The labels that count as 0, 1 and so on, for text that has two of them or an order."""
    column = table.columns[index]
    if kind_of(column) != "text":
        return ()
    if index in table.orders:
        return table.orders[index]
    labels = tuple(labels_of(column).values())
    return labels if len(labels) == 2 and not any(map(looks_numeric, labels)) else ()


def coded(column: Column, labels: tuple[str, ...]) -> Floats:
    """Each cell's place among the labels; NaN if it is none of them."""
    codes = {_key(label): float(code) for code, label in enumerate(labels)}
    by_cell = {cell: codes.get(_key(cell), np.nan) for cell in set(column)}
    return np.array([by_cell[cell] for cell in column])


def coded_as(
    table: Table, index: int, options: DataOptions, notes: list[str], labels: tuple[str, ...]
) -> Floats:
    """For a column that must hold no other labels than these, which came from another table."""
    cells = table.columns[index]
    if kind_of(cells) == "numbers":
        cells = [format_number(each, 15) for each in values_of(table, index, options, notes)]
    codes = coded(cells, labels)
    for row in (
        row for row in np.flatnonzero(np.isnan(codes)).tolist() if not is_missing(cells[row])
    ):
        known = listed([repr(label) for label in labels], joiner="or")
        raise table.fault(index, row, f"is not a label of the training rows: {known}.")
    return codes


def classes_of(
    table: Table, index: int, options: DataOptions, notes: list[str]
) -> tuple[Floats, tuple[str, str]]:
    """The column as 0 and 1, and the labels that those stand for."""
    column = table.columns[index]
    if kind_of(column) == "numbers":
        column = values_of(table, index, options, notes)
    labels = list(labels_of(column).values())
    if len(labels) != 2:
        raise GdvizError(
            f"A classifier needs two labels, and column {table.names[index]!r} has "
            f"{len(labels):,}: {listed(labels)}. Choose another with --y."
        )
    order = [_key(label).removesuffix(".0") for label in table.orders.get(index, ())]
    low, high = labels
    if {_key(low), _key(high)} <= set(order):
        low, high = sorted(labels, key=lambda label: order.index(_key(label)))
    if isinstance(column, list):
        return coded(column, (low, high)), (low, high)
    one = np.nanmax(column) if high == labels[1] else np.nanmin(column)
    return np.where(np.isnan(column), np.nan, column == one), (low, high)


def _zeros_and_ones(column: list[str]) -> Floats:
    values = {cell: _BOOLEANS.get(_key(cell), np.nan) for cell in dict.fromkeys(column)}
    for cell in (cell for cell in values if np.isnan(values[cell]) and not is_missing(cell)):
        raise CellError(cell, "is neither true nor false.")
    return np.array([values[cell] for cell in column])


def _key(label: str) -> str:
    return one_line(label).casefold()


def sample_of(column: list[str]) -> list[str]:
    """Cells from all along the column, none of them missing."""
    spread = [cell for cell in column[:: len(column) // _SAMPLE + 1] if not is_missing(cell)]
    return spread or [cell for cell in column if not is_missing(cell)][:_SAMPLE]


def _settle(table: Table, column: list[str], notes: list[str], cell: str, digits: str) -> str:
    """The decimal mark for a column of cells like 1,234 or 1.234, going by the rest of the file."""
    others = [cell for each in table.columns if isinstance(each, list) for cell in sample_of(each)]
    proved = marks_proved(others)
    grouped_by_points = any(re.search(r"\d\.\d{3}(,|\.\d{3})", other) for other in others)
    if len(proved) == 1 and ("," in digits or grouped_by_points):
        mark = proved.pop()
        notes.append(f"Read {cell.strip()!r} with a decimal {mark}, like the other columns.")
        return mark
    # A comma-separated file has to quote a decimal comma, so a bare point there is a decimal.
    suspect = "comma" in proved and (table.separator != "," or grouped_by_points)
    suspect |= "point" not in proved and (
        table.separator == ";"
        or "€" in cell
        or (table.separator not in (None, ",") and _mixes_whole_and_pointed(column))
    )
    if "." in digits and not suspect:
        return "point"
    small, large = digits.replace(",", "."), re.sub("[.,]", "", digits)
    for_small, for_large = ("point", "comma") if "." in digits else ("comma", "point")
    raise CellError(
        cell, f"could mean {small} (give --decimal {for_small}) or {large} (--decimal {for_large})."
    )


def _mixes_whole_and_pointed(column: list[str]) -> bool:
    """As in 950 and 1.200. Decimals would be written 950.000 and 1.200, or 950 and 1.2."""
    digits = [number.digits for number in map(typed, sample_of(column)) if number]
    pointed = [each for each in digits if re.fullmatch(r"\d+\.\d{3}", each)]
    whole = [int(each) for each in digits if re.fullmatch(r"[1-9]\d{0,2}", each)]
    if not (whole and pointed):
        return False
    return any(each.endswith("0") for each in pointed) or min(whole) > max(map(float, pointed))


def _days(column: list[str], order: str | None) -> Floats:
    cells = [cell for cell in dict.fromkeys(column) if not is_missing(cell)]
    candidates: dict[str, list[float]] = {}
    furthest = 0
    for name, read in dates.readers(order).items():
        found: list[float] = []
        try:
            found.extend(map(read, cells))
        except ValueError:
            furthest = max(furthest, len(found))
            continue
        if found not in candidates.values():
            candidates[name] = found
        if all(map(_YEAR_FIRST.match, cells)):
            break
    if not candidates:
        raise CellError(cells[furthest], "is not a date, or not written like those above it.")
    first, *others = candidates.values()
    if others:
        doubtful = next(c for c, a, b in zip(cells, first, others[0], strict=True) if a != b)
        orders = " or ".join(f"--date-order {name}" for name in candidates)
        raise CellError(doubtful, f"could have the day or the month first. Give {orders}.")
    if len(cells) == len(column):
        return np.array(first)
    known = dict(zip(cells, first, strict=True))
    return np.array([known.get(cell, np.nan) for cell in column])
