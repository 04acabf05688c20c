"""A quantity over the plane of two features, as bands of one colour and as lines."""

from collections.abc import Iterable, Sequence

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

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
    # Stored by column, which makes scaling each feature several times quicker.
    return np.reshape(np.meshgrid(*(scale.spread(count) for scale in view)), (2, -1)).T


class Squares:
    """Boxes that stand in a column, each over a `grid_over`, with `count` points along a side."""

    def __init__(self, boxes: Sequence[Box], count: int) -> None:
        # They are traced in one go, with a masked row between each and the next.
        rows = [[*np.linspace(e.bottom, e.top, count), e.top - _GAP] for e in reversed(boxes)]
        across = np.linspace(boxes[0].left, boxes[0].right, count)
        self._x, self._y = np.meshgrid(across, np.ravel(rows)[:-1])
        self._is_gap = np.zeros(self._x.shape, bool)
        self._is_gap[count :: count + 1] = True
        self._count = count

    def shading(self, heights: Floats) -> "Shading":
        """`heights` has a row for each box."""
        if not np.vdot(heights, heights) <= limits.MAGNITUDE:
            heights = np.nan_to_num(heights).clip(-limits.MAGNITUDE, limits.MAGNITUDE)
        squares = heights.reshape(-1, self._count, self._count)
        stacked = np.zeros((len(squares), self._count + 1, self._count))
        stacked[:, :-1] = squares[::-1]
        # Made directly, because `contour_generator` spends longer on masks than tracing takes.
        tracer = SerialContourGenerator(
            self._x,
            self._y,
            stacked.reshape(-1, self._count)[:-1],
            self._is_gap,
            corner_mask=True,
            line_type=LineType.Separate,
            fill_type=FillType.ChunkCombinedCode,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )
        return Shading(tracer)


class Shading:
    def __init__(self, tracer: SerialContourGenerator) -> None:
        self._tracer = tracer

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
