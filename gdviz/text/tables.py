"""Rows of cells as plain text, Markdown, LaTeX, CSV or HTML."""

import csv
import html
import io
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from gdviz.text.inline_maths import with_dollars
from gdviz.text.latex import latex_text
from gdviz.text.markdown import markdown_text
from gdviz.text.plain import BEFORE_A_TERM

Cells = Sequence[Sequence[str]]
"""Rows of text. The first names the columns."""
_LATEX_SIZES = {78: ("small", 4), 88: ("footnotesize", 3), 96: ("scriptsize", 2.5)}
"""By the characters that then fit across an article: the type, and the points beside each cell."""
_SPLIT_WIDTH, _BETWEEN_COLUMNS = 88, 2
_LONGEST_CELL, _MOST_HEADING_LINES = 44, 3


def as_text(rows: Cells, left: Sequence[int] = ()) -> str:
    rows = [list(map(with_dollars, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def aligned(column: int, cell: str) -> str:
        return cell.ljust(widths[column]) if column in left else cell.rjust(widths[column])

    return "\n".join("  ".join(aligned(*each) for each in enumerate(row)).rstrip() for row in rows)


def as_markdown(rows: Cells, left: Sequence[int] | None = None) -> str:
    """If the `left` columns are given, the others are aligned right."""
    return markdown_table([list(map(markdown_text, row)) for row in rows], left)


def markdown_table(rows: Cells, left: Sequence[int] | None) -> str:
    """Of cells that are Markdown already."""
    rules = ["---" if left is None or n in left else "---:" for n in range(len(rows[0]))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], rules, *rows[1:]))


def as_latex(rows: Cells, left: Sequence[int] = ()) -> str:
    """A tabular that needs no package. Columns past the page's edge go in another, below it."""
    stacks, widths = [], []
    columns = list(zip(*rows, strict=True))
    is_wide = sum(max(map(len, each)) + _BETWEEN_COLUMNS for each in columns) > min(_LATEX_SIZES)
    for heading, *cells in columns:
        width = max(map(len, [*cells, *(heading.split() if is_wide else [heading])]), default=0)
        width = min(width, _LONGEST_CELL)
        lines = _wrapped(heading, width or 1)
        stacks.append(
            lines if len(lines) <= _MOST_HEADING_LINES else _wrapped(heading, _LONGEST_CELL)
        )
        widths.append(max(width, *map(len, stacks[-1])) + _BETWEEN_COLUMNS)
    room = next((room for room in _LATEX_SIZES if sum(widths) <= room), _SPLIT_WIDTH)
    parts = [[0]]
    for column in range(1, len(widths)):
        if len(parts[-1]) > 1 and sum(widths[n] for n in (*parts[-1], column)) > room:
            parts.append([0])
        parts[-1].append(column)

    def tabular(columns: list[int]) -> str:
        sides = ["l" if n in left else "r" for n in columns]
        head = [_stacked(stacks[n], side, "b") for n, side in zip(columns, sides, strict=True)]
        body = (
            [
                _stacked(_wrapped(row[n], _LONGEST_CELL), s, "t")
                for n, s in zip(columns, sides, strict=True)
            ]
            for row in rows[1:]
        )
        first, *rest = (" & ".join(cells) + r" \\" for cells in (head, *body))
        start = rf"\noindent\begin{{tabular}}{{{''.join(sides)}}}"
        return "\n".join([start, r"\hline", first, r"\hline", *rest, r"\hline", r"\end{tabular}"])

    tabulars = "\n\\par\\medskip\n".join(map(tabular, parts))
    size, padding = _LATEX_SIZES[room]
    start = rf"{{\par\medskip\{size}\setlength{{\tabcolsep}}{{{padding}pt}}"
    start += r"\renewcommand{\arraystretch}{1.2}"
    return "\n".join([start, tabulars, r"\par\medskip}"])


def _wrapped(text: str, width: int) -> list[str]:
    """An equation is broken only before a term."""
    terms = (each.replace(" ", "\0") for each in re.split(BEFORE_A_TERM, text))
    glued = " ".join(terms) if " = " in text else text
    lines = textwrap.wrap(glued, width, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines or [""]]


def _stacked(lines: list[str], side: str, level_with: str) -> str:
    if len(lines) == 1:
        return latex_text(lines[0])
    cells = r"\\".join(map(latex_text, lines))
    return rf"\begin{{tabular}}[{level_with}]{{@{{}}{side}@{{}}}}{cells}\end{{tabular}}"


def as_cell(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{text}" if re.match(r"\s*[=+\-@]", text) else text


def as_csv(rows: Iterable[Sequence[Any]]) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(
        [as_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue()


def as_html(rows: Cells, caption: str) -> str:
    def line(row: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    table = f"<table><thead>{line(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
    # The classes stop Jupyter from typesetting a name that has dollar signs.
    plain = 'class="tex2jax_ignore mathjax_ignore"'
    return f"<div {plain}>{table}<pre>{html.escape(caption)}</pre></div>"
