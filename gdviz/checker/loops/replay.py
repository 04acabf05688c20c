"""Many loops, right and wrong, run side by side through the engine's own."""

import copy
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple, Self

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.checker.loops.hypothesis import Hypothesis, Numbers, conversion
from gdviz.checker.loops.mistakes import Factor, Mistakes, traits_of
from gdviz.checker.loops.sums import EVERY_SUM, Sum
from gdviz.engine.loop import Corners, Descent

_MOST_FOR_MATRICES = 16
"""Parameters. With more, a loop's matrix costs more than its steps."""
_FAR = 2.0**120
"""So far from the origin that a loop's constant term is lost in the rounding."""
_CELLS_AT_ONCE = 2_000_000
_BLOCK = 64
"""Iterations between looks at whether every loop has overflowed."""


class _Faults(NamedTuple):
    """For each parameter of a loop, or of several."""

    number: Floats
    power: Floats
    """The derivative is multiplied by number × m ^ power."""
    keeps: Floats
    kept_power: Floats
    """The last derivative is added, times keeps × m ^ kept_power."""
    is_stale: Floats
    has_l2: Floats


class _Way(NamedTuple):
    """One sum, among loops that make several."""

    sum: Sum
    loops: Indices
    """Those that make it."""
    cells: Indices
    own_cells: Indices
    """Where it goes among the derivatives of all loops, and among those of its own."""


_RIGHT_SUM = EVERY_SUM.index(Sum())


@lru_cache(maxsize=16_384)
def _faults(mistakes: Mistakes, convention: Factor, count: int) -> tuple[Floats, Indices]:
    """As a table with a row for each field of `_Faults`, and each parameter's sum."""
    table, ways = np.zeros((len(_Faults._fields), count)), np.full(count, _RIGHT_SUM)
    faults = _Faults(*table)
    faults.number[:], faults.power[:] = convention
    for mistake in mistakes:
        scope = list(mistake.scope or range(count))
        faults.number[scope] *= mistake.factor.number
        faults.power[scope] += mistake.factor.power
        faults.keeps[scope] += mistake.keeps_gradient
        faults.kept_power[scope] -= mistake.divides_kept
        faults.is_stale[scope] += mistake.is_stale
        faults.has_l2[scope] += mistake.unknown == "l2"
        if mistake.sum != Sum():
            ways[scope] = EVERY_SUM.index(mistake.sum)
    return table, ways


