"""The options that choose columns, and those that settle what a file leaves ambiguous."""

import numbers
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gdviz.options.declaration import Kind, Options, option
from gdviz.options.kinds import choice, finite, is_integer, text, whole

Key = str | int
"""A column's name, or its number from 1."""

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|"}


def _read_key(value: Any) -> Key:
    if is_integer(value):
        return int(value)
    if not isinstance(value, str):
        raise ValueError(value)
    return value


def _read_keys(value: Any) -> tuple[Key, ...]:
    several = [value] if isinstance(value, str | numbers.Integral) else value
    return tuple(_read_key(each) for each in several)


def _read_separator(value: Any) -> str:
    separator = {**SEPARATORS, "\\t": "\t"}.get(str(value).lower(), str(value))
    if len(separator) != 1 or separator.isalnum() or separator in '"\r\n\0':
        raise ValueError(value)
    return separator


def _read_validation(value: Any) -> Any:
    """A fraction, a file's path, or in Python a table or a pair of x and y."""
    if isinstance(value, str) and re.fullmatch(r"[-+]?[\d.,]+(e-?\d+)? ?%?", value.strip()):
        digits, percent, _ = value.replace(",", ".").partition("%")
        value = float(digits) / (100 if percent else 1)
    if isinstance(value, numbers.Real):
        if not 0 <= finite(value) < 1:
            raise ValueError(value)
        return float(value)
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    if not (is_pair or isinstance(value, str | os.PathLike | Mapping) or hasattr(value, "columns")):
        raise ValueError(value)
    return value


_COLUMN = "a column's name or its number from 1"
_SEPARATOR = Kind("one character, or " + ", ".join(SEPARATORS), "CHAR", _read_separator)


@dataclass(frozen=True)
class DataOptions(Options):
    x: tuple[Key, ...] = option(
        (),
        Kind(_COLUMN, "COL", _read_keys, repeats=True),
        "Data",
        "A feature column, by name in any letter case or by number from 1. Repeat for several. "
        "Default: every numeric column but y and any identifiers.",
    )
    y: Key | None = option(
        None,
        Kind(_COLUMN, "COL", _read_key),
        "Data",
        "The column to predict, by name or number. Default: the last numeric column.",
    )
    sheet: str | None = option(
        None,
        text("NAME"),
        "Data",
        "A workbook's sheet, by name or by number from 1. Default: the first visible one with "
        "numbers.",
    )
    encoding: str | None = option(
        None,
        text("NAME"),
        "Data",
        "The file's text encoding, such as utf-8 or cp1252. Default: detected.",
    )
    separator: str | None = option(
        None,
        _SEPARATOR,
        "Data",
        "What separates the cells: comma, semicolon, tab, space, pipe or one character. "
        "Default: detected.",
    )
    header: int | None = option(
        None,
        whole(0),
        "Data",
        "The line that holds the column names, or 0 if none does. Default: detected.",
    )
    decimal: str | None = option(
        None,
        choice(["point", "comma"]),
        "Data",
        "The file's decimal mark, for when numbers such as 1,234 leave it open.",
    )
    date_order: str | None = option(
        None,
        choice(["dmy", "mdy", "ymd"]),
        "Data",
        "The order of day, month and year, for when dates such as 01/02/2024 leave it open.",
    )
    total_row: str | None = option(
        None,
        choice(["drop", "keep"]),
        "Data",
        "Whether summary rows, such as totals, subtotals, means and counts, are left out or are "
        "samples.",
    )
    validation: Any = option(
        None,
        Kind("a fraction of the rows below 1, or a file", "FRACTION|FILE", _read_validation),
        "Overfitting",
        "Hold out this fraction of the rows, such as 0.25, or another file's rows. They are only "
        "scored, never trained on.",
    )
    validation_sheet: str | None = option(
        None, text("NAME"), "Overfitting", "The sheet of that file, if it is a workbook."
    )
