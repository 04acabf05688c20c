"""Text on a picture: measured, cut or wrapped to its room, and kept clear of other text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import Any

from gdviz.scene.geometry import Box
from gdviz.scene.marks import LEFT, Label, Mark
from gdviz.text.inline_maths import FORMULA, cut_to

Measure = Callable[[str, bool, bool], float]
"""From a line of text, whether it is bold and whether it is mathematics, to its width in ems."""

_LONGEST_LINE, _LONGEST_TEXT = 400, 800
"""Characters. No page has room for more, and measuring them would take long."""
_STACKED_LEADING, _SHRUNK, _LABELS_KEPT = 1.25, 0.9, 512
_BETWEEN_IDEOGRAPHS = re.compile("(?<=[^（「『(])(?=[\u3041-\u30fa\u4e00-\u9fff])")
"""Chinese and Japanese have no spaces. A line may start with any letter, but not with a stop."""


class Typesetter:
    def __init__(self, measure: Measure) -> None:
        self.measure = measure
        self.label = lru_cache(maxsize=_LABELS_KEPT)(self._label)
        """One that is asked for again, as most are in the next frame, is the very same object."""

    def _label(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: str,
        align: float = LEFT,
        *,
        bold: bool = False,
        maths: bool = False,
        **style: Any,
    ) -> Label:
        text = text if maths else cut_to(text, _LONGEST_TEXT)
        ems = self.measure(text, bold, maths)
        return Label(text, ems, x, y, size, colour, align, bold, maths=maths, **style)

    def width(self, text: str, size: float) -> float:
        return self.measure(cut_to(text, _LONGEST_LINE), False, False) * size

    def first_fitting(self, wordings: Sequence[str], size: float, room: float) -> str:
        """The first that fits if shrunk a little, or else the last."""
        fitting = (each for each in wordings if _SHRUNK * self.width(each, size) <= room)
        return next(fitting, wordings[-1])

    def reworded(self, label: Label, text: str) -> Label:
        return replace(label, text=text, ems=self.measure(text, label.bold, label.maths))

    def fit(self, label: Label, room: float, smallest: float = 0.85) -> Label:
        """Shrunk to no less than `smallest` of its size, and cut short if that is not enough."""
        if len(label.text) > _LONGEST_LINE and not label.maths:
            label = self.reworded(label, cut_to(label.text, _LONGEST_LINE))
        if label.width <= room:
            return label
        label = replace(label, size=label.size * max(smallest, 0.999 * room / label.width))
        # Letters vary in width, so the search starts a few past the likely cut.
        text = label.text[: int(len(label.text) * room / label.width) + 6]
        while label.width > room and text and not label.maths:
            text = cut_to(text, len(text) - 1).rstrip()
            label = self.reworded(label, text + "…")
        return label

    def wrap(
        self, label: Label, room: float, most_lines: int, leading: float, at: str = " "
    ) -> list[Label]:
        """At the spaces that `at` matches. The last line takes the rest, and is cut short."""
        lines: list[str] = []
        for gap, word in _pieces(label.text, at):
            joined = lines[-1] + gap + word if lines else word
            if lines and (len(lines) == most_lines or self._fits(label, joined, room)):
                lines[-1] = joined
            else:
                lines.append(word)
        placed = (label.at(label.x, label.y + n * leading * label.size) for n in range(len(lines)))
        return [self.fit(self.reworded(*each), room, 1) for each in zip(placed, lines, strict=True)]

    def _fits(self, label: Label, text: str, room: float) -> bool:
        return self.measure(text, label.bold, label.maths) * label.size <= room


def _pieces(text: str, at: str) -> Iterator[tuple[str, str]]:
    """Those that a line may start with, each with the gap before it."""
    for word in re.split(at, text):
        first, *rest = _BETWEEN_IDEOGRAPHS.split(word) if not FORMULA.search(word) else [word]
        yield " ", first
        yield from (("", each) for each in rest)


def word_count(text: str) -> float:
    """For the time that it takes to read. A word of Chinese or Japanese has about two letters."""
    return sum(1 if gap else 0.5 for gap, _ in _pieces(text, " "))


def clear_of(taken: Sequence[Mark], labels: Iterable[Label]) -> list[Label]:
    """Those labels, in order of importance, that touch no text placed before them."""
    if not (labels := list(labels)):
        return []
    boxes = [mark.box for mark in taken if isinstance(mark, Label)]
    kept = []
    for label in labels:
        if not (box := label.box).grown(1).overlaps_any(boxes):
            kept.append(label)
            boxes.append(box)
    return kept


def stacked(labels: Sequence[Label], box: Box) -> list[Label]:
    """Moved up or down just enough to give each a line of its own, as far as there is room."""
    if not labels:
        return []
    line = _STACKED_LEADING * labels[0].size
    ordered = sorted(labels[: int(box.height // line)], key=lambda label: label.y)
    wanted = [label.y - n * line for n, label in enumerate(ordered)]
    # Half way between pushing every crowded label down and pushing it up.
    pushed = zip(accumulate(wanted, max), [*accumulate(wanted[::-1], min)][::-1], strict=True)
    highest, lowest = box.top + line / 2, box.bottom + line / 2 - line * len(ordered)
    heights = (min(max((down + up) / 2, highest), lowest) for down, up in pushed)
    pairs = enumerate(zip(ordered, heights, strict=True))
    return [each.at(each.x, y + n * line).inside(box) for n, (each, y) in pairs]
