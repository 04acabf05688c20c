"""Named columns whose cells have not been interpreted yet."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from gdviz.errors import GdvizError
from gdviz.files import Input
from gdviz.reading import Key
from gdviz.wording import listed

Row = tuple[int, list[str]]
"""A line number and that line's cells."""
Column = list[str] | NDArray[Any]
"""Text as typed, or an array that already holds numbers or dates."""


@dataclass(frozen=True)
class Table:
    source: str
    names: tuple[str, ...]
    columns: Sequence[Column]
    lines: Sequence[int]
    line_word: str = "line"
    separator: str | None = None
    has_index: bool = False
    """Whether the first column only numbers the rows."""
    has_header: bool = True
    notes: tuple[str, ...] = ()
    inputs: tuple[Input, ...] = ()

    def find(self, key: Key) -> int:
        """The position of a column: by its exact name, its name in any case, or its number."""
        for same in (str, _folded):
            matches = [n for n, name in enumerate(self.names) if same(name) == same(str(key))]
            if isinstance(key, str) and len(matches) > 1:
                numbers = listed([str(n + 1) for n in matches], joiner="or")
                raise GdvizError(
                    f"{self.source} has several columns named {key!r}. Choose by number: {numbers}."
                )
            if isinstance(key, str) and matches:
                return matches[0]
        if str(key).strip().isdecimal() and 1 <= int(key) <= len(self.names):
            return int(key) - 1
        columns = listed([f"{n} {name!r}" for n, name in enumerate(self.names, 1)], most=60)
        raise GdvizError(f"{self.source} has no column {key!r}. Its columns are {columns}.")

    def only(self, rows: list[int]) -> "Table":
        columns = [
            [each[row] for row in rows] if isinstance(each, list) else each[rows]
            for each in self.columns
        ]
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])

    def fault(self, column: int, row: int, problem: str) -> GdvizError:
        return GdvizError(
            f"{self.source}, {self.line_word} {self.lines[row]}, column {self.names[column]!r}: "
            f"{str(self.columns[column][row]).strip()!r:.60} {problem}"
        )


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().lstrip("#").split())


def plain_names(width: int) -> list[str]:
    """For columns that come without names."""
    return ["x", "y"] if width == 2 else [*(f"x{n}" for n in range(1, width)), "y"]
