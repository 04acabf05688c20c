"""Rows of cells from delimited text."""

import csv
import io
import re
from collections.abc import Iterator

from gdviz import limits
from gdviz.data.numbers import looks_numeric
from gdviz.data.table import Row
from gdviz.errors import GdvizError
from gdviz.reading import SEPARATORS, DataOptions

# A header gives the detector a few letters to go on, so it hears only the likely answers.
_SAVED_BY_SPREADSHEETS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (1250, 1251, 1252, 1253, 1254, 1255, 1256, 932, 949)),
    "gb18030",
)
_SNIFFED_CHARACTERS = 20_000
_SPACED_NUMBERS = re.compile(r"(^|\t) *-?[\d.]+( {2,}-?[\d.]+| -?\d*\.\d+)", re.MULTILINE)


def text_rows(content: bytes, source: str, options: DataOptions) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows."""
    text = _decoded(content, source, options.encoding)
    limits.refuse_above(limits.ROWS, max(map(text.count, "\r\n")) - 1, f"rows in {source}")
    separator = options.separator or _sniffed(text)
    return separator, _rows(text, separator, source)


def _decoded(content: bytes, source: str, encoding: str | None) -> str:
    import chardet

    everything = len(content) + 1
    encoding = encoding or chardet.detect(
        content, max_bytes=everything, include_encodings=_SAVED_BY_SPREADSHEETS
    ).get("encoding")
    if encoding is None:
        raise GdvizError(f"{source} is not text or a workbook. If it is text, give --encoding.")
    try:
        return content.decode(encoding).lstrip("\ufeff").replace("\0", "")
    except (LookupError, UnicodeError) as error:
        raise GdvizError(
            f"Cannot read {source} as {encoding} ({error}). Name its encoding with --encoding."
        ) from None


def _sniffed(text: str) -> str:
    from clevercsv import Detector

    lines = text[:_SNIFFED_CHARACTERS].splitlines()
    whole_lines = lines[:-1] if len(text) > _SNIFFED_CHARACTERS else lines
    # A title or a comment could outvote a short table, so only lines with digits are heard.
    heard = [line.strip(" ") for line in whole_lines if re.match(r"(?!# ).*\d", line)]
    sample = "\n".join(heard[-50:])
    dialect = Detector().detect(sample, delimiters=list(SEPARATORS.values())) if sample else None
    separator = str(dialect.delimiter) if dialect and dialect.delimiter else ","
    return " " if separator == "\t" and _SPACED_NUMBERS.search(sample) else separator


def _rows(text: str, separator: str, source: str) -> Iterator[Row]:
    lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    if separator == " ":
        lines = (_uncommented(line.replace("\t", " ").strip()) for line in lines)
    reader = csv.reader(_then_end_mark(lines), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise GdvizError(f"{source}, line {line}: a quote is never closed, or a cell is far too long.")


def _uncommented(line: str) -> str:
    """NumPy writes its header as a comment. A comment with numbers is no header and no sample."""
    if not line.startswith("#") or line.lower().startswith("#n/a"):
        return line
    words = line.lstrip("# ")
    return "" if any(map(looks_numeric, words.split())) else words


_END = "\uffff"
"""An unclosed quote swallows every later row, and this with them."""


def _then_end_mark(lines: Iterator[str]) -> Iterator[str]:
    yield from lines
    yield _END
