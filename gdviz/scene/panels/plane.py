"""The loss over two parameters, which the contour and surface panels both look at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.problems import Function, Problem, Regression
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.scales import Scale
from gdviz.text import listed

_MOST_WORK = 6_000_000
_FEWEST_ROWS = 500


@dataclass(frozen=True)
class Plane:
    context: PanelContext

    @cached_property
    def pair(self) -> list[int]:
        """Those asked for, or else the two whose changes matter most."""
        trace = self.context.trace
        if len(trace.parameters) < 2:
            raise GdvizError(
                "A function of x alone has no contours or surface. Try --panels parabola."
            )
        if self.context.parameters:
            pair = [trace.problem.index(name) for name in self.context.parameters]
            if pair[0] == pair[1]:
                raise GdvizError("A contour or surface panel needs two different parameters.")
            return pair
        moved = self.context.runs[0].movement
        if (~trace.problem.is_intercept & trace.free).sum() >= 2:
            moved[trace.problem.is_intercept] = -1
        return sorted(np.argsort(-moved, kind="stable")[:2].tolist())

    @cached_property
    def held(self) -> Floats:
        """Where the other parameters stand: at the end of the part that is in view."""
        run = self.context.runs[0]
        return np.array(run.trace.values[run.framed - 1])

    @cached_property
    def minima(self) -> Floats:
        trace, problem = self.context.trace, self.context.trace.problem
        if isinstance(problem, Function) and trace.free.all():
            return np.reshape(problem.landscape.minima, (-1, 2))[:, self.pair].astype(float)
        is_one = isinstance(problem, Regression) and problem.has_one_minimum(trace.free)
        return (
            trace.minimum[None, self.pair]
            if is_one and trace.minimum is not None
            else np.empty((0, 2))
        )

    def scales(self, margin: float) -> tuple[Scale, Scale]:
        problem = self.context.trace.problem
        # One of many minima could lie anywhere, so it is not worth framing.
        has_goal = len(self.minima) or isinstance(problem, Function)
        points = np.vstack(
            [run.landmarks if has_goal else run.framed_values for run in self.context.runs]
        )
        points = points[:, self.pair]
        if isinstance(problem, Function) and problem.landscape.window:
            points = np.vstack([points, np.array(problem.landscape.window)[:, self.pair]])
            margin = min(margin, 0.06)
        # Room on every side of the goal, so that the valley closes round it.
        elif len(self.minima):
            points = np.vstack([points, self.minima + 0.45 * (self.minima - points[0])])
        else:
            points = np.vstack(
                [points, self.held[self.pair] + 0.45 * (self.held[self.pair] - points[0])]
            )
        typical = problem.typical_sizes()[self.pair]
        moved = np.ptp(points, axis=0) / typical
        # A parameter that hardly moves still gets an axis along which the loss visibly changes.
        least = typical * (moved.max() if moved.max() > 1e-6 else 1) * 0.35
        x, y = (Scale.around(points[:, n], margin, least[n]) for n in range(2))
        return x, y

    @cached_property
    def _problem(self) -> Problem:
        return self.context.trace.problem.thinned(_FEWEST_ROWS)

    def resolution(self, finest: int) -> int:
        return int(np.clip(np.sqrt(_MOST_WORK / self._problem.cost), 24, finest))

    def loss(self, x: Floats, y: Floats) -> Floats:
        points = np.empty((*np.broadcast(x, y).shape, len(self.held)))
        points[...] = self.held
        points[..., self.pair[0]], points[..., self.pair[1]] = x, y
        loss = self._problem.loss(points)
        return np.where(np.abs(loss) < limits.OVERFLOWING, loss, np.nan)

    def remarks(self, otherwise: str) -> list[str]:
        """What slice this is, in wordings from long to short."""
        trace, run = self.context.trace, self.context.runs[0]
        if len(trace.parameters) > 2:
            when = (
                "final values" if run.framed == len(trace.values) else f"iteration {run.framed - 1}"
            )
            return [f"path projected; the others at {when}", f"slice: others at {when}", "a slice"]
        if self._problem is not trace.problem:
            return [f"estimated from {_FEWEST_ROWS} random rows", f"from {_FEWEST_ROWS} rows"]
        if self.context.is_split:
            return [listed([run.label for run in self.context.runs])]
        return [otherwise, ""]
