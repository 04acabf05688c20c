"""One drawing, or a storyboard of several, as PNG, SVG or PDF."""

import io
import math
from collections.abc import Iterable, Sequence

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from gdviz import limits
from gdviz.backends.painting import paint
from gdviz.backends.pen import Pen
from gdviz.scene.marks import Drawing, Rules
from gdviz.scene.page import Page

_POINTS_PER_INCH = 72
_UNDATED: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None},
}


class _Sheet(Artist):
    def __init__(self, drawings: Sequence[Drawing], page: Page) -> None:
        super().__init__()
        self._drawings, self._page = drawings, page
        width, height = page.pixels
        # As near as can be to an upright sheet of paper.
        self._columns = min(len(drawings), max(1, round(math.sqrt(len(drawings) * height / width))))
        rows = math.ceil(len(drawings) / self._columns)
        shrink = min(1, math.sqrt(limits.PIXELS / (rows * self._columns * width * height)))
        self._cell = int(width * shrink), int(height * shrink)
        self._scale = page.scale * shrink
        self.size = self._cell[0] * self._columns, self._cell[1] * rows

    def draw(self, renderer: RendererBase) -> None:
        _, _, right, bottom = self._page.box
        for number, drawing in enumerate(self._drawings):
            row, column = divmod(number, self._columns)
            pen = Pen(
                renderer, self._scale, column * self._cell[0], self.size[1] - row * self._cell[1]
            )
            borders = Rules([], self._page.theme.axis)
            if row:
                borders.ends.append((0, 0, right, 0))
            if column:
                borders.ends.append((0, 0, 0, bottom))
            for mark in (*drawing.marks, borders):
                paint(mark, pen)


def still_bytes(drawings: Sequence[Drawing], page: Page, kind: str) -> bytes:
    sheet, file = _Sheet(drawings, page), io.BytesIO()
    with matplotlib.rc_context(), np.errstate(all="ignore"):
        matplotlib.rcdefaults()
        matplotlib.rcParams["svg.hashsalt"] = "gdviz"
        width, height = ((side + 1e-6) / _POINTS_PER_INCH for side in sheet.size)
        figure = Figure((width, height), _POINTS_PER_INCH, facecolor=page.theme.background)
        figure.add_artist(sheet)
        figure.savefig(file, format=kind, metadata=_UNDATED[kind])
    return file.getvalue()


def pages_bytes(drawings: Iterable[Drawing], page: Page, title: str = "") -> bytes:
    """A PDF with a page for each drawing, on which a pixel is a point."""
    file = io.BytesIO()
    with matplotlib.rc_context(), np.errstate(all="ignore"):
        matplotlib.rcdefaults()
        with PdfPages(file, metadata={**_UNDATED["pdf"], "Title": title}) as pdf:
            for drawing in drawings:
                size = page.pixels[0] / _POINTS_PER_INCH, page.pixels[1] / _POINTS_PER_INCH
                figure = Figure(size, _POINTS_PER_INCH, facecolor=page.theme.background)
                figure.add_artist(_Sheet([drawing], page))
                pdf.savefig(figure)
    return file.getvalue()
