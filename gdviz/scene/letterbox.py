"""A page of any shape, as large as fits in the middle of another."""

from dataclasses import replace

import numpy as np

from gdviz.scene.geometry import Box
from gdviz.scene.marks import Drawing, Label, Mark, Rules
from gdviz.scene.page import Page


class Letterbox:
    def __init__(self, page: Page, pixels: tuple[int, int]) -> None:
        scale = min(pixels[0] / page.box.width, pixels[1] / page.box.height)
        self.page = replace(page, pixels=pixels, scale=scale)
        # By whole pixels, and so not at all if the two have one shape.
        margins = np.subtract(self.page.box.centre, page.box.centre)
        self._right, self._down = (np.round(margins * scale) / scale).tolist()

    def holding(self, drawing: Drawing) -> Drawing:
        if not (self._right or self._down):
            return drawing
        return Drawing(dynamic=[self._moved(mark) for mark in drawing.marks])

    def _moved(self, mark: Mark) -> Mark:
        right, down = self._right, self._down

        def box(x0: float, y0: float, x1: float, y1: float) -> Box:
            return Box(x0 + right, y0 + down, x1 + right, y1 + down)

        mark = replace(mark, clip=mark.clip and box(*mark.clip))
        if isinstance(mark, Label):
            mark.x, mark.y = mark.x + right, mark.y + down
        elif isinstance(mark, Rules):
            mark.ends = [box(*each) for each in mark.ends]
        elif hasattr(mark, "points"):
            mark.points = mark.points + np.array([right, down])
        return mark
