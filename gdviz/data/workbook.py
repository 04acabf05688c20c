"""Rows of cells from an xlsx, xls or ods workbook."""

import io
from collections.abc import Iterator
from typing import Any

from gdviz import limits
from gdviz.data.numbers import looks_numeric
from gdviz.data.table import Row
from gdviz.errors import GdvizError
from gdviz.wording import listed


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheet_rows(
    content: bytes, source: str, wanted: str | None
) -> tuple[str, Iterator[Row], list[str]]:
    """The sheet's name for messages, its rows, and notes for the user."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        for name in names if wanted is None else [_named(wanted, names, source)]:
            sheet = book.get_sheet_by_name(name)
            limits.refuse_above(limits.DATA_CELLS, sheet.height * sheet.width, f"cells in {source}")
            rows = sheet.to_python(skip_empty_area=False)
            if wanted is not None or _has_samples(rows):
                break
        else:
            raise GdvizError(f"No sheet of {source} has numbers in two columns.")
    except CalamineError as error:
        raise GdvizError(f"Cannot read {source} as a workbook: {error}.") from None
    guessed = wanted is None and len(names) > 1
    notes = [f"Read sheet {name!r} of {len(names)}; --sheet picks another."] if guessed else []
    cells = ((line, [_text(cell) for cell in row]) for line, row in enumerate(rows, 1))
    return f"{source} (sheet {name!r})", cells, notes


def _named(wanted: str, names: list[str], source: str) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    known = by_number | {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        sheets = listed([repr(name) for name in names], most=30)
        raise GdvizError(f"{source} has no sheet {wanted!r}. Its sheets are {sheets}.")
    return known[wanted.casefold()]


def _has_samples(rows: list[list[Any]]) -> bool:
    return any(sum(looks_numeric(_text(cell), dates=True) for cell in row) > 1 for row in rows)


def _text(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # With a fourth decimal, a stored 1.234 can never pass for a typed thousands point.
    text = repr(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
