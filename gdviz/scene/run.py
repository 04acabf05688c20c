"""A trace as the panels see it: where it stands at any moment, and which part is worth framing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.problems import Fit
from gdviz.scene.timeline import Moment
from gdviz.trace import Trace

_MOST_POINTS = 1500


@dataclass(frozen=True, eq=False)
class Run:
    trace: Trace
    label: str
    colour: str
    overshoot: float = 9
    """A diverging run is framed until its loss has grown this many times."""

    @property
    def goal(self) -> tuple[object, ...]:
        """Equal for runs that have the same best fit."""
        settings = self.trace.settings
        return self.trace.parameters, settings.power, tuple(sorted((settings.fix or {}).items()))

    @cached_property
    def turns(self) -> list[Indices]:
        """The parameters that move together, in the order of their moves."""
        free = np.flatnonzero(self.trace.free)
        in_turn = self.trace.settings.is_sequential and self.trace.stride == 1
        return list(free[:, None]) if in_turn else [free]

    def row(self, moment: Moment) -> int:
        """The recorded row whose numbers are printed. A finished run waits at its last."""
        return min(int(moment.time), self.trace.iterations)

    def is_over(self, moment: Moment) -> bool:
        return moment.time >= self.trace.iterations

    def turn(self, moment: Moment) -> int:
        return min(int(moment.time % 1 * len(self.turns) + 1e-9), len(self.turns) - 1)

    def predict(self, values: Floats, x: Floats) -> Floats:
        assert isinstance(self.trace.problem, Fit)
        return self.trace.problem.predict(values, x)

    def before_turn(self, row: int, turn: int) -> Floats:
        values = self.trace.values[row].copy()
        for moved in self.turns[:turn]:
            values[moved] = self.trace.values[row + 1, moved]
        return np.asarray(values)

    def position(self, moment: Moment) -> Floats:
        if self.is_over(moment):
            return np.array(self.trace.values[-1])
        row, turn = self.row(moment), self.turn(moment)
        values, moving = self.before_turn(row, turn), self.turns[turn]
        values[moving] -= (moment.time % 1 * len(self.turns) - turn) * self.trace.steps[row, moving]
        return values

    @cached_property
    def framed(self) -> int:
        """How many rows the axes must hold: all, unless the run diverges."""
        trace = self.trace
        if trace.status != "diverged":
            return len(trace.values)
        least = 0.0 if trace.minimum is None else float(trace.problem.loss(trace.minimum))
        heights = np.abs(trace.loss - least)
        allowed = np.full(len(heights), self.overshoot if trace.loss[-1] > least else 1.5, float)
        # However violent, the first two overshoots are shown if the start can still be made out.
        allowed[:3] **= 2.5
        # A function that falls from about zero has no first height to go by.
        beyond = heights > allowed * (heights[0] if trace.loss[-1] > least else heights[:10].max())
        return max(1, int(beyond.argmax())) if beyond.any() else len(heights)

    @property
    def movement(self) -> Floats:
        """How far each parameter ranges while in view, in units of its own typical size."""
        ranges: Floats = np.ptp(self.trace.values[: self.framed], axis=0)
        return ranges / self.trace.problem.typical_sizes()

    @cached_property
    def half_way(self) -> int:
        """The row by which half of the journey is done, not counting its first few steps."""
        if self.trace.status == "diverged":
            return self.framed
        rows = self.kept_rows[min(3, self.trace.iterations) :]
        offsets = (
            self.trace.values[rows] - self.trace.values[-1]
        ) / self.trace.problem.typical_sizes()
        left = np.abs(offsets).max(axis=1)
        return int(rows[(left <= left[0] / 2).argmax()])

    @cached_property
    def framed_values(self) -> Floats:
        return self.trace.values[self.kept_rows[self.kept_rows < self.framed]]

    @cached_property
    def landmarks(self) -> Floats:
        """Points in parameter space that a view should hold."""
        trace, minimum = self.trace, self.trace.minimum
        points = [self.framed_values]
        if minimum is not None:
            points.append(minimum[None])
            if trace.status == "diverged" and self.framed < 3 and self.overshoot > 2:
                points.append(minimum + np.outer([2, -2], trace.values[0] - minimum))
        return np.vstack(points)

    @cached_property
    def kept_rows(self) -> Indices:
        """Rows to draw the path by: every early one, then pairs, which keep a zigzag's width."""
        last = self.trace.iterations
        if last < _MOST_POINTS:
            return np.arange(last + 1)
        later = np.append(np.geomspace(300, last, 300), np.linspace(300, last, 300)).astype(np.intp)
        later = later // 2 * 2
        return np.unique(np.concatenate([np.arange(300), later - 1, later, [last]]))

    def path(self, first: int, second: int) -> tuple[Floats, Floats]:
        """The path's corners in two parameters' plane, and when each is reached."""
        rows = self.kept_rows[self.kept_rows < self.framed + 2]
        points, times = self.trace.values[rows][:, [first, second]], rows.astype(float)
        if len(self.turns) == 1 or len(rows) == 1:
            return points, times
        turn_of = {int(turn[0]): n for n, turn in enumerate(self.turns)}
        leader = int(turn_of.get(second, np.inf) < turn_of.get(first, np.inf))
        whole = np.flatnonzero(np.diff(rows) == 1)
        corners = points[whole]
        corners[:, leader] = points[whole + 1, leader]
        fraction = (turn_of.get((first, second)[leader], 0) + 1) / len(self.turns)
        times = np.insert(times, whole + 1, times[whole] + fraction)
        return np.insert(points, whole + 1, corners, axis=0), times
