"""From drawings to pixels, drawing again only where something has changed since the last."""

from collections.abc import Hashable
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg

from gdviz.arrays import Pixels, Positions, Region
from gdviz.backends.extents import extent
from gdviz.backends.painting import paint
from gdviz.backends.pen import Pen
from gdviz.backends.regions import copy_changes, in_pixels, merged, touching
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Drawing, Label, Mark
from gdviz.scene.page import Page


class _Layer:
    """The marks of one layer, and the picture up to and with them."""

    def __init__(self, page: Page) -> None:
        self._font = page.font
        self.pixels: Pixels = np.zeros((*page.pixels[::-1], 4), np.uint8)
        self.marks: list[Mark] = []
        self._looks: list[Hashable] = []
        self._boxes: dict[Hashable, Box] = {}

    @property
    def boxes(self) -> list[Box]:
        return [self._boxes[look] for look in self._looks]

    def take(self, marks: list[Mark]) -> list[Box]:
        """In place of its own. Returns the boxes of those that came or went."""
        if marks == self.marks:
            return []
        before, known = self._looks, self._boxes
        self.marks, self._looks = list(marks), [_look(mark) for mark in marks]
        self._boxes = {
            look: known.get(look) or extent(mark, self._font)
            for look, mark in zip(self._looks, marks, strict=True)
        }
        both = known | self._boxes
        stayed = known.keys() & self._boxes.keys()
        if [e for e in before if e in stayed] != [e for e in self._looks if e in stayed]:
            return list(both.values())
        return [box for look, box in both.items() if look not in stayed]


class Canvas:
    def __init__(self, page: Page) -> None:
        width, height = page.pixels
        renderer: Any = RendererAgg(width, height, 72)  # type: ignore[no-untyped-call]
        # A mark is drawn whole, since clipping would shift its edges. So it is drawn apart, and
        # only the regions that changed are taken.
        self._scratch: Pixels = np.asarray(renderer.buffer_rgba())
        self._page, self._pen = page, Pen(renderer, page.scale, 0, height, page.font)
        colour = np.frombuffer(bytes.fromhex(page.theme.background[1:] + "ff") * width, np.uint8)
        self._background = np.broadcast_to(colour.reshape(width, 4), self._scratch.shape)
        self._layers = _Layer(page), _Layer(page), _Layer(page)
        self._is_blank = True

    @property
    def pixels(self) -> Pixels:
        """Of the latest drawing. The next one changes them."""
        return self._layers[-1].pixels

    def clear(self) -> None:
        """The next drawing then changes every pixel."""
        self.pixels.fill(0)
        self._is_blank = True

    def paint(self, drawing: Drawing) -> Pixels:
        """Pixels to keep."""
        self._keep(self._layers[-1], self._draw(drawing))
        return self.pixels.copy()

    def update(self, drawing: Drawing) -> Positions:
        """Returns the pixels that changed."""
        return copy_changes(self._scratch, self.pixels, self._draw(drawing))

    def _draw(self, drawing: Drawing) -> list[Region]:
        """Returns where the scratch holds what the top layer has yet to take."""
        changes, below = [self._page.box] if self._is_blank else [], self._background
        regions, self._is_blank = [], False
        layers = drawing.static, drawing.cached, drawing.dynamic
        with np.errstate(all="ignore"):
            for layer, marks in zip(self._layers, layers, strict=True):
                if changes := changes + layer.take(marks):
                    regions = self._redraw(layer, below, changes)
                    if layer is not self._layers[-1]:
                        self._keep(layer, regions)
                below = layer.pixels
        return regions

    def _redraw(self, layer: _Layer, below: Pixels, changes: list[Box]) -> list[Region]:
        if not (edges := merged(in_pixels(changes, self._page))):
            return []
        regions = [np.s_[top:bottom, left:right] for left, top, right, bottom in edges]
        for region in regions:
            self._scratch[region] = below[region]
        for mark in compress(layer.marks, touching(in_pixels(layer.boxes, self._page), edges)):
            paint(mark, self._pen)
        return regions

    def _keep(self, layer: _Layer, regions: list[Region]) -> None:
        for region in regions:
            layer.pixels[region] = self._scratch[region]


def _look(mark: Mark) -> Hashable:
    """Equal for marks that are drawn alike."""
    fields = vars(mark).values()
    if isinstance(mark, Label):
        return tuple(fields)
    plain = (np.asarray(e).tobytes() if isinstance(e, np.ndarray | list) else e for e in fields)
    return type(mark).__name__, *plain
