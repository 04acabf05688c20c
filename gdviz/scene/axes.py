"""A plotting area with two scales, and the title, grid, ticks and names round it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Floats
from gdviz.scene.geometry import Box
from gdviz.scene.labels import CENTRE, RIGHT, Label, clear_of, width_of
from gdviz.scene.marks import Mark, Rules
from gdviz.scene.scales import Scale, Ticks
from gdviz.scene.theme import Theme

TICK_SIZE, NAME_SIZE, NOTE_SIZE = 12, 13, 12
_FAR = 1e5
"""Design pixels beyond which a point is merely far away."""


@dataclass(frozen=True)
class Axes:
    box: Box
    x: Scale
    y: Scale

    def at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Data to design pixels, with a last axis of two."""
        across = self.box.left + self.box.width * self.x.fraction(x)
        down = self.box.bottom - self.box.height * self.y.fraction(y)
        points = np.empty((*np.broadcast(across, down).shape, 2))
        points[..., 0], points[..., 1] = across, down
        # Pulled in towards the frame along a straight line, so that directions stay true.
        reach = np.abs(points).max(axis=-1, keepdims=True) / _FAR
        return np.asarray(points / np.maximum(reach, 1))

    def x_ticks(self) -> Ticks:
        for most in range(max(2, int(self.box.width / 42)), 1, -1):
            ticks = self.x.ticks(most)
            gaps = np.diff(self.x.fraction(ticks.values)) * self.box.width
            widths = np.array([width_of(text, TICK_SIZE) for text in ticks.texts])
            if (gaps > (widths[1:] + widths[:-1]) / 2 + 8).all():
                break
        return ticks


@dataclass(frozen=True)
class Cell:
    """A panel's room on the page."""

    box: Box
    theme: Theme

    @property
    def has_note(self) -> bool:
        return self.box.height >= 170

    @property
    def body(self) -> Box:
        return self.box._replace(top=self.box.top + (42 if self.has_note else 24))

    def y_ticks(self, scale: Scale) -> Ticks:
        return scale.ticks(max(2, int((self.body.height - 38) / 45)))

    def plot(self, *y_ticks: Ticks) -> Box:
        """What is left for the data, with room on the left for any of these ticks."""
        widths = [width_of(text, TICK_SIZE) for ticks in y_ticks for text in ticks.texts]
        left = min(self.box.left + round(max(widths, default=0)) + 27, self.box.right - 20)
        return Box(
            left, self.body.top, self.box.right, max(self.box.bottom - 38, self.body.top + 8)
        )

    def axes(self, x: Scale, y: Scale) -> Axes:
        return Axes(self.plot(self.y_ticks(y)), x, y)

    def heading(self, title: str) -> Label:
        label = Label(
            title, self.box.left, self.box.top + 8, 14.5, self.theme.ink, bold=True, role="heading"
        )
        return label.within(self.box.width)

    def note(self, *wordings: str, colour: str | None = None) -> list[Mark]:
        """The first of the wordings that fits under the heading."""
        room = self.box.width
        text = next((w for w in wordings if 0.9 * width_of(w, NOTE_SIZE) <= room), wordings[-1])
        label = Label(
            text,
            self.box.left,
            self.box.top + 26,
            NOTE_SIZE,
            colour or self.theme.muted,
            role="note",
        )
        return [label.within(room)] if self.has_note and text else []

    def rulers(
        self,
        axes: Axes,
        names: tuple[str, str],
        ticks: tuple[Ticks, Ticks] | None = None,
        *,
        grid: bool = True,
        opacity: float = 1,
    ) -> list[Mark]:
        theme, (left, top, right, bottom) = self.theme, axes.box
        x_ticks, y_ticks = ticks or (axes.x_ticks(), self.y_ticks(axes.y))
        across = left + axes.box.width * axes.x.fraction(x_ticks.values)
        down = bottom - axes.box.height * axes.y.fraction(y_ticks.values)
        xs = [
            each
            for each in zip(across, x_ticks.texts, strict=True)
            if left - 1 < each[0] < right + 1
        ]
        ys = [
            each for each in zip(down, y_ticks.texts, strict=True) if top - 1 < each[0] < bottom + 1
        ]
        lines = [(x, top, x, bottom) for x, _ in xs] + [(left, y, right, y) for y, _ in ys]
        stubs = [(x, bottom, x, bottom + 3) for x, _ in xs] + [
            (left - 3, y, left, y) for y, _ in ys
        ]
        numbers = [
            *(
                Label(text, x, bottom + 12, TICK_SIZE, theme.muted, CENTRE, role="x tick")
                for x, text in xs
            ),
            *(
                Label(text, left - 6, y, TICK_SIZE, theme.muted, RIGHT, role="y tick")
                for y, text in ys
            ),
        ]
        x_middle, y_middle = axes.box.centre
        x_name = Label(names[0], x_middle, bottom + 30, NAME_SIZE, theme.ink, CENTRE, role="x name")
        y_name = Label(
            names[1],
            self.box.left + 6,
            y_middle,
            NAME_SIZE,
            theme.ink,
            CENTRE,
            upright=False,
            role="y name",
        )
        named = [
            _with_offset(x_name, x_ticks.offset, self.box.width - 18).inside(
                self.box._replace(left=self.box.left + 18)
            ),
            _with_offset(y_name, y_ticks.offset, self.body.height).inside(self.body),
        ]
        marks: list[Mark] = [
            Rules(lines if grid else [], theme.grid, role="grid"),
            Rules(stubs, theme.axis, role="ticks"),
            *clear_of(named, (number.inside(self.box.grown(6)) for number in numbers)),
        ]
        for mark in marks:
            mark.opacity = opacity
        spines = Rules([(left, top, left, bottom), (left, bottom, right, bottom)], theme.axis)
        return [*marks, *named, spines]


def _with_offset(name: Label, offset: str, room: float) -> Label:
    """A long name is cut short; the offset, without which the ticks would be wrong, is not."""
    name = name.within(max(20, room - width_of(offset, name.size)))
    name.text += offset
    return name.within(room, 0.5)
