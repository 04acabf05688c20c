"""The page: its size in design pixels, its header, and the cells of its panels."""

import math
from dataclasses import dataclass

from gdviz.options import PictureOptions
from gdviz.scene.geometry import Box
from gdviz.scene.labels import RIGHT, Label
from gdviz.scene.marks import Mark
from gdviz.scene.theme import THEMES, Theme

MARGIN, GAP = 20, 18
_SMALLEST_LEGIBLE = 0.72


@dataclass(frozen=True)
class Page:
    pixels: tuple[int, int]
    scale: float
    theme: Theme

    @classmethod
    def of(cls, options: PictureOptions, least: tuple[int, int]) -> "Page":
        """A larger picture scales the design. A small one is laid out afresh, to stay legible."""
        width, height = options.size
        scale = max(math.sqrt(width * height / (960 * 540)), _SMALLEST_LEGIBLE)
        return cls(
            options.size, min(scale, width / least[0], height / least[1]), THEMES[options.theme]
        )

    @property
    def box(self) -> Box:
        return Box(0, 0, self.pixels[0] / self.scale, self.pixels[1] / self.scale)

    @property
    def inner(self) -> Box:
        return Box(MARGIN, 10, self.box.right - MARGIN, self.box.bottom - 10)

    @property
    def is_small(self) -> bool:
        return self.box.height < 450

    def header(self, title: str, subtitle: str, counter_width: float) -> tuple[list[Mark], float]:
        """The marks, and where the room below them begins."""
        inner, theme = self.inner, self.theme
        heading = Label(
            title, inner.left, self._title_line, 18 if self.is_small else 22, theme.ink, bold=True
        )
        below = Label(
            subtitle, inner.left, heading.y + (20 if self.is_small else 25), 13.5, theme.muted
        )
        fits = below.width * 0.88 <= inner.width
        lines = [below.within(inner.width)] if fits else below.wrapped(inner.width, 2, 1.25)
        marks: list[Mark] = [heading.within(inner.width - counter_width - GAP, 0.72), *lines]
        return marks, lines[-1].y + (14 if self.is_small else 21)

    def counter(self, text: str) -> Label:
        return Label(
            text,
            self.inner.right,
            self._title_line,
            14 if self.is_small else 16,
            self.theme.ink,
            RIGHT,
            role="counter",
        )

    @property
    def _title_line(self) -> float:
        return 19 if self.is_small else 26


def cells(area: Box, count: int) -> list[Box]:
    """The grid whose plots come out largest."""

    def smallest_plot(columns: int) -> float:
        cell = area.grid(count, columns, GAP)[0]
        return min(cell.width - 55, 1.15 * (cell.height - 80))

    return area.grid(count, max(range(1, count + 1), key=smallest_plot), GAP)
