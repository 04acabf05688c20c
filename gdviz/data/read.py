"""A file of any supported kind, as a `Table`."""

from dataclasses import replace

from gdviz.data.layout import arrange
from gdviz.data.table import Table
from gdviz.data.text import text_rows
from gdviz.data.workbook import is_workbook, sheet_rows
from gdviz.errors import GdvizError
from gdviz.files import Input, PathLike, read_bytes
from gdviz.reading import DataOptions


def read_table(path: PathLike, options: DataOptions) -> Table:
    content = read_bytes(path)
    table = _table(content, "standard input" if path == "-" else str(path), options)
    return replace(table, inputs=(Input.of(path, content),))


def _table(content: bytes, source: str, options: DataOptions) -> Table:
    if is_workbook(content):
        source, rows, notes = sheet_rows(content, source, options.sheet)
        return arrange(rows, source, options, line_word="row", notes=notes)
    if options.sheet is not None:
        raise GdvizError(f"--sheet needs a workbook, and {source} is a text file.")
    separator, rows = text_rows(content, source, options)
    return arrange(rows, source, options, separator=separator)
