"""A file of any supported kind, as a `Table`."""

from dataclasses import replace

from gdviz.data.table import Table
from gdviz.errors import GdvizError
from gdviz.files import Input, PathLike, read_bytes
from gdviz.options import DataOptions


def read_table(path: PathLike, options: DataOptions) -> Table:
    content = read_bytes(path)
    table = _table(content, "standard input" if path == "-" else str(path), options)
    return replace(table, inputs=(Input.of(path, content),))


def _table(content: bytes, source: str, options: DataOptions) -> Table:
    from gdviz.data.text import text_table
    from gdviz.data.workbook import is_workbook, workbook_table

    if is_workbook(content):
        return workbook_table(content, source, options)
    if options.sheet is not None:
        raise GdvizError(f"--sheet needs a workbook, and {source} is a text file.")
    return text_table(content, source, options)
