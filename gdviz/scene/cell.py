"""A panel's room on the page: its heading, its note, and the grid and ticks round its plot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, RIGHT, Label, Mark, Rules
from gdviz.scene.scales import Scale
from gdviz.scene.theme import Theme
from gdviz.scene.ticks import Ticks, ticks_for
from gdviz.scene.typesetting import Typesetter, clear_of
from gdviz.text import Words

# Down from the top of the cell.
_HEADING_LINE, _NOTE_LINE, _BELOW_HEADING, _BELOW_NOTE = 8, 26, 24, 42
_LEAST_HEIGHT_FOR_NOTE = 170
# Outwards from the edge of the plot.
_TICK_LENGTH, _Y_TICK_GAP, _X_TICK_LINE, _X_NAME_LINE, _BELOW_PLOT = 3, 6, 12, 30, 38
# In from the left of the cell.
_Y_NAME_LINE, _Y_NAME_WIDTH, _BESIDE_Y_TICKS = 6, 18, 27
_X_TICK_SPACING, _Y_TICK_SPACING, _BETWEEN_TICK_LABELS = 42, 45, 8
_SMALLEST_PLOT = 20, 8


@dataclass(frozen=True)
class Cell:
    box: Box
    theme: Theme
    typesetter: Typesetter
    words: Words

    @property
    def has_note(self) -> bool:
        return self.box.height >= _LEAST_HEIGHT_FOR_NOTE

    @property
    def body(self) -> Box:
        """All that is under the heading and the note."""
        return self.box._replace(
            top=self.box.top + (_BELOW_NOTE if self.has_note else _BELOW_HEADING)
        )

    def x_ticks(self, axes: Axes) -> Ticks:
        """As many as keep their labels apart."""
        for most in range(max(2, int(axes.box.width / _X_TICK_SPACING)), 1, -1):
            ticks = ticks_for(axes.x, most, self.words)
            gaps = np.diff(axes.x.fraction(ticks.values)) * axes.box.width
            widths = np.array(self._widths(ticks))
            if (gaps > (widths[1:] + widths[:-1]) / 2 + _BETWEEN_TICK_LABELS).all():
                break
        return ticks

    def y_ticks(self, scale: Scale) -> Ticks:
        most = int((self.body.height - _BELOW_PLOT) / _Y_TICK_SPACING)
        return ticks_for(scale, max(2, most), self.words)

    def plot(self, *y_ticks: Ticks) -> Box:
        """What is left for the data, with room on the left for any of these ticks."""
        widest = max((width for ticks in y_ticks for width in self._widths(ticks)), default=0)
        (least_width, least_height), (left, top, right, bottom) = _SMALLEST_PLOT, self.body
        left = min(left + round(widest) + _BESIDE_Y_TICKS, right - least_width)
        return Box(left, top, right, max(bottom - _BELOW_PLOT, top + least_height))

    def axes(self, x: Scale, y: Scale) -> Axes:
        return Axes(self.plot(self.y_ticks(y)), x, y)

    def heading(self, title: str) -> Label:
        place = self.box.left, self.box.top + _HEADING_LINE
        label = self.typesetter.label(
            title, *place, sizes.HEADING, self.theme.ink, bold=True, role="heading"
        )
        return self.typesetter.fit(label, self.box.width)

    def note(self, *wordings: str, colour: str | None = None) -> list[Mark]:
        """The first of the wordings that fits under the heading, if shrunk a little."""
        setter, room = self.typesetter, self.box.width
        fitting = (each for each in wordings if 0.9 * setter.width(each, sizes.NOTE) <= room)
        if not (self.has_note and (text := next(fitting, wordings[-1]))):
            return []
        place = self.box.left, self.box.top + _NOTE_LINE
        label = setter.label(text, *place, sizes.NOTE, colour or self.theme.muted, role="note")
        return [setter.fit(label, room)]

    def tag(
        self, text: str, point: Sequence[float] | Floats, colour: str, align: float = CENTRE
    ) -> Label:
        """A name written on a plot, beside the thing that it names."""
        x, y = map(float, point)
        return self.typesetter.label(
            text, x, y, sizes.TAG, colour, align, halo=self.theme.background
        )

    def banner(self, text: str, plot: Box, colour: str, *, at_top: bool = True) -> Label:
        """A tag about the whole plot, along its top or its bottom."""
        y = plot.top + sizes.TAG_INSET if at_top else plot.bottom - sizes.TAG_INSET
        return self.typesetter.fit(self.tag(text, (plot.centre[0], y), colour), plot.width)

    def rulers(
        self,
        axes: Axes,
        names: tuple[str, str],
        ticks: tuple[Ticks, Ticks] | None = None,
        *,
        grid: bool = True,
        opacity: float = 1,
    ) -> list[Mark]:
        """The grid, the ticks, the names and the spines. `opacity` is that of the first two."""
        theme, (left, top, right, bottom) = self.theme, axes.box
        x_ticks, y_ticks = ticks or (self.x_ticks(axes), self.y_ticks(axes.y))
        across = left + axes.box.width * axes.x.fraction(x_ticks.values)
        down = bottom - axes.box.height * axes.y.fraction(y_ticks.values)
        xs, ys = _between(left, right, across, x_ticks), _between(top, bottom, down, y_ticks)
        lines = [(x, top, x, bottom) for x, _ in xs] + [(left, y, right, y) for y, _ in ys]
        stubs = [(x, bottom, x, bottom + _TICK_LENGTH) for x, _ in xs]
        stubs += [(left - _TICK_LENGTH, y, left, y) for y, _ in ys]
        numbers = [self._tick(text, x, bottom + _X_TICK_LINE, CENTRE, "x tick") for x, text in xs]
        numbers += [self._tick(text, left - _Y_TICK_GAP, y, RIGHT, "y tick") for y, text in ys]
        named = self._names(axes.box, names, (x_ticks.offset, y_ticks.offset))
        marks: list[Mark] = [
            Rules(lines if grid else [], theme.grid, role="grid"),
            Rules(stubs, theme.axis, role="ticks"),
            *clear_of(named, (number.inside(self.box.grown(_Y_TICK_GAP)) for number in numbers)),
        ]
        for mark in marks:
            mark.opacity = opacity
        spines = Rules([(left, top, left, bottom), (left, bottom, right, bottom)], theme.axis)
        return [*marks, *named, spines]

    def _widths(self, ticks: Ticks) -> list[float]:
        return [self.typesetter.width(text, sizes.TICK) for text in ticks.texts]

    def _tick(self, text: str, x: float, y: float, align: float, role: str) -> Label:
        return self.typesetter.label(text, x, y, sizes.TICK, self.theme.muted, align, role=role)

    def _names(self, plot: Box, names: tuple[str, str], offsets: tuple[str, str]) -> list[Label]:
        label, (x, y) = self.typesetter.label, plot.centre
        style = sizes.AXIS_NAME, self.theme.ink, CENTRE
        x_name = label(names[0], x, plot.bottom + _X_NAME_LINE, *style, role="x name")
        y_name = label(
            names[1], self.box.left + _Y_NAME_LINE, y, *style, upright=False, role="y name"
        )
        beside_y_name = self.box._replace(left=self.box.left + _Y_NAME_WIDTH)
        return [
            self._with_offset(x_name, offsets[0], beside_y_name.width).inside(beside_y_name),
            self._with_offset(y_name, offsets[1], self.body.height).inside(self.body),
        ]

    def _with_offset(self, name: Label, offset: str, room: float) -> Label:
        """A long name is cut short; the offset, without which the ticks would be wrong, is not."""
        setter = self.typesetter
        name = setter.fit(name, max(_SMALLEST_PLOT[0], room - setter.width(offset, name.size)))
        return setter.fit(setter.reworded(name, name.text + offset), room, 0.5)


def _between(start: float, end: float, places: Floats, ticks: Ticks) -> list[tuple[float, str]]:
    pairs = zip(places, ticks.texts, strict=True)
    return [(place, text) for place, text in pairs if start - 1 < place < end + 1]
