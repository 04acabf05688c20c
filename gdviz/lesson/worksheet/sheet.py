"""A worksheet as plain data, from which each format is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gdviz.lesson.worksheet.expression import Expression


class Named(NamedTuple):
    """A column of the data, and the symbol for it."""

    name: str
    symbol: Expression


Cell = str | Expression | Named | None
"""None where nothing belongs."""
BLANK = ""
"""A cell to fill in."""


class Heading(NamedTuple):
    text: str
    is_minor: bool = False


class Paragraph(NamedTuple):
    text: str


class Equations(NamedTuple):
    groups: Sequence[Sequence[Expression]]
    """Each group's lines stay together."""
    are_rules: bool = False
    """Whether they are the general formulas, which are set as mathematics on a page too."""


@dataclass(frozen=True)
class Table:
    headings: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    caption: Expression | None = None
    has_totals: bool = False
    """In its last row."""
    holds_answers: bool = False
    """Whether it is the one to fill in, or that one filled in."""


class Beside(NamedTuple):
    """On a page with room for it, the rest stands to the right of the table."""

    table: Table
    rest: Sequence[Paragraph | Equations | Table]


Block = Heading | Paragraph | Equations | Table | Beside


class Sheet(NamedTuple):
    title: str
    subtitle: str
    fields: Sequence[str]
    """What a student writes at the top."""
    blocks: Sequence[Block]
    space: str | None
    """The heading of the room for working that ends a page of questions."""
