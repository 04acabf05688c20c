"""A panel's room on the page: its heading, its note, and the ticks round its plot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.geometry import Box
from gdviz.scene.marks import BASELINE, CENTRE, RIGHT, Label, Mark, Rules
from gdviz.scene.scales import Scale
from gdviz.scene.theme import Theme
from gdviz.scene.ticks import Ticks, ticks_for
from gdviz.scene.typesetting import Typesetter, clear_of
from gdviz.text import Words

# Down from the top of the cell.
_HEADING_LINE, _NOTE_LINE, _BELOW_NOTE, _WORD_GAP = 8, 26, 41, 5
# Outwards from the edge of the plot.
_TICK_LENGTH, _Y_TICK_GAP, _X_TICK_LINE, _X_NAME_LINE, _BELOW_PLOT = 3, 6, 12, 29, 37
# In from the left of the cell.
_Y_NAME_LINE, _Y_NAME_WIDTH, _BESIDE_Y_TICKS = 6, 16, 24
_X_TICK_SPACING, _Y_TICK_SPACING, _BETWEEN_TICK_LABELS = 50, 55, 10
_SMALLEST_PLOT, _FEWEST_Y_GAPS = (20, 8), 4
_SYMBOL_LETTERS = 2


@dataclass(frozen=True)
class Cell:
    box: Box
    theme: Theme
    typesetter: Typesetter
    words: Words
    is_bare: bool = False
    """If so it has no heading or note, because it stands under its run's name."""

    @cached_property
    def body(self) -> Box:
        """All that is under the heading and the note."""
        return self.box._replace(top=self.box.top + (0 if self.is_bare else _BELOW_NOTE))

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
        return ticks_for(scale, max(_FEWEST_Y_GAPS, most), self.words)

    def axes(self, x: Scale, y: Scale) -> Axes:
        """On what is left for the data beside the ticks."""
        widest = max(self._widths(self.y_ticks(y)), default=0)
        (least_width, least_height), (left, top, right, bottom) = _SMALLEST_PLOT, self.body
        left = min(left + round(widest) + _BESIDE_Y_TICKS, right - least_width)
        return Axes(Box(left, top, right, max(bottom - _BELOW_PLOT, top + least_height)), x, y)

    def heading(self, title: str, *asides: str, colour: str | None = None) -> list[Mark]:
        """The title, and after it the first of the asides that fits, in its own colour."""
        if self.is_bare:
            return []
        setter, y = self.typesetter, self.box.top + _HEADING_LINE
        label = setter.label(
            title, self.box.left, y, sizes.HEADING, self.theme.ink, bold=True, role="heading"
        )
        label = setter.fit(label, self.box.width)
        style = sizes.NOTE, colour or self.theme.muted
        x, y = label.box.right + _WORD_GAP, y + BASELINE * (label.size - sizes.NOTE)
        beside = (setter.label(text, x, y, *style, role="aside") for text in asides)
        return [label, *[each for each in beside if each.box.right <= self.box.right][:1]]

    def note(self, *wordings: str, colour: str | None = None, role: str = "note") -> list[Mark]:
        """The first of the wordings that fits under the heading, if shrunk a little."""
        setter, room = self.typesetter, self.box.width
        if self.is_bare or not (text := setter.first_fitting(wordings, sizes.NOTE, room)):
            return []
        place = self.box.left, self.box.top + _NOTE_LINE
        label = setter.label(text, *place, sizes.NOTE, colour or self.theme.muted, role=role)
        return [setter.fit(label, room)]

    def tag(
        self,
        text: str,
        point: Sequence[float] | Floats,
        colour: str,
        align: float = CENTRE,
        role: str = "tag",
        *,
        size: float = sizes.TAG,
        has_halo: bool = True,
    ) -> Label:
        """A name written on a plot, beside the thing that it names.

        On a fill, a halo in the page's colour would show as a blot.
        """
        x, y = float(point[0]), float(point[1])
        halo = self.theme.background if has_halo else None
        return self.typesetter.label(text, x, y, size, colour, align, halo=halo, role=role)

    def banner(
        self, lines: Sequence[str], plot: Box, colour: str, *, at_top: bool = True
    ) -> list[Label]:
        """Words about the whole plot, along its top or its bottom."""
        top = plot.top + sizes.TAG_INSET
        if not at_top:
            top = plot.bottom - sizes.TAG_INSET - sizes.TAG_LINE * (len(lines) - 1)
        places = ((plot.centre[0], top + n * sizes.TAG_LINE) for n in range(len(lines)))
        tags = (self.tag(*each, colour, role="banner") for each in zip(lines, places, strict=True))
        return [self.typesetter.fit(tag, plot.width - _WORD_GAP, 0.8) for tag in tags]

    def rulers(
        self, axes: Axes, names: tuple[str, str], ticks: tuple[Ticks, Ticks] | None = None
    ) -> list[Mark]:
        """The ticks, the names and the spines."""
        x_ticks, y_ticks = ticks or (self.x_ticks(axes), self.y_ticks(axes.y))
        named = self._names(axes.box, names, (x_ticks.offset, y_ticks.offset))
        stubs, numbers = self.tick_marks(axes, x_ticks, y_ticks)
        inside = (number.inside(self.box.grown(_Y_TICK_GAP)) for number in numbers)
        return [stubs, *clear_of(named, inside), *named, self.spines(axes)]

    def spines(self, axes: Axes) -> Rules:
        left, top, right, bottom = axes.box
        ends = [(left, top, left, bottom), (left, bottom, right, bottom)]
        return Rules(ends, self.theme.axis, role="spines")

    def tick_marks(self, axes: Axes, x_ticks: Ticks, y_ticks: Ticks) -> tuple[Rules, list[Label]]:
        left, top, right, bottom = axes.box
        across = left + axes.box.width * axes.x.fraction(x_ticks.values)
        down = bottom - axes.box.height * axes.y.fraction(y_ticks.values)
        xs, ys = _between(left, right, across, x_ticks), _between(top, bottom, down, y_ticks)
        stubs = [(x, bottom, x, bottom + _TICK_LENGTH) for x, _ in xs]
        stubs += [(left - _TICK_LENGTH, y, left, y) for y, _ in ys]
        numbers = [self._tick(text, x, bottom + _X_TICK_LINE, CENTRE, "x tick") for x, text in xs]
        numbers += [self._tick(text, left - _Y_TICK_GAP, y, RIGHT, "y tick") for y, text in ys]
        return Rules(stubs, self.theme.axis, role="ticks"), numbers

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
        if len(y_name.text + offsets[1]) <= _SYMBOL_LETTERS and y_name.width <= _Y_NAME_WIDTH:
            y_name = replace(y_name, upright=True)  # On its side, a J or a b is hard to tell.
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
