"""Finding the table among titles, units, empty rows and footnotes."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from gdviz import limits
from gdviz.data.numbers import CURRENCY, UNIT, is_missing, looks_numeric
from gdviz.data.table import Row, Table, plain_names
from gdviz.errors import GdvizError
from gdviz.reading import DataOptions
from gdviz.wording import count, one_line

_HEAD = 300
_UNITS = re.compile(rf"[(\[].*[)\]]|[-:]+|units?|{UNIT}|{CURRENCY}", re.IGNORECASE)
_INDEX_NAMES = ("", "Unnamed: 0")


def arrange(
    rows: Iterator[Row],
    source: str,
    options: DataOptions,
    *,
    separator: str | None = None,
    line_word: str = "line",
    notes: Sequence[str] = (),
) -> Table:
    rows = (row for row in rows if "".join(row[1]).strip())
    head = list(islice(rows, _HEAD + (options.header or 0)))
    if not head:
        raise GdvizError(f"{source} is empty.")
    header, first = _split(head, source, options.header)
    widths = [_width(cells) for _, cells in head[first:]]
    names = [one_line(cell) for cell in header[1]] if header else []
    if header and separator != "," and _has_row_numbers(head[first:], len(names)):
        names.insert(0, "")
    width = max(1, _width(names)) if header else max(sorted(set(widths))[::-1], key=widths.count)
    # A header with trailing separators may leave its last columns unnamed.
    width = max(width, min(len(names), max(widths)))
    columns, lines, remarks = _columns(chain(head[first:], rows), width, source, separator)
    skipped = first - bool(header) + remarks
    left_out = [f"Skipped {count(skipped, line_word)} of titles, units or notes."] * bool(skipped)
    plain = plain_names(width)
    return Table(
        source,
        tuple(name or f"column {n}" for n, name in enumerate(names[:width] or plain, 1)),
        columns,
        lines,
        line_word,
        separator,
        has_index=bool(header) and names[0] in _INDEX_NAMES and width > 2,
        has_header=bool(header),
        notes=(*notes, *left_out),
    )


def _width(cells: list[str]) -> int:
    return max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _has_row_numbers(rows: list[Row], named: int) -> bool:
    """R and a printed data frame give their row numbers no name, not even an empty one."""
    numbers = [cells[0] for _, cells in rows if len(cells) == named + 1 and cells[-1]]
    return any(numbers == [str(n) for n in range(first, first + len(rows))] for first in (0, 1))


def _split(head: list[Row], source: str, header_line: int | None) -> tuple[Row | None, int]:
    """The header, and where in `head` the samples start."""
    values = [
        {n for n, cell in enumerate(cells) if looks_numeric(cell, dates=True)} for _, cells in head
    ]
    with_values = [row for row in values if row]
    if not with_values:
        raise GdvizError(f"{source} has no rows of numbers.")
    # The later rows say which columns hold numbers: export details come first.
    later = with_values[len(with_values) // 2 :]
    numeric = {n for n in set().union(*later) if 2 * sum(n in row for row in later) >= len(later)}
    numeric = numeric or later[-1]
    lines = [line for line, _ in head]
    if header_line:
        if header_line not in lines[:-1]:
            raise GdvizError(f"--header {header_line}: that line of {source} is empty or the last.")
        at = lines.index(header_line)
    else:
        most = max(len(row & numeric) for row in values)
        complete = next(n for n, row in enumerate(values) if len(row & numeric) >= min(most, 2))
        found = None if header_line == 0 else _header(head, values, numeric, complete, source)
        if found is None:
            width = len(head[complete][1])
            usable = (row & numeric and len(head[n][1]) >= width for n, row in enumerate(values))
            return None, next(n for n, is_sample in enumerate(usable) if is_sample)
        at = found
    has_units = at + 2 < len(head) and not values[at + 1] and _has_text(head[at + 1][1], numeric)
    return head[at], at + 1 + (has_units and _is_units(head[at + 1][1], numeric))


def _header(
    head: list[Row], values: list[set[int]], numeric: set[int], complete: int, source: str
) -> int | None:
    """The last row of names above the first complete sample, unless it holds only units."""
    line, cells = head[complete]
    if not cells[0] and cells[1:] == [str(n) for n in range(len(cells) - 1)]:
        return complete  # What pandas writes for unnamed columns.
    candidates = [
        n
        for n, (_, names) in enumerate(head[:complete])
        if not values[n] & numeric
        and _has_text(names, numeric)
        and sum(bool(name.strip()) for name in names) >= min(2, _width(cells) - (not names[0]))
    ]
    if not candidates:
        years = [row for row in head[complete : complete + 2] if _has_years(row[1], numeric)]
        if years == [head[complete]] and len(head) > complete + 1:
            raise GdvizError(
                f"{source}, line {line}: these years could be column names (give --header {line}) "
                "or a sample (--header 0)."
            )
        return None
    last = candidates[-1]
    return last - 1 if last - 1 in candidates and _is_units(head[last][1], numeric) else last


def _has_years(cells: list[str], numeric: set[int]) -> bool:
    return sum(bool(re.fullmatch(r"(19|20)\d\d", cells[n])) for n in numeric if n < len(cells)) > 1


def _has_text(cells: list[str], numeric: set[int]) -> bool:
    return any(not is_missing(cells[n]) for n in numeric if n < len(cells))


def _is_units(cells: list[str], numeric: set[int]) -> bool:
    filled = [cells[n].strip() for n in numeric if n < len(cells) and cells[n].strip()]
    return 2 * sum(bool(_UNITS.fullmatch(cell)) for cell in filled) >= len(filled)


def _columns(
    rows: Iterable[Row], width: int, source: str, separator: str | None
) -> tuple[list[list[str]], Sequence[int], int]:
    """The cells by column, each row's line, and how many lines were only remarks."""
    cells_in_order: list[str] = []
    lines = array("q")
    remarks = 0
    for line, cells in rows:
        if len(cells) != width or cells[0].startswith("# "):
            if _is_remark(cells, separator):
                remarks += 1
                continue
            if _width(cells) > width or (separator == " " and len(cells) < width):
                raise GdvizError(
                    f"{source}, line {line}: {count(_width(cells), 'cell')} where the table has "
                    f"{width}. A separator inside a name or a number needs quotes round it; "
                    "--separator and --header settle the layout."
                )
            cells = (cells + [""] * width)[:width]
        cells_in_order += cells
        lines.append(line)
        if len(cells_in_order) > limits.DATA_CELLS:
            raise GdvizError(f"{source} is past the limit of {limits.DATA_CELLS:,} cells.")
    return [cells_in_order[n::width] for n in range(width)], lines, remarks


def _is_remark(cells: list[str], separator: str | None) -> bool:
    if separator == " ":
        return not any(map(looks_numeric, cells))
    return cells[0].startswith("# ") or (_width(cells) == 1 and not looks_numeric(cells[0]))
