"""Columns that name or count the rows, and so say nothing about them."""

import re
from itertools import pairwise

from gdviz.data.numbers import is_missing
from gdviz.data.table import Column, Table

_THING = (
    "user|customer|client|student|patient|employee|emp|member|subject|participant|respondent|"
    "passenger|product|item|order|invoice|account|ticket|transaction|serial|roll|record|row|case|"
    "sample|obs|phone|ref|reference|s|sr|sl|lfd"
)
_ID = re.compile(
    rf"(.* )?(id|uid|uuid|pid|identifier)|id .*|({_THING})id|(zip|post|postal) ?code|zip"
)
"""These identify whatever whole numbers they hold."""
_SERIAL = re.compile(
    rf"no|nr|[#№]|n[°º]|({_THING}) ?(no|nr|num|number|code|#)|serial|roll|row ?names?|code"
)
"""These identify if no value comes twice."""
_COUNTER = re.compile(rf"index|idx|s/?n|instant|number|num|level 0|{_THING}")
"""These identify only if they count the rows: an index may also be of prices."""
_NAMED_BY_A_LIBRARY = re.compile(r"Unnamed: \d+(\.\d+)?|\.\.\.\d+|_c0")
_ROWS_JUDGED = 10_000


def is_identifier(table: Table, index: int) -> bool:
    name = _words(table.names[index])
    if not (_ID.fullmatch(name) or _SERIAL.fullmatch(name)):
        return False
    cells = _cells(table.columns[index])
    if any(re.fullmatch(r"-?\d*[.,]\d\d?|0[.,]\d+", cell) for cell in cells):
        return False  # ID is also an inner diameter, and NO a gas.
    return bool(_ID.fullmatch(name)) or len(set(cells)) == len(cells)


def is_index(table: Table, index: int, *, is_first: bool) -> bool:
    name = table.names[index]
    is_unnamed = index in table.unnamed or bool(_NAMED_BY_A_LIBRARY.fullmatch(name))
    if is_unnamed and table.has_header and is_first:
        return True
    if is_unnamed and not (table.has_header or is_first):
        return False
    return (is_unnamed or bool(_COUNTER.fullmatch(_words(name)))) and _counts(table.columns[index])


def _words(name: str) -> str:
    """PassengerId and "Serial No." become "passenger id" and "serial no"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.:-]", " ", name)
    return " ".join(spaced.lower().split())


def _cells(column: Column) -> list[str]:
    cells = (str(cell).strip() for cell in column[:_ROWS_JUDGED])
    return [re.sub(r"\.0*$", "", cell) for cell in cells if not is_missing(cell)]


def _counts(column: Column) -> bool:
    """From 0 or 1 upwards, though a few rows may have been deleted."""
    try:
        numbers = [float(cell) for cell in _cells(column)]
    except ValueError:
        return False
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    if len(numbers) < 3 or numbers[0] not in (0, 1) or min(steps) < 1:
        return False
    return steps.count(1) >= 0.9 * len(steps)
