"""One idea of a lesson: its words, its formulas, and what its picture is to show."""

from dataclasses import dataclass
from typing import Literal

from gdviz.arrays import Floats, Indices
from gdviz.lesson.latex import Formula
from gdviz.text import Phrase

Kind = Literal[
    "guess", "residuals", "squares", "log-loss",
    "sweep", "pull", "tangent", "nudge", "terms", "fit-terms",
    "step", "shrinking", "overshoot",
    "bowl", "contours", "tour", "path",
]  # fmt: skip


@dataclass(frozen=True)
class Visual:
    kind: Kind
    begin: Floats
    end: Floats
    """The model moves from `begin` to `end`."""
    row: int = 0
    parameter: int = 0
    samples: tuple[int, ...] = ()
    """Those whose squares are drawn."""
    stops: tuple[float, ...] = ()
    """Where the parameter lands, one step after another."""
    batch: Indices | None = None
    """The only rows that count on this slide."""


@dataclass(frozen=True)
class Slide:
    chapter: Phrase
    caption: list[Phrase]
    """Its sentences."""
    visual: Visual
    formulas: list[Formula]
