"""What SVG and PDF share.

gdviz writes both itself. matplotlib's writers would cut a label at each change of font, embed no
font in an SVG, and put fonts with PostScript outlines, as most for Chinese are, in a PDF wrongly.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from gdviz.backends.pen import Pen
from gdviz.scene.marks import Label

_FARTHEST, _MARGIN = 1e5, 20
"""In points. Viewers lose paths that go much further off the page, as a diverging run's do."""


class VectorRenderer(RendererBase):
    def __init__(self, size: tuple[int, int]) -> None:
        super().__init__()
        self.size = size

    def draw_label(self, label: Label, place: Affine2D, pen: Pen) -> None:
        """As text. `place` is from ems to the page."""
        raise NotImplementedError

    def spelled(
        self, path: Path, transform: Transform, is_filled: bool, words: Mapping[Any, str]
    ) -> str:
        """`words` has a template for each code, or for each code and place within a curve."""
        page = (-_MARGIN, -_MARGIN, self.size[0] + _MARGIN, self.size[1] + _MARGIN)
        path = path.cleaned(transform, True, None if is_filled else page, curves=True)
        codes = np.asarray(path.codes)[:-1]
        vertices = np.asarray(path.vertices)[:-1][codes != Path.CLOSEPOLY]
        within = np.zeros(len(codes), int)
        for code, length in ((Path.CURVE3, 2), (Path.CURVE4, 3)):
            within[codes == code] = np.arange(np.sum(codes == code)) % length
        template = "".join(
            map(words.__getitem__, zip(codes.tolist(), within.tolist(), strict=True))
        )
        return template % tuple(vertices.clip(-_FARTHEST, _FARTHEST).round(2).ravel().tolist())


class TextPen(Pen):
    """Writes labels as text, where a plain pen fills their outlines."""

    _renderer: VectorRenderer

    def write(self, label: Label, place: Affine2D) -> None:
        if label.opacity > 0 and label.text.strip():
            self._renderer.draw_label(label, place, self)


def dashes_of(context: GraphicsContextBase) -> list[float]:
    return list(np.ravel(context.get_dashes()[1] or []))


def em_of(place: Affine2D) -> float:
    """The size of text that is placed so, whether level or on its side."""
    return max(map(abs, place.to_values()[:2]))


def number(value: float, decimals: int = 2) -> str:
    return f"{value:z.{decimals}f}".rstrip("0").rstrip(".")
