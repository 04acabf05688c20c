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
    step: tuple[float, float] | None = None
    """Where the step on show begins and ends."""

    @classmethod
    def at(cls, run: Run, parameter: int, moment: Moment) -> "Slice":
        trace, row = run.trace, run.row(moment)
        batch = trace.batch(max(0, min(row, trace.iterations - 1)))
        cut = cls(trace.problem, run.position(moment), parameter, batch)
        if run.is_over(moment):
            return cut
        own = next((n for n, turn in enumerate(run.turns) if parameter in turn), None)
        if own is None:
            return cut
        if not moment.gliding:
            # The recorded derivative belongs to the point that the parameter saw in its turn.
            cut = replace(cut, values=run.before_turn(row, own))
        elif run.turn(moment) != own and moment.staged:
            return cut
        elif run.turn(moment) > own:
            row += 1
        if row == trace.iterations:
            return cut
        return replace(cut, step=(trace.values[row, parameter], trace.values[row + 1, parameter]))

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
