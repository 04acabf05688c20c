"""The loss along one parameter, with the others held where they are."""

from dataclasses import dataclass, replace

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.problems import Problem
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment


@dataclass(frozen=True)
class Slice:
    problem: Problem
    values: Floats
    parameter: int
    batch: Indices | None = None

    @classmethod
    def at(cls, run: Run, parameter: int, moment: Moment) -> "Slice":
        batch = run.trace.batch(max(0, min(run.row(moment), run.trace.iterations - 1)))
        return cls(run.trace.problem, run.position(moment), parameter, batch)

    def moved_to(self, position: float) -> "Slice":
        values = self.values.copy()
        values[self.parameter] = position
        return replace(self, values=values)

    @property
    def position(self) -> float:
        return float(self.values[self.parameter])

    @property
    def derivative(self) -> float:
        return float(self.problem.gradient(self.values, self.batch)[self.parameter])

    def heights(self, positions: Floats | list[float]) -> Floats:
        points = np.tile(self.values, (len(positions), 1))
        points[:, self.parameter] = positions
        return self.problem.loss(points, self.batch)

    def bottom(self) -> float | None:
        """Where the curve is lowest, if it is a parabola."""
        hessian = self.problem.hessian
        if hessian is None or self.batch is not None or not hessian[self.parameter, self.parameter]:
            return None
        return self.position - self.derivative / float(hessian[self.parameter, self.parameter])
