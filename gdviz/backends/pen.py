"""Drawing paths in design pixels with any matplotlib renderer, so no figure or pyplot is needed."""

from functools import lru_cache

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from gdviz.backends.glyphs import shaped
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Label


class Pen:
    def __init__(
        self, renderer: RendererBase, scale: float, left: float, top: float, font: str | None = None
    ) -> None:
        """`left` and `top` place the design's corner, in the renderer's units with y up."""
        self.font = font
        self._renderer, self._scale, self._left, self._top = renderer, scale, left, top
        self._transform = Affine2D.from_values(scale, 0, 0, -scale, left, top)
        self._clips: dict[Box, Bbox] = {}
        self._context = renderer.new_gc()
        self._context.set_snap(False)
        self._context.set_joinstyle("round")

    def snapped(self, value: float, width: float) -> float:
        """The nearest place where a level line of this width has sharp edges."""
        half = max(1, round(width * self._scale)) / 2
        return (round(value * self._scale - half) + half) / self._scale

    def crisp(self, width: float) -> float:
        return max(1, round(width * self._scale)) / self._scale

    def lettering(self, x: float, y: float, size: float, upright: bool) -> Affine2D:
        """From ems to the page, for text whose baseline starts at (x, y)."""
        em = size * self._scale
        across, down = self._left + x * self._scale, self._top - y * self._scale
        if upright:
            return Affine2D(np.array([[em, 0, across], [0, em, round(down)], [0, 0, 1]]))
        return Affine2D(np.array([[0, -em, round(across)], [em, 0, down], [0, 0, 1]]))

    def write(self, label: Label, place: Affine2D) -> None:
        path = shaped(label.text, label.bold, label.maths, self.font)
        self.draw(path, fill=label.colour, transform=place, opacity=label.opacity)

    def draw(
        self,
        path: Path,
        *,
        fill: str | None = None,
        stroke: str | None = None,
        width: float = 0,
        dash: tuple[float, float] | None = None,
        clip: Box | None = None,
        opacity: float = 1,
        transform: Affine2D | None = None,
    ) -> None:
        if opacity <= 0 or not len(path):
            return
        context, scale = self._context, self._scale
        path.should_simplify = False
        context.set_linewidth(width * scale if stroke else 0)
        if stroke:
            context.set_foreground(_rgba(stroke, opacity), isRGBA=True)
            context.set_capstyle("butt" if dash else "round")
            context.set_dashes(0, dash and (dash[0] * scale, dash[1] * scale))
        context.set_clip_rectangle(clip and self._clip(clip))
        face = _rgba(fill, opacity) if fill else None
        self._renderer.draw_path(context, path, transform or self._transform, face)

    def _clip(self, box: Box) -> Bbox:
        if box not in self._clips:
            corners = [[box.left, box.bottom], [box.right, box.top]]
            self._clips[box] = Bbox(self._transform.transform(corners))
        return self._clips[box]


@lru_cache(maxsize=1024)
def _rgba(colour: str, opacity: float) -> tuple[float, float, float, float]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red / 255, green / 255, blue / 255, opacity
