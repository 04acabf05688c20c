"""A drawing inside somebody's own matplotlib axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from gdviz.backends.painting import paint
from gdviz.backends.pen import Pen
from gdviz.errors import GdvizError
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Drawing, Mark, Shape
from gdviz.scene.page import Page

__all__ = ["Axes", "legible_size", "put", "refuse_unless_axes"]

_PIXELS_AN_INCH, _NARROWEST = 130, 320
"""With any more to an inch, the numbers on the picture's axes would be under 5.5 points."""


def refuse_unless_axes(ax: object) -> None:
    if not isinstance(ax, Axes) or ax.name != "rectilinear":
        raise GdvizError(
            f"draw takes one plain matplotlib Axes, as from plt.subplots(), not {ax!r:.60}."
        )


def legible_size(ax: Axes, size: tuple[int, int]) -> tuple[int, int]:
    """No larger, and of the same shape: the size to lay a picture out at, for the room there is."""
    room = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    across = min(room.width, room.height * size[0] / size[1]) / ax.figure.dpi * _PIXELS_AN_INCH
    factor = min(1, max(across, _NARROWEST) / size[0])
    return round(factor * size[0]), round(factor * size[1])


def put(drawing: Drawing, page: Page, ax: Axes) -> None:
    """In place of any that was put there before."""
    for earlier in [each for each in ax.artists if isinstance(each, _Picture)]:
        earlier.remove()
    ax.set_axis_off()
    ax.set_box_aspect(page.box.height / page.box.width)
    ax.add_artist(_Picture([Shape(page.box.corners, page.theme.background), *drawing.marks], page))


class _Picture(Artist):
    """It finds its place whenever it is drawn, and so follows its axes."""

    def __init__(self, marks: Sequence[Mark], page: Page) -> None:
        super().__init__()
        self._marks, self._box, self._font = marks, page.box, page.font

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        assert self.axes is not None
        room = self.axes.bbox
        scale = min(room.width / self._box.width, room.height / self._box.height)
        size = Bbox.from_bounds(0, 0, scale * self._box.width, scale * self._box.height)
        return size.anchored("C", room)

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        place = self.get_window_extent()
        if self.get_visible() and place.width > 0:
            pen = _FigurePen(renderer, place, self._box, self._font)
            with np.errstate(all="ignore"):
                for mark in self._marks:
                    paint(mark, pen)
        self.stale = False


class _FigurePen(Pen):
    """For a renderer of any resolution, whose units may be too coarse to round anything to."""

    def __init__(self, renderer: RendererBase, place: Bbox, page: Box, font: str | None) -> None:
        super().__init__(renderer, place.width / page.width, place.x0, place.y1, font)
        self._page, self._units_a_point = page, float(np.asarray(renderer.points_to_pixels(1)))

    def snapped(self, value: float, width: float) -> float:
        return value

    def crisp(self, width: float) -> float:
        return width

    def lettering(self, x: float, y: float, size: float, upright: bool) -> Affine2D:
        turned = Affine2D().scale(size * self._scale).rotate_deg(0 if upright else 90)
        return turned.translate(self._left + x * self._scale, self._top - y * self._scale)

    def draw(self, path: Path, **style: Any) -> None:
        # A renderer takes the widths of lines in points, whatever the units of its places.
        width, dash = style.get("width", 0) / self._units_a_point, style.get("dash")
        dash = dash and tuple(each / self._units_a_point for each in dash)
        style.update(width=width, dash=dash, clip=style.get("clip") or self._page)
        super().draw(path, **style)
