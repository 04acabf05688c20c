"""A quantity over the plane of two features, as bands of one colour and as lines."""

from collections.abc import Iterable

import numpy as np
from contourpy import contour_generator

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.data import Dataset
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Shape
from gdviz.scene.scales import Scale, View


def feature_view(data: Dataset) -> View:
    """Holds every sample, held out or not."""
    x = np.vstack([each.x for each in (data, data.held_out) if each])
    return Scale.around(x[:, 0]), Scale.around(x[:, 1])


def grid_over(view: View, count: int) -> Floats:
    """Rows of two features, `count` along each side, from the bottom left."""
    return np.stack(np.meshgrid(*(scale.spread(count) for scale in view)), axis=-1).reshape(-1, 2)


class Shading:
    def __init__(self, box: Box, heights: Floats) -> None:
        """`heights` are those at the rows of a `grid_over` the box."""
        count = round(len(heights) ** 0.5)
        across, down = (
            np.linspace(box.left, box.right, count),
            np.linspace(box.bottom, box.top, count),
        )
        heights = np.nan_to_num(heights).clip(-limits.MAGNITUDE, limits.MAGNITUDE)
        self._tracer = contour_generator(
            across,
            down,
            heights.reshape(count, count),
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
