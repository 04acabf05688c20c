"""A path that grows with time."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.geometry import Box
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Dots, Line

_MOST_BEADS, _BEAD_SPACING, _BEAD_RADIUS = 60, 6, 2.7
_ZIGZAG = 12
"""A path this many times the plot's width would fill in as a blot, so it is drawn thinner."""


class Trail:
    def __init__(
        self, points: Floats, times: Floats, colour: str, box: Box, width: float = sizes.PATH_WIDTH
    ) -> None:
        """`points` are in design pixels."""
        # Thousands of points within a pixel of each other draw no better than one.
        cells = np.round(points * 2)
        kept = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
        self.points: Floats = points[kept]
        self._times = times[kept]
        self.end = float(times[-1])
        self.length = float(np.nansum(np.hypot(*np.diff(self.points, axis=0).T).clip(0, box.width)))
        self.thinning = 0.5 if self.length > _ZIGZAG * box.width else 1
        self._colour, self._box, self._width = colour, box, self.thinning * width
        whole = self._times % 1 == 0
        stops, self._stop_times = (
            self.points[whole][:_MOST_BEADS],
            self._times[whole][:_MOST_BEADS],
        )
        apart = np.append(True, np.hypot(*np.diff(stops, axis=0).T) > _BEAD_SPACING)
        self._stops, self._stop_times = stops[apart], self._stop_times[apart]

    def until(self, time: float, head: Floats | None = None) -> Floats:
        """The points that are reached by then, and from there to the `head`."""
        so_far = self.points[: self.count_until(time)]
        return so_far if head is None else np.concatenate([so_far, head[None]])

    def line(
        self,
        time: float,
        head: Floats | None = None,
        role: str = "path",
        dash: tuple[float, float] | None = None,
    ) -> Line:
        points = self.until(time, head)
        return Line(points, self._colour, self._width, dash, role=role, clip=self._box)

    def count_until(self, time: float) -> int:
        """How many of its points are reached by then."""
        return int(self._times.searchsorted(time, side="right"))

    def footprints(self, time: float, radius: float = _BEAD_RADIUS) -> Dots:
        """At each iteration so far that stands apart from the one before."""
        return self._footprints(int(self._stop_times.searchsorted(time, side="right")), radius)

    @keeps_last
    def _footprints(self, count: int, radius: float) -> Dots:
        return Dots(self._stops[:count], self._colour, radius, role="footprints", clip=self._box)
