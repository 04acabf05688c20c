"""A quantity over the plane of two features, as bands of one colour and as lines."""

from collections.abc import Iterable, Sequence

import numpy as np
from contourpy import contour_generator

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.data import Dataset
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Shape
from gdviz.scene.scales import Scale, View

_GAP = 0.01


def feature_view(data: Dataset) -> View:
    """Holds every sample, held out or not."""
    x = np.vstack([each.x for each in (data, data.held_out) if each])
    return Scale.around(x[:, 0]), Scale.around(x[:, 1])


def grid_over(view: View, count: int) -> Floats:
    """Rows of two features, `count` along each side, from the bottom left."""
    return np.stack(np.meshgrid(*(scale.spread(count) for scale in view)), axis=-1).reshape(-1, 2)


class Shading:
    def __init__(self, boxes: Sequence[Box], heights: Floats) -> None:
        """For boxes that stand in a column, each with its heights at the rows of a `grid_over`.

        They are traced in one go, with a gap of NaN between each and the next.
        """
        count = round((heights.size / len(boxes)) ** 0.5)
        squares = np.nan_to_num(heights).clip(-limits.MAGNITUDE, limits.MAGNITUDE)
        stacked = np.full((len(boxes), count + 1, count), np.nan)
        stacked[:, :-1] = squares.reshape(-1, count, count)[::-1]
        rows = [[*np.linspace(e.bottom, e.top, count), e.top - _GAP] for e in reversed(boxes)]
        self._tracer = contour_generator(
            np.linspace(boxes[0].left, boxes[0].right, count),
            np.ravel(rows)[:-1],
            stacked.reshape(-1, count)[:-1],
            fill_type="ChunkCombinedCode",
            line_type="Separate",
        )

    def bands(self, levels: Iterable[float], fills: Iterable[str], role: str) -> list[Shape]:
        """All that is above each level, from the lowest up, each painted over the last."""
        shapes = []
        for level, fill in zip(levels, fills, strict=True):
            (points,), (codes,), *_ = self._tracer.filled(level, np.inf)
            if points is not None:
                shapes.append(Shape(points, fill, codes=np.asarray(codes, np.uint8), role=role))
        return shapes

    def lines(self, level: float) -> list[Floats]:
        return [np.asarray(points) for points in self._tracer.lines(level)]
