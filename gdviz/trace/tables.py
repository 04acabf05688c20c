"""A trace's rows as columns, and any rows as text, Markdown, CSV or HTML."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gdviz.wording import column_figure

if TYPE_CHECKING:
    from gdviz.trace.trace import Trace

Cells = Sequence[Sequence[str]]
"""Rows of text. The first names the columns."""
_HEAD, _TAIL = 10, 5


def columns(trace: "Trace") -> dict[str, Any]:
    problem = trace.problem
    loss = re.sub("[- ]", "_", problem.loss_name.lower())
    padding = np.full((1, len(trace.parameters)), np.nan)
    derivatives, steps = np.vstack([trace.derivatives, padding]), np.vstack([trace.steps, padding])
    names = [
        "iteration",
        *trace.parameters,
        loss if loss.isidentifier() else "loss",
        *(f"{kind}_{name}" for kind in ("derivative", "step") for name in trace.parameters),
    ]
    numbers = np.arange(len(trace.values)) * trace.stride
    table: dict[str, Any] = {}
    for name, column in zip(
        names, [numbers, *trace.values.T, trace.loss, *derivatives.T, *steps.T], strict=True
    ):
        while name in table:  # A feature may be called "iteration" or "ssr".
            name += "_"
        table[name] = np.array(column)
    return table


def head_and_tail(trace: "Trace") -> Cells:
    table, last = columns(trace), trace.iterations
    # With many parameters, the derivatives and steps are left to the CSV.
    names = list(table)[: len(trace.parameters) + 2 if len(trace.parameters) > 3 else None]

    def row(number: int) -> list[str]:
        cells = (table[name][number] for name in names[1:])
        figures = ("" if np.isnan(cell) else column_figure(cell) for cell in cells)
        return [str(table["iteration"][number]), *figures]

    if last <= _HEAD + _TAIL + 5:
        return [names, *map(row, range(last + 1))]
    tail = range(last + 1 - _TAIL, last + 1)
    return [names, *map(row, range(_HEAD)), ["..."] * len(names), *map(row, tail)]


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
