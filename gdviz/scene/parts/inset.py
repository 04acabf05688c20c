"""A close-up of one small box of a plot, on fixed axes of its own."""

from dataclasses import replace
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.cell import Cell
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Line, Mark, Shape, segments
from gdviz.scene.scales import Scale, View
from gdviz.scene.ticks import Ticks, ticks_for
from gdviz.scene.typesetting import clear_of

_EDGE, _PADDING, _TITLE_HEIGHT, _TICKS_HEIGHT, _BESIDE_TICKS = 4, 6, 19, 20, 11
_SMALLEST_PLOT, _WIDEST = (90, 75), 1.7
_SMALLEST_BOX, _THINNEST_BOX = 19, 6
_TICK_SPACING = 60
_Content = TypeVar("_Content")


class Inset:
    def __init__(self, cell: Cell, main: Axes, card: Box, view: View, keep_shape: bool) -> None:
        self._cell, self.card = cell, card
        y_ticks = self._ticks(view[1], card.height)
        widest = max(cell.typesetter.width(text, sizes.TICK) for text in y_ticks.texts)
        left, top, right, bottom = card
        plot = Box(
            left + round(widest) + _BESIDE_TICKS,
            top + _TITLE_HEIGHT,
            right - _PADDING,
            bottom - _TICKS_HEIGHT,
        )
        self.axes, self.has_room = (
            Axes(plot, *view),
            bool(plot.width >= _SMALLEST_PLOT[0] and plot.height >= _SMALLEST_PLOT[1]),
        )
        if keep_shape and self.has_room:
            self.axes = self.axes.with_units(main.pixels_per_unit)
        self.box = _box_of(main, (self.axes.x, self.axes.y))
        self._under, self._over = self._frame(main), self._rulers(y_ticks)
        self._held: dict[Mark, Mark] = {}

    @classmethod
    def placed(
        cls,
        cell: Cell,
        main: Axes,
        view: View,
        ink: Floats,
        fractions: tuple[float, float],
        *,
        keep_shape: bool = False,
    ) -> Self | None:
        """Where it hides least `ink` and none of its box, taking these fractions of the plot."""
        room, box = main.box.grown(-_EDGE), _box_of(main, view).grown(_PADDING)
        height = round(fractions[1] * room.height)
        width = round(min(fractions[0] * room.width, _WIDEST * height))
        lefts = (room.right - width, round(room.centre[0] - width / 2), room.left)
        tops = (room.top, room.bottom - height)
        cards = (Box(left, top, left + width, top + height) for top in tops for left in lefts)
        free = [card for card in cards if not card.overlaps(box)]
        if not free:
            return None
        card = min(free, key=lambda card: np.count_nonzero(card.grown(_PADDING).holds(ink)))
        inset = cls(cell, main, card, view, keep_shape)
        return inset if inset.has_room else None

    def holding(self, marks: list[Mark]) -> list[Mark]:
        """Marks that were made on its axes, on its card."""
        # One that was there last time, as the contours always are, stays the very same object.
        held = self._held = {mark: self._held.get(mark) or _of_the_inset(mark) for mark in marks}
        return [*self._under, *(held[mark] for mark in marks), *self._over]

    def beside(self, plot: Box) -> Box:
        """The part of the plot that is clear along its bottom."""
        if self.card.bottom < plot.bottom - 2 * sizes.TAG_LINE:
            return plot
        is_right = self.card.centre[0] > plot.centre[0]
        return (
            plot._replace(right=self.card.left) if is_right else plot._replace(left=self.card.right)
        )

    def _ticks(self, scale: Scale, length: float) -> Ticks:
        return ticks_for(scale, max(2, int(length / _TICK_SPACING)), self._cell.words, in_full=True)

    def _frame(self, main: Axes) -> list[Mark]:
        theme, box, card = self._cell.theme, self.box.corners, self.card.corners
        # Of the lines between like corners, the two that have both rectangles on one side.
        ways, corners = card - box, np.vstack([box, card]) - box[:, None]
        sides = ways[:, :1] * corners[..., 1] - ways[:, 1:] * corners[..., 0]
        outer = (sides >= -1e-6).all(axis=1) | (sides <= 1e-6).all(axis=1)
        outline = np.vstack([box, box[:1]])
        return [
            Line(segments(box[outer], card[outer]), theme.muted, 0.8, (1.5, 3), role="inset ties"),
            Line(outline, theme.muted, 1, role="inset box", clip=main.box),
            Shape(card, theme.background, theme.muted, role="inset card"),
        ]

    def _rulers(self, y_ticks: Ticks) -> list[Mark]:
        cell, axes, card = self._cell, self.axes, self.card
        stubs, numbers = cell.tick_marks(axes, self._ticks(axes.x, axes.box.width), y_ticks)
        place = card.left + _PADDING, card.top + _TITLE_HEIGHT / 2
        title = cell.typesetter.label(cell.words("inset"), *place, sizes.TICK, cell.theme.muted)
        title = cell.typesetter.fit(title, card.width - 2 * _PADDING)
        labels = clear_of([], (label.inside(card.grown(-2)) for label in (title, *numbers)))
        return [_of_the_inset(mark) for mark in (stubs, cell.spines(axes), *labels)]


class PlannedInset(NamedTuple, Generic[_Content]):
    first: int
    """The row from which it is shown."""
    inset: Inset
    content: _Content


def _of_the_inset(mark: Mark) -> Mark:
    return replace(mark, role=f"inset {mark.role}")


def _box_of(main: Axes, view: View) -> Box:
    """Where a view lies in the plot, or a little more, if that would be only a speck."""
    box = Box.around(main.at(view[0].spread(2), view[1].spread(2)))
    box = box.grown(max(0, _SMALLEST_BOX - max(box.width, box.height)) / 2)
    across, down = (max(0, _THINNEST_BOX - side) / 2 for side in (box.width, box.height))
    return Box(box.left - across, box.top - down, box.right + across, box.bottom + down)
