"""A few earlier positions of a curve, which stay behind so that its progress can be seen."""

from collections.abc import Callable

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Line, Mark
from gdviz.scene.pacing import rows_to_measure
from gdviz.scene.placement import ink_of
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment

_MOST, _MOST_TRIED, _TYPICAL = 3, 30, 0.7
_APART, _ARRIVED = 20, 10
"""In design pixels."""


class Ghosts:
    def __init__(
        self,
        run: Run,
        line_at: Callable[[int], Line],
        box: Box,
        first: int = 0,
        *,
        only_first: bool = False,
    ) -> None:
        """`line_at` draws a row's. Each is kept only if it stands apart from all the others."""
        rows = rows_to_measure(first, first if only_first else max(first, run.rows_in_view - 1))
        rows = np.union1d(rows[:4], rows[:: len(rows) // _MOST_TRIED + 1])
        self._lines: dict[int, Line] = {}
        shapes = [_shape(line_at(run.trace.iterations), box)]
        for row, is_closing_in in zip(rows.tolist(), _closes_in(run, rows), strict=True):
            shape = _shape(line := line_at(row), box)
            to_last = _distance(shape, shapes[0])
            if is_closing_in and len(shape) and to_last < _ARRIVED:
                break  # The rest would only be nearer still.
            if to_last > _APART and all(_distance(shape, other) > _APART for other in shapes[1:]):
                self._lines[row] = line
                shapes.append(shape)
            if len(self._lines) == _MOST:
                break

    def before(self, moment: Moment) -> list[Mark]:
        return [line for row, line in self._lines.items() if row < moment.time]


def _closes_in(run: Run, rows: Indices) -> Mask:
    """For each row, whether no parameter is further from its last value at any later one."""
    left = np.abs(run.trace.values[rows] - run.trace.values[-1])
    return np.asarray((left >= np.maximum.accumulate(left[::-1])[::-1]).all(axis=1))


def _shape(line: Line, box: Box) -> Floats:
    """Points all along the part that is in view."""
    return ink_of(line.points, within=box)[::2]


def _distance(shape: Floats, other: Floats) -> float:
    """From a typical point of one to the nearest point of the other."""
    if not (len(shape) and len(other)):
        return np.inf if len(shape) else 0
    across, down = shape[::3, :1] - other[:, 0], shape[::3, 1:] - other[:, 1]
    gaps = np.sqrt((across * across + down * down).min(axis=1))
    gaps.sort()
    # The quantile, for which NumPy's own function takes longer than all the rest.
    return float(np.interp(_TYPICAL * (len(gaps) - 1), np.arange(len(gaps)), gaps))
