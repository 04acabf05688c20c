"""Illustrations of the samples alone: the first guess, the residuals and their squares."""

from functools import cached_property

import numpy as np

from gdviz.lesson.illustrations.illustration import Spans, WithSamples
from gdviz.lesson.slide import Slide
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Label, Line, Mark, Shape
from gdviz.scene.typesetting import clear_of

_SQUARE_OPACITY, _OTHER_RESIDUALS = 0.14, 0.25
_MOVE, _SQUARING = (0.05, 0.3), 0.7


class Residuals(WithSamples):
    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self.plot_samples([self.visual.begin, self.visual.end])

    @classmethod
    def spans(cls, slide: Slide) -> Spans:
        return [] if np.array_equal(slide.visual.begin, slide.visual.end) else [_MOVE]

    def marks(self, progress: float) -> list[Mark]:
        begin, end = self.visual.begin, self.visual.end
        return self.lit_model(begin + sum(self.fractions(progress)) * (end - begin), progress)


class Guess(Residuals):
    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self.static = [mark for mark in self.static if mark.role != "aside"]

    @classmethod
    def settled(cls, slide: Slide, spans: Spans, progress: float) -> float:
        """The first frame is the poster, so it is complete."""
        return 1

    def marks(self, progress: float) -> list[Mark]:
        return [mark for mark in self.model(self.visual.begin) if mark.role != "residuals"]


class Squares(Residuals):
    """One after another, and only the few that the formula has. More would merge into a slab."""

    seconds = 4.5

    @classmethod
    def spans(cls, slide: Slide) -> Spans:
        each = _SQUARING / len(slide.visual.samples)
        return [(n * each, (n + 0.6) * each) for n in range(len(slide.visual.samples))]

    @cached_property
    def _behind(self) -> list[Mark]:
        marks = self.model(self.visual.begin)
        has_all = len(self.visual.samples) == len(self.fit.data)
        return marks if has_all else self.dimmed(marks, _OTHER_RESIDUALS)

    def marks(self, progress: float) -> list[Mark]:
        axes, colour, rows = self.fit.axes, self.theme.error, np.array(self.visual.samples)
        box, marks, squares = axes.box, self._behind, list[Mark]()
        ends = self.fit.residual_ends(self.run, self.visual.begin, rows, axes)
        data, taken, areas = self.fit.data, list[Box](), list[Label]()
        residuals = data.y[rows] - self.run.predict(self.visual.begin, data.x[rows])
        each = zip(self.fractions(progress), residuals, *ends, strict=True)
        for grown, residual, (x, top), (_, bottom) in each:
            side, heights = abs(bottom - top), sorted([top, bottom])
            left, right = (Box(at, heights[0], at + side, heights[1]) for at in (x - side, x))
            taken.append(min(right, left, key=lambda square: _clutter(square, box, taken)))
            far = x + grown * (side if taken[-1] is right else -side)
            corners = Box(x, top, far, bottom).corners
            squares.append(Shape(corners, colour, role="square", clip=box, opacity=_SQUARE_OPACITY))
            squares.append(Line(np.vstack([corners, corners[:1]]), colour, 1.6, clip=box))
            if grown == 1:
                area = self.words.amount(float(residual**2))
                place = taken[-1].centre[0], taken[-1].top + 1.6 * sizes.TAG_INSET
                areas.append(self.fit.cell.tag(area, place, colour, role="area"))
        fitting = (
            tag
            for tag, square in zip(areas, taken, strict=False)
            if tag.width < square.width and box.grown(sizes.MARGIN).encloses(tag.box)
        )
        return [*marks[:1], *squares, *marks[1:], *clear_of([], fitting)]


def _clutter(square: Box, plot: Box, others: list[Box]) -> tuple[float, float]:
    """How far it sticks out of the plot, and how far it overlaps the others."""
    outside = max(plot.left - square.left, square.right - plot.right, 0)
    shared = (
        min(square.right, e.right) - max(square.left, e.left) for e in others if e.overlaps(square)
    )
    return outside, sum(shared)
