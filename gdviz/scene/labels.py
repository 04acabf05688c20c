"""Text on a picture: measured, cut or wrapped to its room, and kept clear of other text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.geometry import Box
from gdviz.scene.glyphs import shaped
from gdviz.scene.marks import Mark
from gdviz.scene.pen import Pen
from gdviz.scene.theme import Theme

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_ABOVE_MIDDLE, _BELOW_MIDDLE, _BASELINE = 0.45, 0.55, 0.36
_LONGEST = 400


@dataclass(eq=False)
class Label(Mark):
    """`y` is the middle of the capitals; `align` is the share of the text that lies before `x`."""

    text: str
    x: float
    y: float
    size: float
    colour: str
    align: float = LEFT
    bold: bool = False
    halo: str | None = None
    upright: bool = True
    maths: bool = False

    @property
    def width(self) -> float:
        return shaped(self.text, self.bold, self.maths)[1] * self.size

    @property
    def box(self) -> Box:
        width, above, below = self.width, _ABOVE_MIDDLE * self.size, _BELOW_MIDDLE * self.size
        if self.upright:
            left = self.x - self.align * width
            return Box(left, self.y - above, left + width, self.y + below)
        bottom = self.y + self.align * width
        return Box(self.x - above, bottom - width, self.x + below, bottom)

    def draw(self, pen: Pen) -> None:
        path, ems = shaped(self.text, self.bold, self.maths)
        before, drop = self.align * ems * self.size, _BASELINE * self.size
        x, y = (
            (self.x - before, self.y + drop) if self.upright else (self.x + drop, self.y + before)
        )
        place = pen.lettering(x, y, self.size, self.upright)
        if self.halo:
            pen.draw(path, stroke=self.halo, width=3.5, transform=place, opacity=self.opacity)
        pen.draw(path, fill=self.colour, transform=place, opacity=self.opacity)

    def within(self, room: float, smallest: float = 0.85) -> "Label":
        """A little smaller if that is enough, and otherwise cut short as well."""
        label = replace(self, text=self.text[:_LONGEST])
        if label.width <= room:
            return label
        label.size *= max(smallest, 0.999 * room / label.width)
        text = label.text[: int(len(label.text) * room / label.width) + 6]
        while label.width > room and text and not self.maths:
            text = text[:-1].rstrip()
            label.text = text + "…"
        return label

    def inside(self, box: Box) -> "Label":
        own = self.box
        right = max(box.left - own.left, min(0, box.right - own.right))
        down = max(box.top - own.top, min(0, box.bottom - own.bottom))
        return replace(self, x=self.x + right, y=self.y + down)

    def wrapped(self, room: float, most_lines: int, leading: float = 1.4) -> list["Label"]:
        lines: list[str] = []
        for word in self.text[: _LONGEST * 2].split(" "):
            joined = f"{lines[-1]} {word}" if lines else word
            if lines and (len(lines) == most_lines or replace(self, text=joined).width <= room):
                lines[-1] = joined
            else:
                lines.append(word)
        return [
            replace(self, text=line, y=self.y + n * leading * self.size).within(room, 1)
            for n, line in enumerate(lines)
        ]


def tag(
    text: str, point: Sequence[float] | Floats, colour: str, theme: Theme, align: float = CENTRE
) -> Label:
    """A name written on a plot, beside the thing that it names."""
    return Label(text, float(point[0]), float(point[1]), 12, colour, align, halo=theme.background)


def width_of(text: str, size: float, bold: bool = False) -> float:
    return shaped(text[:_LONGEST], bold, False)[1] * size


def signed(text: str) -> str:
    """With true minus signs in its numbers."""
    return re.sub(r"(?<![\w-])-(?=[\d ])|(?<=\de)-", "−", text)


def clear_of(taken: Sequence[Mark], labels: Iterable[Label]) -> list[Label]:
    """Those labels, in order of importance, that touch no text placed before them."""
    boxes = [mark.box for mark in taken if isinstance(mark, Label)]
    kept = []
    for label in labels:
        if not any(map(label.box.grown(1).overlaps, boxes)):
            kept.append(label)
            boxes.append(label.box)
    return kept


def stacked(labels: Sequence[Label], box: Box) -> list[Label]:
    """Moved up or down just enough to give each a line of its own, as far as there is room."""
    if not labels:
        return []
    line = 1.25 * labels[0].size
    ordered = sorted(labels[: int(box.height // line)], key=lambda label: label.y)
    offsets = line * np.arange(len(ordered))
    wanted = np.array([label.y for label in ordered]) - offsets
    evened = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    heights = np.clip(evened, box.top + line / 2, box.bottom + line / 2 - line * len(ordered))
    return [
        replace(each, y=y).inside(box) for each, y in zip(ordered, heights + offsets, strict=True)
    ]
