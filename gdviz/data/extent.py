"""How far the cells of an xlsx or ods sheet reach, found without loading it.

calamine fills the whole rectangle in memory, so one stray cell far away would cost gigabytes.
"""

import io
import posixpath
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from gdviz import limits
from gdviz.errors import GdvizError

_CHUNK_BYTES = 1 << 22
_SMALL_AREA = 1_000_000
_MOST_CELLS_PER_VALUE = 20
_XLSX_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_XLSX_CELL = re.compile(rb' r="([A-Z]+)(\d+)"')
_XLSX_EMPTY_CELL_END = re.compile(rb'"></(?:\w+:)?c>')
_XLSX_HIDDEN = re.compile(rb'row [^>]*hidden="(?:1|true)"[^>]*(?<!/)>')
_ODS_ROW_END = re.compile(rb"</table:table-row>")
_ODS_HIDDEN = re.compile(rb'<table:table-row [^>]*visibility="(?:collapse|filter)"')
_ODS_ROWS = re.compile(rb'number-rows-repeated="(\d+)"')
_ODS_COLUMNS = re.compile(rb'number-columns-repeated="(\d+)"')


@dataclass
class Extent:
    height: int = 0
    width: int = 0
    values: int = 0
    hidden_rows: set[int] = field(default_factory=set)

    def add_row(self, row: int, width: int, values: int, *, is_hidden: bool) -> None:
        self.height, self.width = max(self.height, row), max(self.width, width)
        self.values += values
        if is_hidden:
            self.hidden_rows.add(row)

    def refuse_if_vast(self, source: str) -> None:
        area = self.height * self.width
        if area > max(_SMALL_AREA, _MOST_CELLS_PER_VALUE * self.values):
            raise GdvizError(
                f"{source} reaches row {self.height:,} and column {_letters(self.width)}, with "
                f"only {self.values:,} cells filled. Delete the stray cells far from the table "
                "(Ctrl+End finds them)."
            )
        limits.refuse_above(limits.DATA_CELLS, area, f"cells in {source}")


def ods_extents(content: bytes) -> list[Extent]:
    """One for each sheet; none if this is not an ods file."""
    extents: list[Extent] = []
    row = 0
    for piece in _rows(content, "content.xml", _ODS_ROW_END):
        if b"<table:table " in piece or not extents:
            extents.append(Extent())
            row = 0
        piece = piece[piece.rfind(b"<table:table-row") :]
        repeats = int(found[1]) if (found := _ODS_ROWS.search(piece)) else 1
        row += repeats
        if (last := piece.rfind(b"office:value-type")) >= 0:
            cells = piece[: piece.find(b">", last)]
            width = cells.count(b"<table:table-cell") + cells.count(b"<table:covered-table-cell")
            width += sum(int(each) - 1 for each in _ODS_COLUMNS.findall(cells))
            values = repeats * cells.count(b"office:value-type")
            extents[-1].add_row(row, width, values, is_hidden=bool(_ODS_HIDDEN.match(piece)))
    return extents


def xlsx_extent(content: bytes, sheet: str) -> Extent:
    """Empty if this is not an xlsx file."""
    extent = Extent()
    for piece in _rows(content, _xlsx_part(content, sheet), _XLSX_ROW_END):
        # Then only a cell with something in it has a closing tag.
        piece = _XLSX_EMPTY_CELL_END.sub(b'"/>', piece)
        last = piece.rfind(b' r="', 0, max(0, piece.rfind(b"c>")))
        if cell := _XLSX_CELL.match(piece, max(0, last)):
            is_hidden = b"hidden" in piece and bool(_XLSX_HIDDEN.search(piece))
            extent.add_row(int(cell[2]), _number(cell[1]), piece.count(b"c>"), is_hidden=is_hidden)
    return extent


def _xlsx_part(content: bytes, sheet: str) -> str:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            book, links = (
                ElementTree.fromstring(archive.read(f"xl/{name}"))
                for name in ("workbook.xml", "_rels/workbook.xml.rels")
            )
    except (BadZipFile, KeyError, ElementTree.ParseError):
        return ""
    entries = (each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    ids = [value for each in entries for key, value in each.items() if key.endswith("}id")]
    targets = (each.get("Target", "") for each in links if each.get("Id") in ids)
    return posixpath.join("/xl", next(targets, "")).lstrip("/")


def _rows(content: bytes, part: str, row_end: re.Pattern[bytes]) -> Iterator[bytes]:
    """The XML up to each row's end. What is wrong with a damaged file is calamine's to say."""
    try:
        with ZipFile(io.BytesIO(content)) as archive, archive.open(part) as file:
            yield from _split(file, row_end)
    except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error):
        return


def _split(file: IO[bytes], end: re.Pattern[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := file.read(max(_CHUNK_BYTES, len(rest))):
        *pieces, rest = end.split(rest + chunk)
        limits.refuse_above(limits.FILE_BYTES, len(rest), "bytes in one row of a workbook")
        yield from pieces


def _number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _letters(column: int) -> str:
    higher, last = divmod(column - 1, 26)
    return (_letters(higher) if higher else "") + chr(ord("A") + last)
