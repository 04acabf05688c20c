"""A table from delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, filterfalse, islice

from gdviz import limits
from gdviz.data.layout import arrange
from gdviz.data.numbers import looks_numeric
from gdviz.data.separator import find_separator
from gdviz.data.table import Row, Table
from gdviz.errors import GdvizError
from gdviz.options import DataOptions, flag

_TOP_LINES = 50
_END = "\uffff"
"""An unclosed quote swallows every later row, and this with them."""
# A header gives the detector a few letters to go on, so it hears only the likely answers.
_SAVED_BY_SPREADSHEETS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (1250, 1251, 1252, 1253, 1254, 1255, 1256, 932, 949)),
    "gb18030",
)


def text_table(content: bytes, source: str, options: DataOptions) -> Table:
    text, notes = text_of(content, source, options.encoding)
    return delimited_table(text, source, options, notes)


def text_of(content: bytes, source: str, given_encoding: str | None) -> tuple[str, list[str]]:
    """With a note, if its encoding had to be guessed."""
    encoding, notes = given_encoding or _guessed_encoding(content), []
    if encoding is None:
        raise GdvizError(f"{source} is not text or a workbook. If it is text, give --encoding.")
    if not given_encoding and not encoding.lower().startswith(("ascii", "utf")):
        notes.append(
            f"Guessed that {source} is in {encoding}. If a name looks wrong, give its "
            f"{flag('encoding')}, such as cp1252 for Western Europe and the Americas."
        )
    return _decoded(content, source, encoding), notes


def delimited_table(text: str, source: str, options: DataOptions, notes: list[str]) -> Table:
    limits.refuse_above(limits.ROWS, max(map(text.count, "\r\n")) - 1, f"rows in {source}")
    utf8 = text.encode()
    separator = options.separator or find_separator(_lines(utf8))
    rows = _rows(_lines(utf8), separator, source, has_quotes='"' in text or separator == " ")
    return arrange(rows, source, options, separator=separator, notes=notes)


def _guessed_encoding(content: bytes) -> str | None:
    import chardet

    # Rows of numbers would drown the few letters that tell, so the detector hears only lines that
    # are not ASCII, and just one of those that differ only in their numbers. UTF-16 stays whole.
    every = io.BytesIO(content.replace(b"\r", b"\n"))
    lines = [content] if b"\0" in content else filterfalse(bytes.isascii, every)
    sample = b"".join({line.translate(None, b"0123456789.,-"): line for line in lines}.values())
    guess = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_SAVED_BY_SPREADSHEETS
    )
    return guess["encoding"]


def _decoded(content: bytes, source: str, encoding: str) -> str:
    try:
        return content.decode(encoding).lstrip("\ufeff").replace("\0", "")
    except (LookupError, UnicodeError) as error:
        raise GdvizError(
            f"Cannot read {source} as {encoding} ({error}). Name its encoding with --encoding."
        ) from None


def _lines(utf8: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(utf8), "utf-8")


def _rows(lines: Iterator[str], separator: str, source: str, *, has_quotes: bool) -> Iterator[Row]:
    if separator == " ":
        top = list(islice(lines, _TOP_LINES))
        widths = Counter(len(line.split()) for line in top if _has_numbers(line))
        width = max(widths, key=widths.__getitem__, default=0)
        lines = chain((_names_quoted(line, width) for line in top), lines)
        lines = (_uncommented(line.replace("\t", " ").strip()) + "\n" for line in lines)
    reader = csv.reader(
        chain(lines, [_END] if has_quotes else []), delimiter=separator, skipinitialspace=True
    )
    line, end = 1, [_END]
    try:
        if not has_quotes:  # Then each line is a row.
            yield from enumerate(reader, 1)
            return
        for cells in reader:
            if reader.line_num > line:
                if cells[-1].endswith(_END):
                    break
                if _swallows_rows(cells, separator):
                    raise GdvizError(
                        f"{source}, line {line}: a quote opens here and closes only on line "
                        f"{reader.line_num}, which would make one cell of several rows. Remove it."
                    )
            elif cells == end:
                return
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        line = line if has_quotes else reader.line_num
    raise GdvizError(f"{source}, line {line}: a quote is never closed, or a cell is far too long.")


def _has_numbers(line: str) -> bool:
    return any(map(looks_numeric, line.split()))


def _names_quoted(line: str, width: int) -> str:
    """Above aligned columns, wider gaps part the names, and "Time (s)" is one of them."""
    if _has_numbers(line) or '"' in line:
        return line
    for gap in (r" {2,}|\s*\t\s*", r"\s+(?![\s(\[])"):
        names = re.split(gap, line.lstrip("# ").strip())
        if len(names) == width < len(line.lstrip("# ").split()):
            return " ".join(f'"{name}"' for name in names)
    return line


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a record of several lines is really several rows, and not one with a long remark."""
    lines = [line.split(separator) for line in separator.join(cells).split("\n")]
    whole = [line for line in lines if len(line) >= len(cells)]
    numbers = Counter(n for line in whole for n, cell in enumerate(line) if looks_numeric(cell))
    return max(numbers.values(), default=0) > 1


def _uncommented(line: str) -> str:
    """NumPy writes its header as a comment. A comment with numbers is no header and no sample."""
    if not line.startswith("#") or line.lower().startswith("#n/a"):
        return line
    words = line.lstrip("# ")
    return "" if _has_numbers(words) else words
