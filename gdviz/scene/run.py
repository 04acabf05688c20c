"""A trace as the panels see it: where it stands at any moment, and which part is worth showing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices, ranges_to_end, read_only
from gdviz.scene import sizes
from gdviz.scene.theme import Theme
from gdviz.scene.timeline import Moment
from gdviz.trace import Trace
from gdviz.trace.record import LONE_OVERSHOOT

_MOST_POINTS, _EARLY_ROWS = 1500, 300
_MOST_OF_THE_WAY, _ROUNDING, _MOMENTS_KEPT = 0.3, 1e-9, 8
_SWINGS_JUDGED, _ROWS_TO_JUDGE_BY = 30, 2000
_ALONG_A_STEP, _PAST_THE_BOTTOM = np.linspace(0, 1, 21), 0.002
"""Where a step is looked at, and the fraction of its fall that it may climb again unnoticed."""
_COVERED_WITHIN = 0.01
"""A run that keeps within this fraction of another's range would hide it."""
_BAND_WIDTH, _BAND_STRENGTH, _BAND_DOT_RADIUS = 8, 0.45, 8


class RunStyle(NamedTuple):
    colour: str
    loss_colour: str
    """Of its loss against the iteration."""
    slice_colour: str
    """Of its loss against one parameter."""
    model_width: float
    dot_radius: float
    overshoot: float
    """A diverging run is kept in view until its loss has grown this many times."""
    swing: float = 0
    """If that is at once, the view still reaches this many times the start's distance each way."""
    band_colour: str | None = None
    """If a later run lies on top of it, its lines are wide bands of this pale colour."""

    def stroke(self, colour: str, width: float) -> tuple[str, float]:
        """The colour and the width to draw one of its lines with."""
        return (self.band_colour, _BAND_WIDTH) if self.band_colour else (colour, width)


class Update(NamedTuple):
    """One parameter's step, and how much of it is on show."""

    time: float
    """When its derivative was worked out, at the start of its turn."""
    derivative: float
    step: float
    tangent: float
    arrow: float
    is_done: bool
    """Whether the turn has passed to another parameter."""


