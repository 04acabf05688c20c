"""Rows of cells as plain text, Markdown, CSV or HTML."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

Cells = Sequence[Sequence[str]]
"""Rows of text. The first names the columns."""


def as_text(rows: Cells, left: Sequence[int] = ()) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def aligned(column: int, cell: str) -> str:
        return cell.ljust(widths[column]) if column in left else cell.rjust(widths[column])

    return "\n".join("  ".join(aligned(*each) for each in enumerate(row)).rstrip() for row in rows)


def as_markdown(rows: Cells) -> str:
    lines = [" | ".join(map(markdown_text, row)) for row in rows]
    lines.insert(1, " | ".join(["---"] * len(rows[0])))
    return "\n".join(f"| {line} |" for line in lines)


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|$~]", r"\\\g<0>", html.escape(text, quote=False))


def as_csv(rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(
        [
            f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) else cell
            for cell in row
        ]
        for row in rows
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
