"""Clean comma-separated files and plain arrays."""

import csv
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gdviz.data.dataset import Dataset
from gdviz.data.options import DataOptions, Key
from gdviz.errors import GdvizError
from gdviz.files import PathLike


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...]
    lines: list[int]
    rows: list[list[str]]


def read_table(source: PathLike, options: DataOptions) -> Table:
    text = sys.stdin.read() if source == "-" else Path(source).read_text("utf-8-sig")
    rows = list(csv.reader(text.splitlines(), delimiter=options.separator or ","))
    if any(letter.isalpha() for letter in rows[0][-1]):
        return Table(tuple(rows[0]), list(range(2, len(rows) + 1)), rows[1:])
    names = (*(f"x{n}" for n in range(1, len(rows[0]))), "y")
    return Table(names, list(range(1, len(rows) + 1)), rows)


def read_dataset(source: PathLike, options: DataOptions, *, two_classes: bool = False) -> Dataset:
    table = read_table(source, options)

    def find(key: Key) -> int:
        folded = [name.casefold() for name in table.names]
        if str(key).casefold() in folded:
            return folded.index(str(key).casefold())
        if str(key).isdecimal():
            return int(key) - 1
        raise GdvizError(f"There is no column {key!r}. Choose from: {', '.join(table.names)}.")

    y = len(table.names) - 1 if options.y is None else find(options.y)
    xs = [find(key) for key in options.x] or [n for n in range(len(table.names)) if n != y]
    values = np.array([[row[n] for n in [*xs, y]] for row in table.rows], dtype=float)
    return Dataset(
        values[:, :-1],
        values[:, -1],
        tuple(table.names[n] for n in xs),
        table.names[y],
        classes=("0", "1") if two_classes else None,
        guessed=options.y is None or not options.x,
    )


def as_dataset(x: Any, y: Any, options: DataOptions, *, two_classes: bool = False) -> Dataset:
    values = np.asarray(x, dtype=float).reshape(len(x), -1)
    count = values.shape[1]
    names = ("x",) if count == 1 else tuple(f"x{n + 1}" for n in range(count))
    return Dataset(values, y, names, "y", classes=("0", "1") if two_classes else None)