@dataclass(frozen=True, eq=False)
class Run:
    trace: Trace
    label: str
    """Empty if it needs no name, being alone or known by its rate."""
    style: RunStyle
    pace: float = 1
    """Its iterations for each of the scene's. With larger batches, it takes fewer to an epoch."""

    def own(self, moment: Moment) -> Moment:
        """The scene's moment in this run's iterations. Every other method takes its own."""
        return moment if self.pace == 1 else Moment(int(moment.time * self.pace + _ROUNDING))

    def own_rows(self, rows: Indices) -> Indices:
        return (rows * self.pace + _ROUNDING).astype(np.intp)

    @cached_property
    def last(self) -> int:
        """Its own last row."""
        return self.trace.iterations

    @property
    def end(self) -> int:
        """The scene's row at which it is over."""
        return math.ceil(self.last / self.pace - _ROUNDING)

    @property
    def colour(self) -> str:
        return self.style.colour

    @cached_property
    def is_calming(self) -> bool:
        """Whether its batches' jitter shrinks with a decaying rate."""
        return self.trace.has_schedule and self.trace.iterations_per_epoch > 1

    @property
    def goal(self) -> tuple[object, ...]:
        """Equal for runs that have the same best fit."""
        problem = self.trace.problem
        return problem.parameters, problem.loss_key, problem.penalty_key, self.fixed

    @property
    def fixed(self) -> tuple[tuple[str, float], ...]:
        return tuple(sorted((self.trace.settings.fix or {}).items()))

    @cached_property
    def turns(self) -> list[Indices]:
        """The parameters that move together, in the order of their moves."""
        free = np.flatnonzero(self.trace.free)
        return list(free[:, None]) if self.trace.takes_turns else [free]

    def row(self, moment: Moment) -> int:
        """The last recorded row that has been reached. A finished run waits at its last."""
        return min(int(moment.time), self.last)

    def is_over(self, moment: Moment) -> bool:
        return moment.time >= self.last

    def batch(self, moment: Moment) -> Indices | None:
        """That of the step under way. At the end, the last one."""
        if not self.trace.has_batches:
            return None
        return self.trace.batch(max(0, min(self.row(moment), self.last - 1)))

    def turn(self, moment: Moment) -> int:
        turns = len(self.turns)
        return min(int(moment.time % 1 * turns + _ROUNDING), turns - 1)

    def start_of_turn(self, moment: Moment) -> float:
        return self.row(moment) + self.turn(moment) / len(self.turns)

    def sliced_parameter(self, named: tuple[str, ...]) -> int:
        """The one that a parabola is drawn along: that which is named, or the first to move."""
        return self.trace.problem.index(named[0]) if named else int(self.trace.free.argmax())

    def predict(self, values: Floats, x: Floats) -> Floats:
        return self.trace.problem.predict(values, x)

    def predictions(self, rows: Indices, x: Floats) -> Floats:
        """A row of them for each of these rows of the trace."""
        return np.array([self.predict(values, x) for values in self.trace.values[rows]])

    def before_turn(self, row: int, turn: int) -> Floats:
        if not turn:
            return np.asarray(self.trace.values[row])
        before, after = self.trace.values[row], self.trace.values[row + 1]
        return np.asarray(np.where(self._turn_of < turn, after, before))

    @cached_property
    def _turn_of(self) -> Floats:
        """For each parameter. That of a fixed one never comes."""
        turn_of = np.full(len(self.trace.parameters), np.inf)
        for turn, moving in enumerate(self.turns):
            turn_of[moving] = turn
        return turn_of

    def position(self, moment: Moment) -> Floats:
        """Read-only, because every panel asks for the same one."""
        return self._positions(moment.time)

    @cached_property
    def _positions(self) -> Callable[[float], Floats]:
        return lru_cache(maxsize=_MOMENTS_KEPT)(self._position)

    def _position(self, time: float) -> Floats:
        moment = Moment(time)
        row, turn = self.row(moment), self.turn(moment)
        if self.is_over(moment) or not time % 1:
            return self.before_turn(row, 0)
        # Rounded, so that a move which has all but landed shows its exact end.
        fraction = round(float(time) % 1 * len(self.turns) - turn, 7)
        values = self.before_turn(row, turn)
        moved = values - fraction * self.trace.steps[row]
        return read_only(np.where(self._turn_of == turn, moved, values))

    def loss(self, moment: Moment) -> float:
        """That of the model as it is drawn, which between rows was never recorded.

        Where it cannot be worked out, it is the last that is known, or NaN.
        """
        if not self.trace.problem.can_evaluate:
            reported = self.trace.reported_loss
            return reported.latest(self.row(moment)) if reported else np.nan
        if self.is_over(moment) or not moment.time % 1:
            return float(self.trace.loss[self.row(moment)])
        return float(self.trace.problem.loss(self.position(moment)))

    def metrics(self, moment: Moment) -> dict[str, float]:
        """Like the loss, those of the model as it is drawn."""
        is_between = not self.is_over(moment) and moment.time % 1
        if not (is_between and self.trace.metrics and self.trace.problem.can_evaluate):
            return {
                name: float(each[self.row(moment)]) for name, each in self.trace.metrics.items()
            }
        found = self.trace.problem.metrics(self.position(moment)[None])
        return {name: float(each[0]) for name, each in found.items()}

    def update(self, moment: Moment, parameter: int) -> Update | None:
        """None before its turn, and if it is fixed or the run is over."""
        if self.is_over(moment) or not self.trace.free[parameter]:
            return None
        row, turn = self.row(moment), self.turn(moment)
        own = int(self._turn_of[parameter])
        if own > turn:
            return None
        place = row, parameter
        derivative, step = self.trace.derivatives.item(place), self.trace.steps.item(place)
        tangent, arrow = (1, 1) if own < turn else (moment.tangent, moment.arrow)
        return Update(row + own / len(self.turns), derivative, step, tangent, arrow, own < turn)

    @cached_property
    def rows_in_view(self) -> int:
        """How many rows the axes must hold: all, unless the run diverges."""
        return self.trace.rows_within(self.style.overshoot)

    @property
    def movement(self) -> Floats:
        """How far each parameter ranges while in view, in units of its own typical size."""
        ranges: Floats = np.ptp(self.values_in_view, axis=0)
        return ranges / self.trace.problem.typical_sizes()

    @cached_property
    def swings(self) -> bool:
        """Whether most early steps undo the one before, and not by the chance of a batch."""
        steps = self.trace.steps[:_SWINGS_JUDGED] / self.trace.problem.typical_sizes()
        with np.errstate(all="ignore"):
            reverses = (steps[1:] * steps[:-1]).sum(axis=1) < 0
        return not self.trace.has_batches and bool(reverses.sum() > len(reverses) / 2)

    def other_extreme(self, moment: Moment) -> int | None:
        """The row that a swing comes from. At speed, frames show only every other row."""
        row = math.ceil(moment.time) - 1
        return row if self.swings and row >= 0 and not self.is_over(moment) else None

    def overshoots(self, row: int) -> bool:
        """Whether a plain step from this row, or any turn of it, goes visibly past its bottom."""
        trace = self.trace
        if row >= trace.iterations or trace.has_batches or not trace.settings.is_plain:
            return False
        if trace.is_only_reported:
            return False
        corners = np.array([self.before_turn(row, n) for n in range(len(self.turns) + 1)])
        along = corners[:-1] + _ALONG_A_STEP[:, None, None] * np.diff(corners, axis=0)
        losses = trace.problem.thinned(_ROWS_TO_JUDGE_BY).loss(along)
        lowest = losses.min(axis=0)
        with np.errstate(invalid="ignore"):
            fall, climb = losses[0] - lowest, losses[-1] - lowest
            sets_off_downhill = np.diff(corners, axis=0) @ trace.derivatives[row] < 0
            return bool((sets_off_downhill & (climb > _PAST_THE_BOTTOM * fall)).any())

    def enters_sliver(self, loss_range: float) -> int | None:
        """The row from which the loss stays in so narrow a range, if much of the way is left."""
        rows = self.kept_rows
        if self.trace.status == "diverged":
            return None
        first = int((ranges_to_end(self.trace.loss[rows]) <= loss_range).argmax())
        scaled = self.trace.values[rows] / self.trace.problem.typical_sizes()
        whole, rest = (np.linalg.norm(np.ptp(part, axis=0)) for part in (scaled, scaled[first:]))
        return int(rows[first]) if first and rest > _MOST_OF_THE_WAY * whole else None

    @cached_property
    def values_in_view(self) -> Floats:
        return self.trace.values[self.kept_rows[self.kept_rows < self.rows_in_view]]

    @cached_property
    def landmarks(self) -> Floats:
        """Points in parameter space that a view should hold."""
        trace, minimum, swing = self.trace, self.trace.minimum, self.style.swing
        points = [self.values_in_view]
        if minimum is not None:
            points.append(minimum[None])
            if trace.status == "diverged" and self.rows_in_view < 3 and swing:
                points.append(minimum + np.outer([swing, -swing], trace.values[0] - minimum))
        return np.vstack(points)

    @cached_property
    def ranges(self) -> Floats:
        """Of each parameter, among the landmarks."""
        return np.asarray(np.ptp(self.landmarks, axis=0))

    @cached_property
    def kept_rows(self) -> Indices:
        """Rows to draw the path by: every early one, then pairs, which keep a zigzag's width."""
        last = self.trace.iterations
        if last < _MOST_POINTS:
            return np.arange(last + 1)
        spacings = (
            spacing(_EARLY_ROWS, last, _EARLY_ROWS) for spacing in (np.geomspace, np.linspace)
        )
        later = np.concatenate(list(spacings)).astype(np.intp) // 2 * 2
        return np.unique(np.concatenate([np.arange(_EARLY_ROWS), later - 1, later, [last]]))

    @property
    def path_rows(self) -> Indices:
        """Those in view, and two more, which lead out of it."""
        return self.kept_rows[self.kept_rows < self.rows_in_view + 2]

    def path(
        self, first: int, second: int, *, rows: Indices | None = None
    ) -> tuple[Floats, Floats]:
        """The path's corners in two parameters' plane, and when each is reached."""
        rows = self.path_rows if rows is None else rows
        points, times = self.trace.values[rows][:, [first, second]], rows.astype(float)
        if len(self.turns) == 1 or len(rows) == 1:
            return points, times
        # Parameters that take turns make a staircase, with a corner inside each iteration.
        turns = self._turn_of[[first, second]]
        leader = int(turns.argmin())
        whole = np.flatnonzero(np.diff(rows) == 1)
        corners = points[whole]
        corners[:, leader] = points[whole + 1, leader]
        fraction = min((turns[leader] + 1) / len(self.turns), 1)
        times = np.insert(times, whole + 1, times[whole] + fraction)
        return np.insert(points, whole + 1, corners, axis=0), times