class Loops:
    """Those of hypotheses with the same `structure`."""

    def __init__(self, hypotheses: list[Hypothesis]) -> None:
        first = hypotheses[0]
        self.plan, self.setup = first.plan, first.setup
        own, width = self.plan.problem.convention, len(self.plan.start)
        faults = [_faults(e.mistakes, conversion(own, e.convention), width) for e in hypotheses]
        self._table = np.array([table for table, _ in faults])
        self._way = np.array([ways for _, ways in faults])
        """For each loop and parameter, the place of its sum in `EVERY_SUM`."""
        self._factors: dict[int, Floats] = {}
        self._ways: list[_Way] | None = None
        self._groups = self.plan.problem.is_intercept.astype(np.intp)
        self.first_turn = -1 if first.is_intercept_first else 0
        self._truncates = traits_of(first.mistakes).truncates
        settings = self.plan.settings
        self.is_linear = (
            first.is_linear
            and self.setup.sums.is_linear
            and self.setup.batches.repeat
            and settings.is_plain
            and not (self.setup.changes_rate or settings.schedule or settings.freezes)
            and width <= _MOST_FOR_MATRICES
        )
        """Whether an epoch is one matrix, whose powers reach any iteration at once."""

    def only(self, rows: Indices) -> Self:
        some = copy.copy(self)
        some._table, some._way = self._table.take(rows, 0), self._way.take(rows, 0)
        some._factors, some._ways = {}, None
        return some

    @property
    def ways(self) -> list[_Way]:
        """The different sums that they make, each of which takes a call."""
        if self._ways is None:
            self._ways = []
            for n in np.bincount(self._way.ravel()).nonzero()[0].tolist():
                mask = self._way == n
                some = mask.any(axis=1).nonzero()[0]
                cells, own_cells = mask.ravel().nonzero()[0], mask[some].ravel().nonzero()[0]
                self._ways.append(_Way(EVERY_SUM[n], some, cells, own_cells))
        return self._ways

    @property
    def are_downhill(self) -> Mask:
        """For each loop, whether it is plain descent at some rates."""
        is_own, faults = self._way == _RIGHT_SUM, self.faults
        return np.asarray((is_own & (faults.number > 0) & (faults.keeps == 0)).all(axis=1))

    @property
    def faults(self) -> _Faults:
        return _Faults(*self._table.transpose(1, 0, 2))

    def factors(self, size: int) -> Floats:
        """For a batch of so many rows."""
        if size not in self._factors:
            self._factors[size] = self._table[:, 0] * size ** self._table[:, 1]
        return self._factors[size]

    def rates(self, numbers: Numbers) -> Floats:
        return np.asarray(self.plan.rates * numbers.rate_factors.take(self._groups, 1))

    def effective_rates(self, numbers: Numbers) -> Floats:
        """With the size of any factor in the derivatives."""
        factors = self.factors(self.setup.size_of(self.setup.batches.rows(0)))
        return np.asarray(self.rates(numbers) * np.abs(factors))

    def gradients(self, points: Floats, rows: Indices | None) -> Floats:
        return _Gradient(self, np.zeros(len(points)), np.zeros(points.shape))(points, rows)

    def path(self, numbers: Numbers, times: Indices, noise: Floats | None = None) -> Floats:
        """For each loop, its parameters after so many iterations. `times` are in order.

        `noise` is how far each loop's rounding may move the point at which it takes a derivative.
        """
        if self.is_linear and times[-1] > 2 * self.setup.batches.per_epoch:
            return self._by_matrices(numbers, times)
        gradient = _Gradient(self, numbers.l2, np.zeros(numbers.start.shape), noise)
        descent, values = self._descent(numbers, gradient), numbers.start
        path = np.full((len(values), len(times), values.shape[1]), np.nan)
        for n, (before, time) in enumerate(pairwise([0, *times.tolist()])):
            for left in range(time - before, 0, -_BLOCK):
                for step in descent.advance(min(left, _BLOCK))[1]:
                    values = values - step
                if left >= _BLOCK and np.isnan(values).any(axis=1).all():
                    return path
            path[:, n] = values
        return path

    def _descent(self, numbers: Numbers, gradient: "_Gradient") -> Descent:
        changes: dict[str, object] = {"first_turn": self.first_turn}
        if self.setup.schedule:
            changes["schedule"] = self.setup.schedule
        if self.setup.decays:
            changes["schedule"] = self.setup.decays.schedule(numbers.decay, numbers.rule)
        if self._truncates:
            changes["corners"] = Corners(self.plan.problem.corner_slopes, _to_whole_numbers)
        batches = map(self.setup.batches.rows, count())
        rates = self.rates(numbers)
        return self.plan.descent(
            gradient=gradient, start=numbers.start, rates=rates, batches=batches, **changes
        )

    def _by_matrices(self, numbers: Numbers, times: Indices) -> Floats:
        loops, width = numbers.start.shape
        epochs, rests = np.divmod(times, self.setup.batches.per_epoch)
        changes = self._changes(numbers, {*rests.tolist(), self.setup.batches.per_epoch})
        # Squaring I + N as 2N + N² keeps the tiny changes that 1 + N would round away.
        jumps = [changes[self.setup.batches.per_epoch]]
        while len(jumps) < int(epochs[-1]).bit_length():
            jumps.append(2 * jumps[-1] + jumps[-1] @ jumps[-1])
        start = np.column_stack([numbers.start, np.zeros((loops, width)), np.ones(loops)])
        path, size = np.empty((loops, len(times), width)), max(1, _CELLS_AT_ONCE // start.size)
        for part in (slice(n, n + size) for n in range(0, len(times), size)):
            states = np.repeat(start[:, None], len(times[part]), axis=1)
            moves = [(jump, epochs[part] >> bit & 1 == 1) for bit, jump in enumerate(jumps)]
            moves += [(changes[rest], rests[part] == rest) for rest in set(rests.tolist()) - {0}]
            for change, rows in moves:
                if rows.any():
                    states[:, rows] += states[:, rows] @ change
            path[:, part] = states[..., :width]
        return path

    def _changes(self, numbers: Numbers, lengths: set[int]) -> dict[int, Floats]:
        """For each length, the N by which so many iterations turn a state s into s + s N.

        A state is the parameters, any gradient that was never reset, and a 1. Each row of N is
        found by running the loop itself, from far along one axis.
        """
        loops, width = numbers.start.shape
        size = 2 * width + 1
        probes = np.tile(_FAR * np.eye(size, size - 1), (loops, 1))
        rows = np.repeat(np.arange(loops), size)
        many, numbers = self.only(rows), numbers.only(rows)._replace(start=probes[:, :width])
        gradient = _Gradient(many, numbers.l2, probes[:, width:].copy())
        moved, changes = np.zeros(numbers.start.shape), {}
        descent = many._descent(numbers, gradient)
        for done in range(1, max(lengths) + 1):
            moved = moved - descent.advance(1)[1][0]
            if done in lengths:
                parts = [moved, gradient.kept - probes[:, width:], np.zeros((len(rows), 1))]
                change = np.hstack(parts).reshape(loops, size, size)
                change[:, :-1] = (change[:, :-1] - change[:, -1:]) / _FAR
                changes[done] = change
        return changes


class _Gradient:
    """What each loop takes for its gradient, in one run."""

    def __init__(self, loops: Loops, l2: Floats, kept: Floats, noise: Floats | None = None) -> None:
        self._loops, self.kept, self._noise = loops, kept, noise
        self._faults = faults = loops.faults
        self._keeps = faults.keeps + faults.is_stale > 0
        self._l2 = np.where(faults.has_l2, l2[:, None], 0)
        self._keeps_any, self._has_l2 = np.count_nonzero(self._keeps), np.count_nonzero(self._l2)
        self._ways = loops.ways
        self._calls = 0
        self._chance = np.random.default_rng(0) if noise is not None else None

    def __call__(self, points: Floats, rows: Indices | None) -> Floats:
        loops, sums = self._loops, self._loops.setup.sums
        if self._chance and self._noise is not None:
            points = points * (1 + self._noise * self._chance.uniform(-1, 1, points.shape))
        if len(self._ways) == 1:
            gradients = sums.at(points, rows, self._ways[0].sum)
        else:
            gradients = np.empty(points.shape)
            for way, some, cells, own in self._ways:
                gradients.put(cells, sums.at(points.take(some, 0), rows, way).take(own))
        gradients = gradients * loops.factors(loops.setup.size_of(rows))
        if self._has_l2:
            gradients += self._l2 * points
        return self._with_kept(gradients, rows) if self._keeps_any else gradients

    def _with_kept(self, gradients: Floats, rows: Indices | None) -> Floats:
        faults, is_sequential = self._faults, self._loops.plan.settings.is_sequential
        done, turn = divmod(self._calls, gradients.shape[1] if is_sequential else 1)
        self._calls += 1
        fraction = self._loops.setup.size_of(rows) ** faults.kept_power
        gradients = gradients + np.where(faults.keeps, fraction * self.kept, 0)
        if done:
            gradients = np.where(faults.is_stale, self.kept, gradients)
        columns = np.s_[:, turn + self._loops.first_turn] if is_sequential else np.s_[:]
        self.kept[columns] = np.where(self._keeps, gradients, self.kept)[columns]
        return gradients


def _to_whole_numbers(values: Floats, derivatives: Floats, steps: Floats, _: Floats) -> Floats:
    """An array of integers drops the fraction of whatever is put in it."""
    return np.asarray(values - np.trunc(values - steps))


def is_harmless(wrong: Hypothesis, conventions: Iterable[str]) -> bool:
    """Whether its mistake gives a right loop's very gradient, as a sum does for one row."""
    if any(
        e.keeps_gradient or e.is_stale or e.truncates or e.settings or e.unknown
        for e in wrong.mistakes
    ):
        return False
    rights = [replace(wrong, mistakes=(), convention=each) for each in conventions]
    plan, loops, is_same = wrong.setup.plan, Loops([wrong, *rights]), np.ones(len(rights), bool)
    for way in np.random.default_rng(0).normal(size=(2, len(plan.start))):
        points = np.tile(plan.start + way * plan.problem.typical_sizes(), (1 + len(rights), 1))
        with np.errstate(all="ignore"):
            own, *others = loops.gradients(points, wrong.setup.batches.rows(0))[:, plan.free]
        is_same &= np.isclose(others, own, rtol=1e-11, atol=0).all(axis=1)
    return bool(is_same.any())
