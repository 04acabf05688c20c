"""What some loops would have printed, and how far a computer's rounding could move each number."""

import copy
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.checker.loops.hypothesis import CONVENTIONS, Hypothesis, Numbers
from gdviz.checker.loops.losses import measured
from gdviz.checker.loops.mistakes import Factor
from gdviz.checker.loops.replay import Loops
from gdviz.checker.loops.sums import Sum

SINGLE, DOUBLE = 1.2e-7, 4e-15
"""The relative error of one step. A double's leaves room for gdviz's own rounding."""
_FIRST_ROUNDINGS = 8
"""Those of a step, besides the ones that add up over rows and iterations."""
_STABLE = 2
"""The largest rate × eigenvalue at which plain descent settles."""
_TWINS, _TWIN_NOISE, _TWIN_MARGIN = 2, 4, 30
"""A loop that is not linear can magnify its rounding, which is seen by running it with noise."""


class Printout(NamedTuple):
    """For each loop, rows like those of the log."""

    cells: Floats
    slack: Floats


class Printer:
    """For hypotheses with the same `structure`."""

    def __init__(self, hypotheses: list[Hypothesis]) -> None:
        first = hypotheses[0]
        self.loops, self._setup, self._form = Loops(hypotheses), first.setup, first.loss
        self._timing, self._problem = first.timing, first.setup.plan.problem
        forms = (CONVENTIONS[e.loss.convention] if e.loss else Factor() for e in hypotheses)
        self._scales = np.fromiter(chain.from_iterable(forms), float).reshape(-1, 2)
        self.sizes, self.hessian_diagonal = first.setup.scales
        self._roundings_of_a_sum = _FIRST_ROUNDINGS + len(self._problem.data or ()) ** 0.5

    def only(self, loops: Indices) -> Self:
        if len(loops) == len(self._scales) and loops.tolist() == list(range(len(loops))):
            return self  # Which keeps what its loops have worked out.
        some = copy.copy(self)
        some.loops, some._scales = self.loops.only(loops), self._scales[loops]
        return some

    def runs(self, numbers: Numbers) -> int:
        """How many a printout takes."""
        return len(numbers.start) + _TWINS * len(self._may_be_chaotic(numbers))

    def cells(self, numbers: Numbers, rows: Indices) -> Floats:
        times = self._times_needed(rows)
        return self._cells(self.loops.path(numbers, times), numbers, times, rows)

    def printout(self, numbers: Numbers, rows: Indices, precision: float) -> Printout:
        times = self._times_needed(rows)
        path, drift = self._path_and_drift(numbers, times, precision)
        errors = precision * self._roundings(numbers, path, times) + drift
        cells = self._cells(path, numbers, times, rows)
        slack = np.zeros(cells.shape)
        slack[..., :-1] = errors[:, np.searchsorted(times, self._timing.times[rows])]
        if self._form:
            loss = cells[..., -1]
            slack[..., -1] = self._loss_slack(loss, path, errors, numbers, times, rows, precision)
        return Printout(cells, slack)

    def _times_needed(self, rows: Indices) -> Indices:
        times = self._timing.times[rows]
        if self._form is None:
            return times if (times[1:] > times[:-1]).all() else np.unique(times)
        if self._form.measure == "not-reset":
            return np.arange(max(times[-1], 1) + 1)
        lags = np.arange(1, self._timing.unit + 1) if self._is_over_epochs else [self._form.lag]
        return np.union1d(times, np.maximum(times[:, None] - lags, 0))

    @cached_property
    def _is_over_epochs(self) -> bool:
        return self._form is not None and self._form.over.startswith("epoch")

    def _cells(self, path: Floats, numbers: Numbers, times: Indices, rows: Indices) -> Floats:
        cells = np.empty((len(path), len(rows), path.shape[2] + 1))
        cells[..., :-1] = path[:, times.searchsorted(self._timing.times[rows])]
        cells[..., -1] = self._loss(path, numbers, times, rows) if self._form else np.nan
        return cells

    def _loss(self, path: Floats, numbers: Numbers, times: Indices, rows: Indices) -> Floats:
        form, printed = self._form, self._timing.times[rows]
        assert form is not None

        def at(time: Indices, batch: Indices | None) -> Floats:
            points = path[:, np.searchsorted(times, np.maximum(time, 0))]
            loss = self._scaled(measured(self._setup, form.measure, points, batch), batch)
            if form.measure == "with l2":
                loss += numbers.l2[:, None] / 2 * (points[..., :-1] ** 2).sum(axis=-1)
            return loss

        if form.measure == "not-reset":
            totals = np.cumsum(at(times[1 - form.lag :], None), axis=1)
            return np.asarray(totals[:, np.maximum(printed - 1, 0)])
        if form.over == "all rows":
            return at(printed - form.lag, None)
        if not self._is_over_epochs:
            back = 1 if form.over == "last batch" else 0
            return self._by_batch(at, printed - form.lag, np.maximum(printed - back, 0))
        # A row from before the first epoch gets the first batch's.
        steps = np.maximum(printed[:, None] + np.arange(-self._timing.unit, 0), 0)
        losses = self._by_batch(at, steps.ravel(), steps.ravel()).reshape(len(path), *steps.shape)
        batches = map(self._setup.batches.rows, range(self._timing.unit))
        sizes = np.array([len(each) for each in batches if each is not None])
        weights = {"epoch mean": 1 / len(sizes), "epoch sum": 1}.get(form.over, sizes / sum(sizes))
        return np.asarray((losses * weights).sum(axis=-1))

    def _by_batch(
        self, at: Callable[[Indices, Indices | None], Floats], times: Indices, steps: Indices
    ) -> Floats:
        """At each time, the loss of the batch of that step."""
        batches, losses = self._setup.batches, np.empty((len(self._scales), len(times)))
        steps = steps % batches.per_epoch if batches.repeat else steps
        order = np.argsort(steps, kind="stable")
        for same in np.split(order, np.flatnonzero(np.diff(steps[order])) + 1):
            losses[:, same] = at(times[same], batches.rows(int(steps[same[0]])))
        return losses

    def _scaled(self, sums: Floats, batch: Indices | None) -> Floats:
        size = self._setup.size_of(batch)
        return np.asarray(sums * self._scales[:, :1] * size ** self._scales[:, 1:])

    def _path_and_drift(
        self, numbers: Numbers, times: Indices, precision: float
    ) -> tuple[Floats, Floats | float]:
        count, wild = len(numbers.start), self._may_be_chaotic(numbers)
        if not len(wild):
            return self.loops.path(numbers, times), 0
        rows = np.concatenate([np.arange(count), *[wild] * _TWINS])
        noise = np.where(np.arange(len(rows)) < count, 0, _TWIN_NOISE * precision)[:, None]
        paths = self.loops.only(rows).path(numbers.only(rows), times, noise)
        path, drift = paths[:count], np.zeros((count, *paths.shape[1:]))
        for twin in np.split(paths[count:], _TWINS):
            drift[wild] = np.fmax(drift[wild], np.abs(twin - path[wild]))
        return path, _TWIN_MARGIN * np.maximum.accumulate(drift, axis=1)

    def _may_be_chaotic(self, numbers: Numbers) -> Indices:
        """A line never is, and a logistic model only with steps too long for its Hessian."""
        sums, plan = self._setup.sums, self.loops.plan
        if plan.optimizer.is_adaptive or not sums.has_rows:
            return np.arange(len(numbers.start))
        if sums.is_linear:
            return np.arange(0)
        batch = self._setup.batches.rows(0)
        steps = self.loops.effective_rates(numbers)
        return np.flatnonzero(steps @ sums.hessian_bounds[0 if batch is None else 1] > _STABLE)

    def _roundings(self, numbers: Numbers, path: Floats, times: Indices) -> Floats:
        """In units of the precision: each parameter's own, and its step's.

        An error in the predictions reaches a parameter only as far as its rate lets it, so a large
        slope never excuses a small intercept.
        """
        steps = self.loops.effective_rates(numbers)
        if self.loops.plan.optimizer.is_adaptive:
            steps = steps / (self.hessian_diagonal * self.sizes)
        reach = np.minimum(1, steps * self.hessian_diagonal)[:, None] * self.sizes
        # A fitted start earns no allowance, or the fit could excuse anything by a huge one.
        start = 0 if self._timing.is_start_fitted else np.abs(numbers.start)[:, None]
        sizes = np.maximum(np.abs(path), start)
        level = (sizes / self.sizes).sum(axis=-1, keepdims=True) + self._setup.level_of_y
        largest = np.fmax.accumulate(sizes + reach * level, axis=1)
        remembered = np.minimum(times + self._timing.skipped, self._memory(steps)[:, None])
        count = self._roundings_of_a_sum + remembered
        return np.asarray(count[..., None] * largest)

    def _memory(self, steps: Floats) -> Floats:
        """For each loop, the iterations for which an error lasts before descent corrects it."""
        hessian, free = self._problem.hessian, self.loops.plan.free
        lasting = np.full(len(steps), np.inf)
        if hessian is not None and self.loops.is_linear and self._setup.batches.per_epoch == 1:
            own = np.flatnonzero(self.loops.are_downhill & np.isfinite(steps).all(axis=1))
            roots = np.sqrt(steps[own][:, free])
            eigenvalues = np.linalg.eigvalsh(
                roots[:, :, None] * hessian[free][:, free] * roots[:, None]
            )
            lasting[own] = 1 / np.minimum(eigenvalues, 2 - eigenvalues).min(axis=1, initial=1).clip(
                1e-30
            )
        return lasting

    def _loss_slack(
        self,
        loss: Floats,
        path: Floats,
        errors: Floats,
        numbers: Numbers,
        times: Indices,
        rows: Indices,
        precision: float,
    ) -> Floats:
        flat, sums = path.reshape(-1, path.shape[-1]), self._setup.sums
        uphill = np.sign(np.nan_to_num(sums.at(flat, None, Sum()))).reshape(path.shape)
        errors = errors + precision * self._setup.level_of_y * self.sizes
        ways = (uphill, 1, np.sign(path))
        changes = [self._loss(path + way * errors, numbers, times, rows) - loss for way in ways]
        own = self._roundings_of_a_sum * precision * np.abs(loss)
        slack = 2 * np.abs(changes).max(axis=0) + own
        if self._problem.predicts_probability and sums.has_rows and precision == SINGLE:
            slack += self._scaled(self._effect_of_a_guard(path, times, rows), None)
        return np.asarray(slack)

    def _effect_of_a_guard(self, path: Floats, times: Indices, rows: Indices) -> Floats:
        lag = self._form.lag if self._form else 0
        points = path[:, np.searchsorted(times, np.maximum(self._timing.times[rows] - lag, 0))]
        return 2 * measured(self._setup, "guard", points, None)