def single_run(trace: Trace, theme: Theme) -> Run:
    """Each idea has its own colour."""
    colours = theme.model, theme.error, theme.error
    return Run(
        trace, "", RunStyle(*colours, sizes.MODEL_WIDTH, sizes.DOT_RADIUS, LONE_OVERSHOOT, swing=2)
    )


def compared_runs(traces: Sequence[Trace], labels: Sequence[str], theme: Theme) -> list[Run]:
    """Each run has its own colour and thinner marks, and one that diverges gets little room."""
    runs, most = [], max(trace.iterations_per_epoch for trace in traces)
    are_batches_known = not any(trace.is_recorded for trace in traces)
    for n, (trace, label, colour) in enumerate(zip(traces, labels, theme.runs, strict=False)):
        colours = colour, colour, theme.faint(colour, 0.5)
        style = RunStyle(*colours, sizes.LINE_WIDTH, sizes.SHARED_DOT_RADIUS, 2)
        if trace.is_recorded and any(_covers(later, trace) for later in traces[n + 1 :]):
            band = theme.faint(colour, _BAND_STRENGTH)
            style = style._replace(band_colour=band, dot_radius=_BAND_DOT_RADIUS)
        pace = trace.iterations_per_epoch / most if are_batches_known else 1
        runs.append(Run(trace, label, style, pace))
    return runs


def _covers(upper: Trace, lower: Trace) -> bool:
    """As the right descent does a log that is right."""
    if upper.values.shape != lower.values.shape:
        return False
    gaps = np.abs(upper.values - lower.values)
    return bool((gaps <= _COVERED_WITHIN * np.ptp(lower.values, axis=0)).all())


def is_one_loss(runs: Sequence[Run]) -> bool:
    return len({(run.trace.problem.loss_key, run.trace.problem.convention) for run in runs}) == 1


def least_loss(runs: Sequence[Run]) -> float | None:
    """If it is known, and the same for all."""
    trace, is_one_goal = runs[0].trace, is_one_loss(runs) and len({run.goal for run in runs}) == 1
    if not is_one_goal or trace.minimum is None:
        return None
    return float(trace.problem.loss(trace.minimum))


def counts_epochs(runs: Sequence[Run]) -> bool:
    """Whether time is told in passes over the data, because that was asked or is the fair way."""
    return any(run.pace != 1 for run in runs) or all(run.trace.is_in_epochs for run in runs)
