"""Fitting many hypotheses to a log at once, so that no cell is off by more than rounding."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.checker.fit.budget import Budget, seconds_for
from gdviz.checker.fit.minimax import best_moves
from gdviz.checker.fit.unknowns import Unknowns
from gdviz.checker.loops.hypothesis import Hypothesis, Numbers
from gdviz.checker.loops.printout import Printer, Printout
from gdviz.engine.stability import safe_margin

_TIE, _FITTED_TIE = 1.0001, 1.1
"""Room for a value half way between two printed ones, and for a fit that is not quite the best."""
_NUDGE, _MOST_TRIES = 1e-6, 30
_PROGRESS, _MOST_SETBACKS = 0.7, 3
"""A try that leaves more than this fraction of the error is a setback."""
_GROWTH, _FEW_STEPS, _CELLS_AT_ONCE = 6, 20, 4_000_000
_GUESSES_KEPT = 2
_DECAYS_TRIED = np.array([0, 1e-4, 1e-3, 5e-3, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 0.9])
_RATES_TRIED = np.geomspace(1e-8, 1e4, 73)
"""Times the largest rate that is safe for any one parameter."""
_NEAR = 1 + np.outer([-1, 1], np.geomspace(1e-3, 0.3, 12)).ravel()
_NEAR_THE_LIMIT = np.append(_NEAR, _NEAR / 2)
"""Times the largest stable rate. Round it and its half, a small change makes a large difference."""


class _Result(NamedTuple):
    evidence: float
    tested: Mask
    is_lost: bool
    """Whether rounding has grown past every number in the log, so that no later row can fail."""


class Fitter:
    """Of hypotheses with the same `structure`. Most fail on the first rows, so those come first."""

    def __init__(
        self,
        hypotheses: list[Hypothesis],
        precision: float,
        length: int | None = None,
        budget: Budget | None = None,
    ) -> None:
        self._hypotheses, self._precision, self._budget = hypotheses, precision, budget
        self._first = first = hypotheses[0]
        self._log, self._rows = first.log, first.log.rows[:length]
        self._printer, self._numbers = Printer(hypotheses), Numbers.of(hypotheses)
        self._unknowns = Unknowns(first, self._printer.sizes, self._printer.hessian_diagonal)
        self._tie = _FITTED_TIE if first.unknowns or first.settled else _TIE
        self._places = np.arange(len(hypotheses))
        """For each loop that is still in the running, its hypothesis."""

    def fitted(self) -> Iterator[tuple[int, Hypothesis, float, Mask]]:
        """Each that fits: its place, itself, its evidence, and the parameters that were tested."""
        for n, rows in enumerate(self._stages()):
            if not n:
                self._guess(rows)
            found: dict[int, _Result] = {}
            for loops in self._parts(rows):
                found |= self._fitting(loops, rows)
            going = []
            for loop, (evidence, tested, is_lost) in sorted(found.items()):
                if is_lost or len(rows) == len(self._rows):
                    place = int(self._places[loop])
                    yield (
                        place,
                        self._numbers.put_in(self._hypotheses[place], loop),
                        evidence,
                        tested,
                    )
                else:
                    going.append(loop)
            if not going:
                return
            self._keep(np.array(going))

    def first_faults(self) -> Iterator[tuple[int, int, int, float]]:
        """Each that fails with nothing fitted: its place, the row, the column and its number."""
        for rows in self._stages():
            printout = self._printer.printout(self._numbers, rows, self._precision)
            is_wrong = ~(np.abs(self._errors(printout, rows)) <= self._tie)
            for loop in np.flatnonzero(is_wrong.any(axis=1)):
                row, column = divmod(int(is_wrong[loop].argmax()), printout.cells.shape[2])
                expected = float(printout.cells[loop, row, column])
                yield int(self._places[loop]), int(rows[row]), column, expected
            self._keep(np.flatnonzero(~is_wrong.any(axis=1)))
            if not len(self._places):
                return

    def _stages(self) -> Iterator[Indices]:
        if not len(self._rows):
            return
        cells = np.cumsum(self._log.is_checkable[self._rows].sum(axis=1))
        # A row from before the first step tells no loop from another.
        given = (
            0 if self._first.timing.times[self._rows[0]] or self._unknowns.of_start else cells[0]
        )
        length = int(np.searchsorted(cells, given + 2 * len(self._unknowns) + 1)) + 1
        times = self._first.timing.times[self._rows]
        while 2 * length <= len(self._rows):
            yield self._rows[:length]
            # After a first row that took few steps, the next alone may take very many.
            within = np.searchsorted(times, _GROWTH * max(times[length - 1], _FEW_STEPS), "right")
            length = max(length + 1, min(length * _GROWTH, int(within)))
        yield self._rows

    def _parts(self, rows: Indices) -> Iterator[Indices]:
        cells = len(rows) * len(self._first.start) * (1 + len(self._unknowns))
        size, loops = max(1, _CELLS_AT_ONCE // cells), np.arange(len(self._places))
        return (loops[n : n + size] for n in range(0, len(loops), size))

    def _keep(self, loops: Indices) -> None:
        self._printer, self._numbers = self._printer.only(loops), self._numbers.only(loops)
        self._places = self._places[loops]

    def _errors(self, printout: Printout, rows: Indices) -> Floats:
        """For each loop, a flat row of them, in units of what rounding allows."""
        log = self._log
        return self._flat(
            (printout.cells - log.middles[rows]) / (log.radii[rows] + printout.slack), rows
        )

    def _flat(self, cells: Floats, rows: Indices) -> Floats:
        return np.where(self._log.is_checkable[rows], cells, 0).reshape(len(cells), -1)

    def _fitting(self, loops: Indices, rows: Indices) -> dict[int, _Result]:
        """Gauss-Newton on the largest error, which is what rounding bounds."""
        found = {}
        before, setbacks = np.full(len(self._places), np.inf), np.zeros(len(self._places))
        for _ in range(_MOST_TRIES):
            if not len(loops):
                break
            printer, numbers = self._printer.only(loops), self._numbers.only(loops)
            runs = printer.runs(numbers) + len(loops) * len(self._unknowns)
            if not self._can_afford(loops, runs, rows):
                break
            printout = printer.printout(numbers, rows, self._precision)
            errors = self._errors(printout, rows)
            fits, sizes = np.abs(errors).max(axis=1) <= self._tie, np.linalg.norm(errors, axis=1)
            for n in np.flatnonzero(fits):
                found[int(loops[n])] = self._result(printout.slack[n], numbers.start[n], rows)
            setbacks[loops] += ~(sizes < _PROGRESS * before[loops])
            before[loops] = sizes
            rest = ~fits & np.isfinite(sizes) & (setbacks[loops] < _MOST_SETBACKS)
            if not (rest.any() and len(self._unknowns)):
                break
            units = self._log.radii[rows] + printout.slack[rest]
            loops = self._move(loops[rest], rows, printout.cells[rest], units)
        return found

    def _move(
        self, loops: Indices, rows: Indices, cells: Floats, units: Floats, first: int = 0
    ) -> Indices:
        """Take one step in the unknowns from `first` on, and give the loops that may yet fit."""
        numbers, count = self._numbers.only(loops), len(self._unknowns)
        each = np.repeat(np.arange(len(loops)), count - first)
        nudges = np.tile(_NUDGE * np.eye(count)[first:], (len(loops), 1))
        nudged = self._printer.only(loops[each]).cells(
            self._unknowns.moved(numbers.only(each), nudges), rows
        )
        slopes = self._flat((nudged - cells[each]) / units[each] / _NUDGE, rows)
        slopes = slopes.reshape(len(loops), count - first, -1).transpose(0, 2, 1)
        errors = self._flat((cells - self._log.middles[rows]) / units, rows)
        lowest = self._unknowns.lowest_moves(numbers)[:, first:]
        moves, is_hopeful = best_moves(errors, slopes, lowest)
        moved = self._unknowns.moved(numbers, np.hstack([np.zeros((len(loops), first)), moves]))
        for column, new in zip(self._numbers, moved, strict=True):
            column[loops] = new
        return np.asarray(loops[is_hopeful])

    def _guess(self, rows: Indices) -> None:
        """Give each loop with no rate or decay yet the few that come nearest on these rows."""
        unknowns, numbers = set(self._first.unknowns), self._numbers
        if unknowns & {"rate", "rates"} and (numbers.rate_factors == 1).all():
            self._keep_nearest("rate_factors", self._rates_to_try(), rows)
        elif "decay" in unknowns and not numbers.decay.any():
            self._keep_nearest("decay", _DECAYS_TRIED, rows)

    def _keep_nearest(self, name: str, values: Floats, rows: Indices) -> None:
        count = len(self._places)
        if not self._can_afford(
            np.arange(count), count * len(values) * (1 + self._unknowns.of_start), rows
        ):
            self._keep(np.arange(0))
            return
        self._keep(np.repeat(np.arange(count), len(values)))
        getattr(self._numbers, name).T[:] = np.tile(values, count)
        misfits = np.concatenate([self._misfits(loops, rows) for loops in self._parts(rows)])
        misfits = np.pad(misfits.reshape(count, -1), ((0, 0), (1, 1)), constant_values=np.inf)
        is_dip = (misfits[:, 1:-1] < misfits[:, :-2]) & (misfits[:, 1:-1] <= misfits[:, 2:])
        best = np.argsort(np.where(is_dip, misfits[:, 1:-1], np.inf), axis=1)[:, :_GUESSES_KEPT]
        loops = (best + len(values) * np.arange(count)[:, None]).ravel()
        self._keep(loops[is_dip.ravel()[loops]])

    def _rates_to_try(self) -> Floats:
        plan, printer = self._first.setup.plan, self._printer
        if printer.loops.plan.optimizer.is_adaptive:
            return np.asarray((printer.sizes / plan.rates)[plan.free].min() * _RATES_TRIED)
        factors = _RATES_TRIED / (printer.hessian_diagonal * plan.rates)[plan.free].max()
        return (
            np.union1d(factors, limit * _NEAR_THE_LIMIT)
            if (limit := safe_margin(plan))
            else factors
        )

    def _misfits(self, loops: Indices, rows: Indices) -> Floats:
        """Each at its rate, from the start that suits that best."""
        log, printer = self._log, self._printer.only(loops)
        cells = printer.cells(self._numbers.only(loops), rows)
        sizes = np.where(log.is_checkable[rows], np.abs(log.cells[rows]), 0).max(axis=0)
        units = np.broadcast_to(_NUDGE * sizes + log.radii[rows] / 1000, cells.shape)
        if self._unknowns.of_start:
            self._move(loops, rows, cells, units, len(self._unknowns) - self._unknowns.of_start)
            cells = printer.cells(self._numbers.only(loops), rows)
        errors = self._flat((cells - log.middles[rows]) / units, rows)
        return np.asarray(np.nan_to_num((errors**2).sum(axis=1), nan=np.inf, posinf=np.inf))

    def _can_afford(self, loops: Indices, runs: int, rows: Indices) -> bool:
        if self._budget is None:
            return True
        iterations, form = int(self._first.timing.times[rows[-1]]), self._first.loss
        seconds = seconds_for(self._printer.loops, runs, iterations, form, len(rows))
        if not (is_allowed := self._budget.allows(seconds)):
            self._budget.skipped += [self._hypotheses[n] for n in self._places[loops]]
        return is_allowed

    def _result(self, slack: Floats, start: Floats, rows: Indices) -> _Result:
        log = self._log
        bits = np.sort(self._first.bits(rows, start, slack), axis=None)
        values = np.where(log.is_checkable[rows], log.cells[rows], np.nan)[:, :-1]
        travelled = np.abs(values - (values[0] if self._unknowns.of_start else start))
        is_tested = (travelled > 2 * (log.radii[rows] + slack)[:, :-1]).any(axis=0)
        evidence = float(bits[: max(0, len(bits) - len(self._unknowns))].sum())
        is_lost = (slack[-1] > self._largest)[log.is_checkable[rows[-1]]].all()
        return _Result(evidence, np.asarray(is_tested), bool(is_lost))

    @cached_property
    def _largest(self) -> Floats:
        """In each column."""
        return np.asarray(np.where(self._log.is_checkable, np.abs(self._log.cells), 0).max(axis=0))
