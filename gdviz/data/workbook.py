"""A table from an xlsx, xls or ods workbook."""

import io
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

from gdviz import limits
from gdviz.data.header import number_positions
from gdviz.data.layout import arrange
from gdviz.data.table import Row, Table
from gdviz.errors import GdvizError
from gdviz.options import DataOptions, flag
from gdviz.text import count, listed

_ROWS_JUDGED = 300


class _Sheet(NamedTuple):
    name: str
    rows: list[tuple[int, list[Any]]]
    hidden_rows: set[int]


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_table(content: bytes, source: str, options: DataOptions) -> Table:
    from python_calamine import CalamineError

    try:
        book = _Book(content, source)
        sheet = book.best() if options.sheet is None else book.named(options.sheet)
    except CalamineError as error:
        raise GdvizError(f"Cannot read {source} as a workbook: {error}.") from None
    notes = []
    if options.sheet is None and len(book.names) > 1:
        notes.append(f"Read sheet {sheet.name!r} of {len(book.names)}; --sheet picks another.")
    rows, source = map(_as_text, sheet.rows), f"{source} (sheet {sheet.name!r})"
    table = arrange(rows, source, options, line_word="row", notes=notes)
    hidden = [row for row, line in enumerate(table.lines) if line in sheet.hidden_rows]
    if hidden:
        note = f"Included {count(len(hidden), 'hidden row')}: {table.places(hidden)}."
        table = replace(table, notes=(*table.notes, note))
    return replace(table, may_have_formulas=True)


class _Book:
    def __init__(self, content: bytes, source: str) -> None:
        from python_calamine import CalamineWorkbook

        from gdviz.data.extent import ods_extents

        self._content, self._source = content, source
        # Opening an ods file loads all of its sheets.
        self._ods_extents = ods_extents(content)
        for number, extent in enumerate(self._ods_extents, 1):
            extent.refuse_if_vast(f"{source} (sheet {number})")
        self._book: CalamineWorkbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.names = self._book.sheet_names

    def named(self, wanted: str) -> _Sheet:
        by_number = {str(number): name for number, name in enumerate(self.names, 1)}
        known = by_number | {name.casefold(): name for name in self.names}
        if wanted.casefold() not in known:
            sheets = listed([repr(name) for name in self.names], most=30)
            raise GdvizError(f"{self._source} has no sheet {wanted!r}. Its sheets are {sheets}.")
        return self._load(known[wanted.casefold()])

    def best(self) -> _Sheet:
        """The first visible sheet with two columns of numbers or else that with most numbers."""
        from python_calamine import SheetVisibleEnum

        sheets = self._book.sheets_metadata
        hidden = [each.name for each in sheets if each.visible != SheetVisibleEnum.Visible]
        best, most = None, 0
        for sheet in (self._load(name) for name in self.names if name not in hidden):
            top = [_as_text(row) for row in sheet.rows[:_ROWS_JUDGED]]
            counts = [len(positions) for positions in number_positions(top)]
            # Excel puts the report of a regression on a new sheet, before that of its data.
            is_report = bool(top) and top[0][1][0] == "SUMMARY OUTPUT"
            if is_report and len(self.names) > 1:
                continue
            if sum(each > 1 for each in counts) > 1:
                return sheet
            if sum(counts) > most:
                best, most = sheet, sum(counts)
        if best and (most > 1 or not hidden):
            return best
        if not hidden:
            raise GdvizError(
                f"No sheet of {self._source} has numbers. If it has formulas, they were never "
                "calculated: open it in a spreadsheet program and save it."
            )
        names = listed([repr(name) for name in hidden], joiner="or")
        raise GdvizError(
            f"No visible sheet of {self._source} has numbers. To read a hidden one ({names}), "
            f"name it with {flag('sheet')}."
        )

    def _load(self, name: str) -> _Sheet:
        from gdviz.data.extent import xlsx_extent

        source = f"{self._source} (sheet {name!r})"
        is_ods = len(self._ods_extents) == len(self.names)
        extent = (
            self._ods_extents[self.names.index(name)]
            if is_ods
            else xlsx_extent(self._content, name)
        )
        extent.refuse_if_vast(source)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        limits.refuse_above(limits.DATA_CELLS, sheet.height * sheet.width, f"cells in {source}")
        rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
        return _Sheet(
            name, [row for row in rows if row[1].count("") < len(row[1])], extent.hidden_rows
        )


def _as_text(row: tuple[int, list[Any]]) -> Row:
    return row[0], [_text(cell) for cell in row[1]]


def _text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        return f"{_text(cell.total_seconds())} s"
    if not isinstance(cell, float):
        return str(cell)
    # With a fourth decimal, a stored 1.234 can never pass for a typed thousands point.
    text = repr(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
