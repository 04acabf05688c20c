"""Finding the table among titles, units, empty rows, footnotes and boxes beside it."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import itemgetter

from gdviz import limits
from gdviz.data.boxes import box_columns
from gdviz.data.header import Head, number_positions
from gdviz.data.numbers import is_missing, looks_numeric, typed
from gdviz.data.table import Row, Table, filled_width, places, plain_names
from gdviz.errors import GdvizError
from gdviz.options import DataOptions
from gdviz.text import count, one_line

_HEAD = 300
_ROWS_AT_ONCE = 200
"""More would outlive a round of the garbage collector, which is slower."""
_REMARKS = ("# ", "Source:", "Sources:", "Quelle:", "Note:", "Notes:")


def arrange(
    rows: Iterator[Row],
    source: str,
    options: DataOptions,
    *,
    separator: str | None = None,
    line_word: str = "line",
    notes: Sequence[str] = (),
) -> Table:
    head = list(islice(_not_empty(rows), _HEAD + (options.header or 0)))
    if not head:
        raise GdvizError(f"{source} is empty.")
    values = number_positions(head)
    wanted = options.x if options.y is None else (*options.x, options.y)
    beside: list[int] = []
    if separator != " " and (box := box_columns(head, values, wanted)):
        head = list(_not_empty(_without(head, box, beside)))
        rows = _without(rows, box, beside)
        values = number_positions(head)
    top = Head(head, values, source, separator)
    header, first = top.split(options.header)
    names = [one_line(cell) for cell in header[1]] if header else []
    if header and separator != "," and _has_row_numbers(head[first:], len(names)):
        names.insert(0, "")
    width = _table_width(names, head[first:])
    body = _Body(width, source, separator, header[1] if header else [], 0 in top.numeric, beside)
    body.read(chain(head[first:], rows))
    notes = list(notes)
    titles = first - 1 if header else first
    if skipped := titles + body.remarks:
        notes.append(f"Skipped {count(skipped, line_word)} of titles, units or notes.")
    if beside:
        where = places(line_word, sorted(set(beside)))
        notes.append(f"Left out the cells beside the table, in {where}.")
    names = names[:width] if header else [""] * width
    stand_ins = [f"column {n + 1}" for n in range(width)] if header else plain_names(width)
    return Table(
        source,
        tuple(name or stand_in for name, stand_in in zip(names, stand_ins, strict=True)),
        [body.cells[n::width] for n in range(width)],
        body.lines,
        line_word,
        separator,
        unnamed=frozenset(n for n, name in enumerate(names) if not name),
        has_header=bool(header),
        notes=tuple(notes),
    )


def _not_empty(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if "".join(row[1]).strip())


def _without(rows: Iterable[Row], box: set[int], beside: list[int]) -> Iterator[Row]:
    """Empty the box's cells, so that columns keep their numbers. `beside` gets their lines."""
    for line, cells in rows:
        kept = ["" if n in box else cell for n, cell in enumerate(cells)]
        if kept != cells:
            beside.append(line)
        yield line, kept


def _has_row_numbers(rows: list[Row], named: int) -> bool:
    """R and a printed data frame give their row numbers no name, not even an empty one."""
    numbers = [cells[0] for _, cells in rows if len(cells) == named + 1 and cells[-1]]
    return any(numbers == [str(n) for n in range(first, first + len(rows))] for first in (0, 1))


def _table_width(names: list[str], samples: list[Row]) -> int:
    widths = [filled_width(cells) for _, cells in samples]
    if not names:
        return max(sorted(set(widths), reverse=True), key=widths.count)
    # A header with trailing separators may leave its last columns unnamed.
    return max(1, filled_width(names), min(len(names), max(widths)))


@dataclass
class _Body:
    """Gathers the rows under the header, each made as wide as the table."""

    width: int
    source: str
    separator: str | None
    header: list[str]
    starts_with_numbers: bool
    beside: list[int]
    """The lines that have cells beside the table."""
    cells: list[str] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("q"))
    remarks: int = 0

    def read(self, rows: Iterator[Row]) -> None:
        while block := list(islice(rows, _ROWS_AT_ONCE)):
            lines, records = zip(*block, strict=True)
            if self._are_samples(records):
                self.cells += chain.from_iterable(records)
                self.lines.extend(lines)
            else:
                for row in _not_empty(block):
                    self._add(*row)
            if len(self.cells) > limits.DATA_CELLS:
                raise GdvizError(f"{self.source} is past the limit of {limits.DATA_CELLS:,} cells.")

    def _are_samples(self, records: Sequence[list[str]]) -> bool:
        """Whether `_add` would take each as it stands, found without a call for every row."""
        if set(map(len, records)) != {self.width} or self.header in records:
            return False
        firsts = "\0" + "\0".join(map(itemgetter(0), records))
        if any(f"\0{start}" in firsts for start in _REMARKS):
            return False
        short = [cells for cells in records if not cells[-1].strip()]
        return all(filled_width(cells) and not self._is_remark(cells) for cells in short)

    def _add(self, line: int, cells: list[str]) -> None:
        is_whole = len(cells) == self.width and cells[-1]
        if not is_whole or cells[0].startswith(_REMARKS) or cells == self.header:
            if self._is_remark(cells):
                self.remarks += 1
                return
            cells = self._fitted(line, cells)
        if any(cells):
            self.cells += cells
            self.lines.append(line)

    def _is_remark(self, cells: list[str]) -> bool:
        # Files that were joined repeat their header.
        if cells[0].startswith(_REMARKS) or cells == self.header:
            return True
        if self.separator == " ":
            return not any(map(looks_numeric, cells))
        if filled_width(cells) != 1 or typed(cells[0]) or looks_numeric(cells[0], dates=True):
            return False
        # A spreadsheet pads a footnote with empty cells, like a name with no values.
        return len(cells) != self.width or (self.starts_with_numbers and not is_missing(cells[0]))

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        is_wide = len(cells) > self.width and filled_width(cells) > self.width
        # A stray separator pushes cells along but leaves no gap, and a workbook has none.
        if is_wide and (self.separator is None or not cells[self.width].strip()):
            self.beside.append(line)
        elif is_wide or (self.separator == " " and len(cells) < self.width):
            raise GdvizError(
                f"{self.source}, line {line}: {count(filled_width(cells), 'cell')} where the table "
                f"has {self.width}. A separator inside a name or a number needs quotes round it; "
                "--separator and --header settle the layout."
            )
        return (cells + [""] * self.width)[: self.width]
