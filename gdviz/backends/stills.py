"""One drawing, or a storyboard of several, as PNG, SVG or PDF; and many as the pages of a PDF."""

import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from gdviz import limits
from gdviz.backends.painting import paint
from gdviz.backends.pdf import PdfRenderer
from gdviz.backends.pen import Pen
from gdviz.backends.svg import SvgRenderer
from gdviz.backends.vector import TextPen
from gdviz.scene.marks import Drawing, Rules
from gdviz.scene.page import Page

_POINTS_PER_INCH = 72


class _Sheet:
    def __init__(self, drawings: Sequence[Drawing], page: Page) -> None:
        self._drawings, self._page = drawings, page
        width, height = page.pixels
        # As near as can be to an upright sheet of paper.
        self._columns = min(len(drawings), max(1, round(math.sqrt(len(drawings) * height / width))))
        rows = math.ceil(len(drawings) / self._columns)
        shrink = min(1, math.sqrt(limits.PIXELS / (rows * self._columns * width * height)))
        self._cell = int(width * shrink), int(height * shrink)
        self._scale = page.scale * shrink
        self.size = self._cell[0] * self._columns, self._cell[1] * rows

    def draw(self, renderer: RendererBase, kind: type[Pen]) -> None:
        _, _, right, bottom = self._page.box
        for number, drawing in enumerate(self._drawings):
            row, column = divmod(number, self._columns)
            corner = column * self._cell[0], self.size[1] - row * self._cell[1]
            pen = kind(renderer, self._scale, *corner, self._page.font)
            borders = Rules([], self._page.theme.axis)
            if row:
                borders.ends.append((0, 0, right, 0))
            if column:
                borders.ends.append((0, 0, 0, bottom))
            with np.errstate(all="ignore"):
                for mark in (*drawing.marks, borders):
                    paint(mark, pen)


def still_bytes(drawings: Sequence[Drawing], page: Page, kind: str) -> bytes:
    sheet, background = _Sheet(drawings, page), page.theme.background
    if kind == "png":
        return _png(sheet, background)
    if kind == "pdf":
        return _pdf([sheet], sheet.size, background)
    sheet.draw(svg := SvgRenderer(sheet.size, background, page.font), TextPen)
    return svg.finished()


def pages_bytes(drawings: Iterable[Drawing], page: Page, title: str = "") -> bytes:
    """A PDF with a page for each drawing, on which a pixel is a point. One is held at a time."""
    sheets = (_Sheet([drawing], page) for drawing in drawings)
    return _pdf(sheets, page.pixels, page.theme.background, title)


def _pdf(
    sheets: Iterable[_Sheet], size: tuple[int, int], background: str, title: str = ""
) -> bytes:
    pdf = PdfRenderer(size, background)
    for sheet in sheets:
        sheet.draw(pdf, TextPen)
        pdf.end_page()
    return pdf.finished(title)


def _png(sheet: _Sheet, background: str) -> bytes:
    renderer: Any = RendererAgg(*sheet.size, _POINTS_PER_INCH)  # type: ignore[no-untyped-call]
    pixels, file = np.asarray(renderer.buffer_rgba()), io.BytesIO()
    pixels.view(np.uint32)[...] = np.frombuffer(bytes.fromhex(background[1:] + "ff"), np.uint32)
    sheet.draw(renderer, Pen)
    Image.fromarray(pixels).save(file, "png", dpi=(_POINTS_PER_INCH, _POINTS_PER_INCH))
    return file.getvalue()
