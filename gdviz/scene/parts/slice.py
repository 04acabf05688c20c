"""The loss along one parameter, with the others held where they are."""

from functools import cached_property

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.problems import Problem
from gdviz.problems.penalty import shrunk
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment

_ROWS_FOR_THE_SHAPE = 4000
_NEARBY, _CLOSER_LOOKS, _TRIES = 6, 3, 121


class Slice:
    def __init__(
        self, problem: Problem, values: Floats, parameter: int, batch: Indices | None = None
    ) -> None:
        self.problem, self.values, self.parameter, self.batch = problem, values, parameter, batch
        self.position: float = values.item(parameter)

    @classmethod
    def at(cls, run: Run, parameter: int, moment: Moment) -> "Slice":
        return cls(run.trace.problem, run.position(moment), parameter, run.batch(moment))

    def moved_to(self, position: float) -> "Slice":
        values = self.values.copy()
        values[self.parameter] = position
        return self.through(values)

    def through(self, values: Floats) -> "Slice":
        return Slice(self.problem, values, self.parameter, self.batch)

    @property
    def unpenalised(self) -> "Slice":
        return Slice(self.problem.unpenalised, self.values, self.parameter, self.batch)

    @cached_property
    def height(self) -> float:
        return float(self.problem.loss(self.values, self.batch))

    @cached_property
    def derivative(self) -> float:
        return float(self.problem.gradient(self.values, self.batch)[self.parameter])

    @property
    def rests_at_corner(self) -> bool:
        """Whether an L1 penalty holds it at 0, where the curve has no tangent."""
        has_corner = self.position == 0 and self.problem.corner_slopes()[self.parameter] > 0
        return bool(has_corner and self.derivative == 0)

    def heights(self, positions: Floats | list[float]) -> Floats:
        points = self.values[None].repeat(len(positions), axis=0)
        points[:, self.parameter] = positions
        return self.problem.loss(points, self.batch)

    def quick_heights(self, positions: Floats) -> Floats:
        """On many rows, its shape is taken from a sample. Its height and slope here stay exact."""
        thin = self.problem.thinned(_ROWS_FOR_THE_SHAPE)
        if thin is self.problem or self.batch is not None:
            return self.heights(positions)
        nudge = 1e-6 * np.ptp(positions) or 1.0
        around = self.position + np.array([-nudge, 0, nudge])
        heights = Slice(thin, self.values, self.parameter).heights(np.append(positions, around))
        left, here, right = heights[-3:]
        slope_error = self.derivative - (right - left) / (2 * nudge)
        return np.asarray(
            heights[:-3] + self.height - here + slope_error * (positions - self.position)
        )

    def bottom(self) -> float | None:
        """Where the curve is lowest, if it is a parabola, which may have an L1 corner."""
        smooth, n = self.problem.without_l1(), self.parameter
        if (hessian := smooth.hessian) is None or self.batch is not None or not hessian[n, n]:
            return None
        bottom = self.position - smooth.gradient(self.values)[n] / hessian[n, n]
        if self.problem.has_l1:
            bottom = shrunk(bottom, self.problem.corner_slopes()[n] / hessian[n, n])
        return float(bottom)

    def second_derivative(self) -> float | None:
        """If it is a parabola, as a batch's and a network's may be too."""
        reach = float(self.problem.typical_sizes()[self.parameter])
        # Not the same way to each side: a sigmoid would pass that test.
        ways = np.array([1, -0.37]) * reach
        rises = np.array([self.moved_to(self.position + way).derivative for way in ways])
        first, second = (rises - self.derivative) / ways
        return float(first) if abs(first - second) < 1e-6 * first else None

    def lowest_nearby(self) -> float:
        """The bottom of a parabola, or else the lowest point within a few typical sizes."""
        if (bottom := self.bottom()) is not None:
            return bottom
        if second_derivative := self.second_derivative():
            return self.position - self.derivative / second_derivative
        bottom, reach = self.position, _NEARBY * float(self.problem.typical_sizes()[self.parameter])
        for _ in range(_CLOSER_LOOKS):
            tries, reach = np.linspace(bottom - reach, bottom + reach, _TRIES), 2 * reach / _TRIES
            bottom = float(tries[self.heights(tries).argmin()])
        return bottom
