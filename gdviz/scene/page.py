"""The page: its size in design pixels, its header, and the cells of its panels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from gdviz.options import PictureOptions
from gdviz.scene import sizes
from gdviz.scene.cell import Cell
from gdviz.scene.geometry import Box
from gdviz.scene.marks import BASELINE, RIGHT, Label, Mark
from gdviz.scene.sizes import GAP, MARGIN, TOP_MARGIN, BySize
from gdviz.scene.theme import Theme, theme_for
from gdviz.scene.typesetting import Typesetter
from gdviz.text import Words
from gdviz.text.inline_maths import is_tall

_SMALLEST_LEGIBLE_SCALE = 0.8
_SMALL_BELOW, _SHRUNK = 450, 0.88
_TITLE_LINE, _BELOW_TITLE, _SUBTITLE_LINE = BySize(21, 16), BySize(21, 16), 21
_ABOVE_TALL_TITLE, _BELOW_TALL_TITLE = 10, 15
_ROUND_A_PLOT = 55, 80
"""About how much of a cell's width and height its heading and rulers take."""
_BEST_ASPECT = 1.15


@dataclass(frozen=True)
class Page:
    pixels: tuple[int, int]
    scale: float
    """Pixels to a design pixel."""
    theme: Theme
    typesetter: Typesetter
    words: Words
    font: str | None = None
    """The family that the typesetter measures, if it is not gdviz's own."""
    reserved: float = 0
    """Design pixels along the bottom that are kept for a caption."""
    has_tall_title: bool = False

    @classmethod
    def of(
        cls, options: PictureOptions, least: tuple[int, int], typesetter: Typesetter, words: Words
    ) -> Self:
        """A larger picture scales the design. A small one is laid out afresh, to stay legible."""
        width, height = options.size
        scale = max(math.sqrt(width * height / math.prod(sizes.SLIDE)), _SMALLEST_LEGIBLE_SCALE)
        scale = min(scale, width / least[0], height / least[1])
        theme, tall = theme_for(options), is_tall(words.own(options.title or ""))
        return cls(options.size, scale, theme, typesetter, words, options.font, has_tall_title=tall)

    @cached_property
    def box(self) -> Box:
        return Box(0, 0, self.pixels[0] / self.scale, self.pixels[1] / self.scale)

    @cached_property
    def inner(self) -> Box:
        bottom = self.box.bottom - TOP_MARGIN - self.reserved
        return Box(MARGIN, TOP_MARGIN, self.box.right - MARGIN, bottom)

    @cached_property
    def is_small(self) -> bool:
        return self.box.height < _SMALL_BELOW

    def pick(self, size: BySize) -> float:
        return size.small if self.is_small else size.normal

    def cell(self, box: Box) -> Cell:
        return Cell(box, self.theme, self.typesetter, self.words)

    def header(
        self, title: str, subtitles: Sequence[str], counter_width: float, latex: str | None = None
    ) -> tuple[list[Mark], float]:
        """The marks, and where the room below them begins.

        A formula and the longest subtitle that fits follow the title, on its line if they can.
        """
        inner, theme, setter, y = self.inner, self.theme, self.typesetter, self._title_line
        below = _BELOW_TALL_TITLE if self.has_tall_title else 0
        heading = setter.label(title, inner.left, y, self.pick(sizes.TITLE), theme.ink, bold=True)
        right = inner.right - counter_width - GAP
        line = [setter.fit(heading, right - inner.left, smallest=0.72)]
        rest = [setter.label(latex, 0, 0, sizes.FORMULA, theme.ink, maths=True)] if latex else []
        room = right - line[0].box.right - GAP if self.is_small else inner.width
        if subtitle := setter.first_fitting(subtitles, sizes.SUBTITLE, room):
            rest.append(setter.label(subtitle, 0, 0, sizes.SUBTITLE, theme.muted, role="subtitle"))
        for label in rest:
            x = line[-1].box.right + GAP
            if x + _SHRUNK * label.width > right:
                if self.is_small and not label.maths:
                    continue  # The plots need the room more.
                x, y, right, below = inner.left, y + below + _SUBTITLE_LINE, inner.right, 0
            # All on a line share the title's baseline.
            placed = label.at(x, y + BASELINE * (self.pick(sizes.TITLE) - label.size))
            line.append(setter.fit(placed, right - x, smallest=0 if label.maths else 0.8))
        return [*line], y + below + self.pick(_BELOW_TITLE)

    @property
    def _title_line(self) -> float:
        return self.pick(_TITLE_LINE) + (_ABOVE_TALL_TITLE if self.has_tall_title else 0)

    def counter(self, text: str) -> Label:
        place, size = (self.inner.right, self._title_line), self.pick(sizes.COUNTER)
        return self.typesetter.label(text, *place, size, self.theme.ink, RIGHT, role="counter")


def best_grid(area: Box, count: int, gap: float = GAP) -> list[Box]:
    """The cells whose plots come out largest."""

    def smallest_plot(columns: int) -> float:
        cell, (across, down) = area.grid(count, columns, gap)[0], _ROUND_A_PLOT
        return min(cell.width - across, _BEST_ASPECT * (cell.height - down))

    return area.grid(count, max(range(1, count + 1), key=smallest_plot), gap)
