"""Marks as JSON for `web/painter.js`. It imports no matplotlib, so it runs in a browser too.

A primitive is a list: its kind, then its fields in the order in which the painter takes them.
Lengths are in design pixels. Points are whole numbers of a small unit, each measured from the
one before, which keeps them short and lets them compress.
"""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from gdviz.arrays import Floats
from gdviz.backends import primitives
from gdviz.backends.direction import reads_from_the_right, text_and_formulas, with_direction_marks
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Arrow, Dots, Label, Line, Mark, Rules, Shape
from gdviz.scene.page import Page
from gdviz.text.inline_maths import FORMULA

Primitive = list[Any]
Strokes = tuple[Floats, list[int]]
"""Points, and the numbers of those at which the pen comes down again."""
Simplify = Callable[[Floats, float], Strokes]
"""Takes points out of a line, to within a tolerance. A row of NaN lifts the pen."""

_UNIT, _TOLERANCE = 0.1, 0.25
"""In design pixels. A curve strays by about a quarter of the tolerance."""
_FARTHEST = 1e5
_CLOSE = 79
_FEW_POINTS = 8
_FROM_THE_RIGHT = "\u202b{}\u202c"

compact_json = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")
).encode


class Encoder:
    """Notes the letters and formulas that it meets, which the page must then embed."""

    def __init__(self, page: Page, simplify: Simplify | None = None) -> None:
        self._page, self._simplify = page, simplify
        self.letters: dict[bool, set[str]] = {False: set(), True: set()}
        """By whether they are bold."""
        self.formulas: set[str] = set()

    @property
    def sheet(self) -> dict[str, Any]:
        """What the primitives are painted on."""
        (_, _, width, height), theme = self._page.box, self._page.theme
        colours = {"background": theme.background, "isDark": theme.is_dark}
        return {"width": width, "height": height, **colours}

    def primitives(self, mark: Mark, coarseness: float = 1) -> Iterator[Primitive]:
        """A coarser shape has fewer points and digits. Lines show it sooner, so they stay fine."""
        if mark.opacity <= 0:
            return
        opacity = _short(mark.opacity)
        match mark:
            case Label():
                for halo in primitives.halo_of(mark):
                    yield from self.primitives(halo)
                yield from self._lettering(mark, opacity)
            case Line():
                style = mark.colour, _short(mark.width), mark.dash, _box(mark.clip)
                yield ["line", opacity, *style, *self._path(mark.points)]
            case Shape():
                fill = mark.fill, mark.edge, primitives.EDGE_WIDTH, _box(mark.clip)
                yield ["shape", opacity, *fill, *self._path(_outlines(mark), coarseness)]
            case Dots():
                reach = primitives.DIAMOND_REACH if mark.is_diamond else 1
                discs = [(c, _short(reach * radius)) for c, radius in primitives.discs_of(mark)]
                centres, _ = _steps(primitives.centres_of(mark), [], _UNIT)
                yield ["dots", opacity, discs, mark.is_diamond, _UNIT, centres]
            case Arrow():
                for part in primitives.shaft_and_head(mark):
                    yield from self.primitives(part)
            case Rules():
                yield ["rules", opacity, mark.colour, [[*map(_short, e)] for e in mark.ends]]
            case _:
                raise TypeError(f"{type(mark).__name__} is not a kind of mark that can be drawn.")

    def _lettering(self, label: Label, opacity: float) -> Iterator[Primitive]:
        """A browser sets the words. It cannot set a formula, so those are outlines."""
        x, y = primitives.baseline_start(label)
        measure = self._page.typesetter.measure
        for text in text_and_formulas(label.text, label.maths):
            ems = label.ems if text == label.text else measure(text, label.bold, False)
            place = opacity, label.colour, _short(label.size), label.upright, _short(x), _short(y)
            if label.maths or FORMULA.fullmatch(text):
                self.formulas.add(text)
                yield ["formula", *place, text]
            elif text.strip():
                self.letters[label.bold].update(text)
                yield ["text", *place, label.bold, _short(ems), _in_order(text)]
            x, y = (x + ems * label.size, y) if label.upright else (x, y - ems * label.size)

    def _path(self, points: Floats, coarseness: float = 1) -> tuple[float, list[int], list[int]]:
        if len(points) <= _FEW_POINTS or not self._simplify:
            return _UNIT, *_steps(points, [], _UNIT)
        unit = _short(_UNIT * coarseness)
        return unit, *_steps(*self._simplify(points, _TOLERANCE * coarseness), unit)


def _steps(points: Floats, starts: list[int], unit: float) -> tuple[list[int], list[int]]:
    """Across and down by turns; and the numbers of the points at which the pen comes down."""
    if not np.vdot(points, points) <= _FARTHEST**2:
        is_drawn = np.isfinite(points).all(axis=1)
        starts = starts + is_drawn.cumsum()[~is_drawn].tolist()
        points = points[is_drawn].clip(-_FARTHEST, _FARTHEST)
    places = np.rint(points.ravel() / unit).astype(int)
    places[2:] = places[2:] - places[:-2]
    return places.tolist(), starts


def _outlines(shape: Shape) -> Floats:
    """With a row of NaN in place of the point that closes each."""
    if shape.codes is None:
        return shape.points
    points = shape.points.astype(float)
    points[(shape.codes == _CLOSE).nonzero()] = np.nan
    return points


@lru_cache(maxsize=256)
def _in_order(text: str) -> str:
    if text.isascii():
        return text
    marked = with_direction_marks(text)
    return _FROM_THE_RIGHT.format(marked) if reads_from_the_right(text) else marked


@lru_cache(maxsize=64)
def _box(box: Box | None) -> list[float] | None:
    return box and [*map(_short, box)]


@lru_cache(maxsize=1024)
def _short(length: float) -> float:
    return round(100 * float(length)) / 100
