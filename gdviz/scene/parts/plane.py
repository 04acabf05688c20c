"""The loss over two parameters, which the contour and surface panels both look at."""

from functools import cached_property

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.problems import Problem
from gdviz.problems.grid import finite_or_nan
from gdviz.scene.context import PanelContext
from gdviz.scene.naming import name_of
from gdviz.scene.scales import Scale, View
from gdviz.trace.sampling import extent

_MOST_WORK = 6_000_000
_FEWEST_ROWS, _RIM = 500, 0.011
_BEYOND_THE_GOAL = 0.45
"""As a fraction of the way there, so that the valley closes round it."""
_LEAST_SPAN = 0.35
"""Of a parameter that hardly moves, as a fraction of the other's, each in its typical size."""


class Plane:
    def __init__(self, context: PanelContext) -> None:
        self.context = context

    @cached_property
    def pair(self) -> list[int]:
        """Those asked for, or else the two whose changes matter most."""
        trace = self.context.trace
        if len(trace.parameters) < 2:
            raise GdvizError(
                f"A loss of {trace.parameters[0]} alone has no contours or surface. "
                "Try --panels parabola."
            )
        if self.context.parameters:
            pair = [trace.problem.index(name) for name in self.context.parameters]
            if pair[0] == pair[1]:
                raise GdvizError("A contour or surface panel needs two different parameters.")
            return pair
        moved = self.context.framed[0].movement
        if (~trace.problem.is_intercept & trace.free).sum() >= 2:
            moved[trace.problem.is_intercept] = -1
        return sorted(np.argsort(-moved, kind="stable")[:2].tolist())

    @cached_property
    def held(self) -> Floats:
        """Where the other parameters stand: at the end of the part that is in view."""
        run = self.context.runs[0]
        return np.array(run.trace.values[run.rows_in_view - 1])

    @cached_property
    def minima(self) -> Floats:
        trace = self.context.trace
        return trace.problem.isolated_minima(trace.minimum, trace.free)[:, self.pair]

    def scales(self, margin: float) -> View:
        problem, runs = self.context.trace.problem, self.context.framed
        if not problem.can_evaluate:
            return self._sampled_view()
        # One of a whole valley of minima could lie anywhere, so it is not worth showing.
        points = np.vstack(
            [run.landmarks if len(self.minima) else run.values_in_view for run in runs]
        )
        points = points[:, self.pair]
        if problem.region is not None:
            points, margin = np.vstack([points, problem.region[:, self.pair]]), min(margin, 0.06)
        else:
            goals = self.minima if len(self.minima) else self.held[self.pair]
            if self.context.peers and len({run.goal for run in runs}) > 1:
                goals = np.array([run.landmarks[-1, self.pair] for run in runs])
            points = np.vstack([points, goals + _BEYOND_THE_GOAL * (goals - points[0])])
        pulled_from = (run.trace.unpenalised_minimum for run in runs)
        points = np.vstack([points, *(each[self.pair] for each in pulled_from if each is not None)])
        typical = problem.typical_sizes()[self.pair]
        moved = (np.ptp(points, axis=0) / typical).max()
        least = typical * (moved if moved > 1e-6 else 1) * _LEAST_SPAN
        x, y = (Scale.around(points[:, n], margin, least[n]) for n in range(2))
        return x, y

    def _sampled_view(self) -> View:
        """All of the grid, less the rim that keeps bands from being outlined."""
        problem = self.context.trace.problem
        paths = [run.values_in_view[:, self.pair] for run in self.context.framed]
        corners = extent(paths, has_one_unit=bool(problem.directions or problem.source), past_end=0)
        if problem.grid:
            corners = problem.grid.corners
        x, y = (Scale.around(corners[:, n], -_RIM) for n in range(2))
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
        loss = self._problem.loss(points) if points.size else points[..., 0]
        return finite_or_nan(loss)

    def remarks(self, *otherwise: str) -> list[str]:
        """What slice this is, in wordings from long to short."""
        trace, runs, words = self.context.trace, self.context.runs, self.context.cell.words
        if not (trace.problem.can_evaluate or trace.problem.grid):
            key = "plane.unknown" if trace.in_plane.problem.grid else "plane.no-function"
            return [
                words(key, loss=words("name.loss", loss=trace.problem.loss_name)),
                words("plane.unknown.short"),
            ]
        if len(trace.parameters) > 2:
            last = runs[0].rows_in_view - 1
            when = words(
                "plane.at-end" if last == trace.iterations else "plane.at-iteration", iteration=last
            )
            return [words(f"plane.slice{form}", when=when) for form in ("", ".short", ".shortest")]
        if self._problem is not trace.problem:
            return [words(f"plane.estimated{form}", rows=_FEWEST_ROWS) for form in ("", ".short")]
        if not self.context.has_every_run:
            return [words.listed([name_of(run, words) for run in runs])]
        return [*otherwise, ""]
