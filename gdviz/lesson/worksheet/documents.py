"""A worksheet as plain text or as Markdown."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from gdviz.lesson.document import LINE_LENGTH, filled
from gdviz.lesson.worksheet.expression import Expression, latex_pieces
from gdviz.lesson.worksheet.sheet import (
    BLANK,
    Beside,
    Block,
    Cell,
    Equations,
    Heading,
    Named,
    Paragraph,
    Sheet,
    Table,
)
from gdviz.text import tables
from gdviz.text.inline_maths import with_dollars
from gdviz.text.markdown import display_maths, inline_maths, markdown_text
from gdviz.text.plain import BEFORE_A_TERM

_GAP, _FIELD, _INDENT = "_" * 8, "_" * 24, " " * 4
_LONGEST_FORMULA = 60


def as_text(sheet: Sheet) -> str:
    parts = [f"{sheet.title}\n{sheet.subtitle}", _fields(sheet)]
    for block in _in_order(sheet.blocks):
        match block:
            case Heading(text, is_minor):
                underline = ("-" if is_minor else "=") * len(with_dollars(text))
                parts.append(f"{text}\n{underline}")
            case Paragraph(text):
                parts.append(filled(text))
            case Equations(groups):
                is_spaced = any(len(group) > 1 for group in groups)
                lines = ("\n".join(map(_typed, group)) for group in groups)
                parts.append(("\n\n" if is_spaced else "\n").join(lines))
            case Table():
                rows = [list(map(_text_cell, row)) for row in (block.headings, *block.rows)]
                parts += [_typed(block.caption)] if block.caption else []
                parts.append(textwrap.indent(tables.as_text(rows), _INDENT))
    return with_dollars("\n\n".join(filter(None, parts)))


def _typed(line: Expression) -> str:
    """A long sum is broken before a sign."""
    lines = [_INDENT[1:]]
    for term in re.split(BEFORE_A_TERM, line.typed):
        if lines[-1].strip() and len(lines[-1]) + len(term) >= LINE_LENGTH:
            lines.append(_INDENT + _INDENT[1:])
        lines[-1] += f" {term}"
    return "\n".join(lines)


def _text_cell(cell: Cell) -> str:
    if isinstance(cell, Named):
        return f"{cell.name} ({cell.symbol.typed})"
    if isinstance(cell, Expression):
        return cell.typed
    return _GAP if cell == BLANK else cell or ""


def as_markdown(sheet: Sheet) -> str:
    parts = [
        f"# {markdown_text(sheet.title)}",
        *map(markdown_text, (sheet.subtitle, _fields(sheet))),
    ]
    for block in _in_order(sheet.blocks):
        match block:
            case Heading(text, is_minor):
                parts.append(f"{'###' if is_minor else '##'} {markdown_text(text)}")
            case Paragraph(text):
                parts.append(markdown_text(text))
            case Equations(groups, are_rules=True):
                pieces = (latex_pieces(line, _LONGEST_FORMULA) for each in groups for line in each)
                parts += (display_maths(piece) for each in pieces for piece in each)
            case Equations(groups):
                parts.append("\n".join(f"- {_inline(line)}" for each in groups for line in each))
            case Table():
                rows = [list(map(_markdown_cell, row)) for row in (block.headings, *block.rows)]
                parts += [_inline(block.caption)] if block.caption else []
                parts.append(tables.markdown_table(rows, left=()))
    return "\n\n".join(filter(None, parts)) + "\n"


def _inline(line: Expression) -> str:
    latex = (each.replace(r"\dfrac", r"\frac") for each in latex_pieces(line, _LONGEST_FORMULA))
    return " ".join(map(inline_maths, latex))


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, Named):
        return f"{markdown_text(cell.name)} ({_inline(cell.symbol)})"
    if isinstance(cell, Expression) and cell.value is None:
        return markdown_text(cell.text) if cell.is_word else _inline(cell)
    return markdown_text(_text_cell(cell))


def _fields(sheet: Sheet) -> str:
    return _INDENT.join(f"{field} {_FIELD}" for field in sheet.fields)


def _in_order(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Beside):
            # What is said about a table comes before it, and what is worked from it after.
            yield from (each for each in block.rest if isinstance(each, Paragraph))
            yield block.table
            yield from (each for each in block.rest if not isinstance(each, Paragraph))
        else:
            yield block
