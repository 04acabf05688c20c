"""Changes that might cure a run. Each is tried, within a budget, before it is offered."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.engine.length import default_length
from gdviz.engine.plan import Plan, UndefinedStart
from gdviz.engine.rates import FAST_RATE_FRACTION, SLOW_THRESHOLD, fewest_iterations, with_rates
from gdviz.engine.schedules import life_of, slower_schedules, spans_the_run
from gdviz.engine.stability import has_exact_forecast, iterations_needed, safe_margin
from gdviz.engine.stopping import Rows, run_until_stop
from gdviz.errors import GdvizError
from gdviz.findings import Advice, Finding
from gdviz.options import LENGTHS, RATES, Settings
from gdviz.text import round_down
from gdviz.trace.batches import iterations_per_epoch, length_asked

_ITERATIONS_IN_ALL, _WORK_IN_ALL = 10_000, 150_000_000
"""The budget for all trials together. A run that was costlier may spend as much again."""
_SPARING_WORK = 20_000_000
"""About 1,000 calls, of a Python function whose owner counted out its steps."""
_LONGEST_TRIAL = 3000
_RESTLESS_TRIAL = 300, 1000
"""The shortest and longest for a run that never converges, and so always takes its full length."""
_LONGEST_START = 20
"""Nobody would type more values."""
_OTHER_RATES = (3, 0.3, 0.1)
"""Multiples of the rate that gdviz would choose, for when that one fails."""
_CLEARLY_LOWER, _PROMISING = 0.8, 0.95
"""Fractions of the run's loss: for a cure, and for a trial on a sample to be tried on all rows."""
_SAMPLE, _WORTH_SAMPLING = 1000, 4000
"""Rows."""

Changes = dict[str, Any]


class _Trial(NamedTuple):
    advice: Advice
    iterations: float
    """To converge; infinite if the run only came to a good loss."""


class Adviser:
    def __init__(self, plan: Plan, rows: Rows, given: Settings) -> None:
        self._plan, self._rows, self._given = plan, rows, given
        data = plan.problem.data
        self._given_length = length_asked(data, given)
        self._unit = 1 if given.epochs is None else iterations_per_epoch(data, given)
        """The iterations in one of whatever the user counts."""
        is_sparing = plan.problem.holds_code and given.is_counted
        work = _SPARING_WORK if is_sparing else _WORK_IN_ALL
        affordable = max(work // plan.cost, len(rows.steps))
        self._budget = min(_ITERATIONS_IN_ALL, affordable)
        self._longest = min(_LONGEST_TRIAL, self._budget // 2)

    def advice_for(self, cause: Finding) -> Advice | None:
        """The first cure that is quick, or else the best that was found."""
        if cause.code in ("on-its-way", "collinear") and self._longer:
            return self._longer.advice
        trials = []
        for plan, changes in self._candidates(cause):
            if trial := self._try(plan, changes):
                trials.append(trial)
                if trial.iterations <= SLOW_THRESHOLD or (
                    len(trials) > 1 and not _comes_to_rest(plan)
                ):
                    break
        best = min(trials, key=lambda each: (each.iterations, each.advice.loss), default=None)
        return best.advice if best else None

    def iterations_to_finish(self) -> float | None:
        """For a run that was only cut short."""
        return self._longer.iterations if self._longer else None

    @cached_property
    def scaled_plan(self) -> Plan | None:
        """The same problem on z-scores, if it is not that already and can be."""
        if self._plan.settings.scale == "none" and self._plan.problem.data is not None:
            with suppress(GdvizError):
                return self._replanned(self._plan.settings.scaling)
        return None

    @cached_property
    def _longer(self) -> _Trial | None:
        plan = self._plan
        has_room = has_exact_forecast(plan) or len(self._rows.steps) < self._longest
        can_go_on = has_room and _comes_to_rest(plan) and not spans_the_run(plan.settings)
        return self._try(plan, {}) if can_go_on else None

    def _candidates(self, cause: Finding) -> Iterator[tuple[Plan, Changes]]:
        if cause.code == "stopped-early":
            return self._stricter_rules()
        if cause.code in ("decayed", "slowed"):
            return self._slower_schedules()
        if cause.code in ("no-minimum", "plateau", "no-derivative"):
            end = self._rows.values[-1]
            nudge = 0.3 * np.maximum(1, np.abs(end))
            return self._other_starts([end + nudge, end - nudge])
        if cause.code == "overshot" and self._plan.problem.data is None:
            best = self._rows.values[self._rows.loss.argmin()]
            starts = self._other_starts([best])
            return chain(self._other_rates(), starts) if self._given.has_rate else starts
        return self._other_rates() if self._could_do_better(cause) else iter(())

    def _could_do_better(self, cause: Finding) -> bool:
        plan, rows = self._plan, self._rows
        if cause.code == "unbounded":
            # A long step may have leapt over a minimum.
            return self._given.has_rate and rows.status == "diverged"
        if cause.code in ("stopped-on-slope", "calmed"):
            return False
        went_wrong = cause.code in ("above-start", "overshot", "spike", "stalled")
        if rows.status == "diverged" or rows.dead_end or went_wrong:
            return True
        if not (self._given.has_rate or self._is_badly_scaled() or cause.code == "hops"):
            return False  # gdviz chose, and would only choose the same again.
        return _comes_to_rest(plan) or not self._is_good(rows.loss[-1])

    def _stricter_rules(self) -> Iterator[tuple[Plan, Changes]]:
        settings = self._plan.settings
        together = {"stop": "together"} if settings.freezes else {}
        if together:
            yield self._plan.with_settings(**together), together
        for factor in (1e-2, 1e-4, 1e-6) if settings.tolerance else ():
            changes = together | {"tolerance": round_down(factor * (settings.tolerance or 0), 1)}
            yield self._plan.with_settings(**changes), changes

    def _slower_schedules(self) -> Iterator[tuple[Plan, Changes]]:
        # Any rate that gdviz chose may be another without the decay.
        rates = {name: getattr(self._given, name) for name in RATES}
        for schedule in slower_schedules(self._plan.settings):
            yield (
                with_rates(self._plan.with_settings(schedule=schedule, **rates)),
                {"schedule": schedule},
            )

    def _other_starts(self, points: list[Floats]) -> Iterator[tuple[Plan, Changes]]:
        plan = self._plan
        # A Python function knows its variables only from the start, so that names them all.
        named = plan.free | plan.problem.holds_code
        for point in points if plan.problem.data or len(named) <= _LONGEST_START else ():
            values = zip(plan.problem.parameters, point, named, strict=True)
            start = {name: float(f"{value:.2g}") for name, value, is_named in values if is_named}
            with suppress(UndefinedStart if plan.problem.data is None else GdvizError):
                moved = self._replanned({"start": start})
                yield moved if self._given.has_rate else _at_chosen_rate(moved), {"start": start}

    def _other_rates(self) -> Iterator[tuple[Plan, Changes]]:
        plans = [self._plan]
        if self._is_badly_scaled() and self.scaled_plan:
            plans.insert(0, self.scaled_plan)
        rates = []
        for plan in plans:
            rates.append(self._first_rates(plan))
            yield from self._at_rates(plan, rates[-1])
        for factor in () if has_exact_forecast(self._plan) else _OTHER_RATES:
            yield from self._at_rates(plans[0], factor * rates[0])

    def _is_badly_scaled(self) -> bool:
        if self._plan.settings.scale != "none":
            return False
        if has_exact_forecast(self._plan):
            return fewest_iterations(self._plan) > SLOW_THRESHOLD
        return self._plan.problem.needs_scaling(self._plan.free)

    def _first_rates(self, plan: Plan) -> Floats:
        """For the weights and the intercepts. Rates that differ keep their ratio where they can."""
        if has_exact_forecast(plan):
            if plan is not self._plan:
                plan = plan.with_rate(1)
            return plan.rates[[0, -1]] * FAST_RATE_FRACTION * (safe_margin(plan) or 1)
        was_chosen = plan is self._plan and not self._given.has_rate
        return (plan if was_chosen else _at_chosen_rate(plan)).rates[[0, -1]]

    def _at_rates(self, plan: Plan, rates: Floats) -> Iterator[tuple[Plan, Changes]]:
        if not (np.isfinite(rates).all() and (rates > 0).all()):
            return
        for_weights, for_intercepts = (round_down(rate, 2) for rate in rates)
        given = self._given
        changes: Changes = {"lr": for_weights}
        if given.lr_slope or given.lr_intercept:
            changes = {"lr_slope": for_weights, "lr_intercept": for_intercepts}
        changed = plan.with_settings(**dict.fromkeys(RATES) | changes)
        # Any given rate turns automatic scaling off, so the advice has to ask for it.
        if plan.settings.is_scaled and given.scale != "standard":
            changes = {"scale": "standard"} | changes | given.scaling
        if plan is not self._plan or not np.array_equal(changed.rates, plan.rates):
            yield changed, changes

    def _replanned(self, changes: Changes) -> Plan:
        return Plan.of(self._plan.problem.data, replace(self._plan.settings, **changes))

    def _try(self, plan: Plan, changes: Changes) -> _Trial | None:
        if has_exact_forecast(plan) and iterations_needed(plan) > self._longest:
            return self._by_forecast(plan, changes)
        if spans_the_run(plan.settings):
            return self._try_whole(plan, changes)
        length = self._trial_length(plan, changes)
        if self._fails_on_a_sample(plan, length) or not (rows := self._run(plan, length)):
            return None
        if _has_converged(plan, rows):
            return self._converging(plan, changes, len(rows.steps))
        if length != self._allowed(plan, changes):
            changes = changes | self._of_length(length)
        return self._lower(plan, rows, length, changes)

    def _fails_on_a_sample(self, plan: Plan, length: int) -> bool:
        """Where only a clearly lower loss is a cure, a few of many rows show that none is near."""
        problem = plan.problem
        is_large = len(problem.data or ()) >= _WORTH_SAMPLING and 0 < length <= self._budget
        if not is_large or plan.is_stochastic or plan.minimum is not None:
            return False
        sample = replace(plan, problem=problem.thinned(_SAMPLE))
        ours = self._plan.problem.thinned(_SAMPLE).loss(self._rows.values[[0, -1]])
        rows = run_until_stop(sample, length)
        return rows.status != "converged" and bool(rows.loss.min() > _PROMISING * ours.min())

    def _try_whole(self, plan: Plan, changes: Changes) -> _Trial | None:
        """For a run whose rates depend on its length, which therefore stays as it is."""
        length = plan.length or 0
        if self._given_length is None:
            changes = changes | self._of_length(length)
        if not (rows := self._run(plan, length, exactly=self._given.is_counted)):
            return None
        if _has_converged(plan, rows):
            return _Trial(Advice(changes), len(rows.steps))
        return self._lower(plan, rows, length, changes)

    def _lower(self, plan: Plan, rows: Rows, length: int, changes: Changes) -> _Trial | None:
        """A lower loss is a cure only for a run that cannot converge, or for one that blew up."""
        if rows.status != "not-converged" or len(rows.steps) < length or rows.dead_end:
            return None
        loss_will_do = not _comes_to_rest(plan) or self._rows.status == "diverged"
        if not (loss_will_do and self._is_better(rows)):
            return None
        return _Trial(Advice(changes, float(rows.loss[-1])), np.inf)

    def _trial_length(self, plan: Plan, changes: Changes) -> int:
        length = self._longest
        if not _comes_to_rest(plan):
            (shortest, longest), wanted = _RESTLESS_TRIAL, self._allowed(plan, changes)
            if not self._given.is_counted:
                wanted = min(wanted, longest)
            length = min(length, max(wanted, shortest))
        # Past a decay's life nothing moves, so more iterations would be no part of a cure.
        length = int(min(length, max(life_of(plan.settings), self._allowed(plan, changes))))
        return length // self._unit * self._unit

    def _of_length(self, iterations: int) -> Changes:
        """In the user's own terms."""
        name = next((n for n in LENGTHS if getattr(self._given, n) is not None), "max_iterations")
        return {name: -(-iterations // self._unit)}

    def _allowed(self, plan: Plan, changes: Changes) -> int:
        """How many iterations the user's command would take at most, with these changes."""
        if self._given_length is not None:
            return self._given_length
        has_rate = self._given.has_rate or changes.keys() & set(RATES)
        return default_length(plan, rate_was_chosen=not has_rate)

    def _with_room(self, plan: Plan, changes: Changes, needed: float) -> Changes:
        """Adds a higher limit on iterations, if it takes one. A forecast can be out by a few."""
        if 1.02 * needed + 2 <= self._allowed(plan, changes):
            return changes
        return changes | self._of_length(_generous(needed))

    def _by_forecast(self, plan: Plan, changes: Changes) -> _Trial | None:
        needed = iterations_needed(plan)
        most = min(limits.ITERATIONS, limits.TRACE_CELLS // len(plan.start))
        if needed > most or _generous(needed) > most or not self._can_get_there(plan):
            return None
        return _Trial(Advice(self._with_room(plan, changes, needed)), needed)

    def _converging(self, plan: Plan, changes: Changes, needed: int) -> _Trial | None:
        roomy = self._with_room(plan, changes, needed)
        if not self._given.is_counted or has_exact_forecast(plan):
            return _Trial(Advice(roomy), needed)
        # An exact count goes on past the minimum, which some optimizers then leave.
        for each in (roomy, changes | self._of_length(needed)):
            if self._ends_there(plan, plan.with_settings(**each).length or 0):
                return _Trial(Advice(each), needed)
        return None

    def _ends_there(self, plan: Plan, iterations: int) -> bool:
        rows = self._run(plan, iterations, exactly=True)
        return rows is not None and _has_converged(plan, rows)

    def _can_get_there(self, plan: Plan) -> bool:
        """Whether, for a run too long to try, steps stay above rounding all the way."""
        assert plan.minimum is not None
        lost = np.finfo(float).eps * np.abs(plan.minimum) * np.sqrt(iterations_needed(plan))
        near = (plan.minimum + lost)[None]
        if plan.settings.tolerance is not None:
            return bool(np.abs(plan.problem.gradient(near[0])).max() < plan.settings.tolerance)
        return bool(plan.problem.has_arrived(near, plan.minimum, plan.free)[0])

    def _run(self, plan: Plan, length: int, *, exactly: bool = False) -> Rows | None:
        if not 0 < length <= self._budget:
            return None
        rows = run_until_stop(plan, length, exactly=exactly)
        self._budget -= len(rows.steps)
        return rows

    def _is_good(self, loss: float) -> bool:
        return is_near_least(self._plan, self._rows.loss[0], loss)

    def _is_better(self, rows: Rows) -> bool:
        """For a run that never converges: near the minimum or, if none is known, clearly lower."""
        loss = float(rows.loss[-1])
        if self._is_good(loss):
            return True
        if not self._plan.problem.is_bounded_below:
            # A function may fall for ever, so it must also have levelled out.
            slopes = np.abs(rows.derivatives[:, self._plan.free]).max(axis=1)
            return bool(loss < rows.loss[0] and slopes[-1] < 0.01 * slopes[0])
        before = min(self._rows.loss[-1], self._rows.loss[0], rows.loss[0])
        return bool(self._plan.minimum is None and loss < _CLEARLY_LOWER * before)


def is_near_least(plan: Plan, first_loss: float, loss: float, fraction: float = 0.1) -> bool:
    """Within this fraction of it or, for a perfect fit, of a thousandth of the fall.

    Never so where no minimum is known.
    """
    if plan.minimum is None:
        return False
    least = float(plan.problem.loss(plan.minimum))
    return bool(loss - least <= fraction * max(abs(least), 1e-3 * (first_loss - least)))


def _comes_to_rest(plan: Plan) -> bool:
    has_goal = plan.minimum is not None or plan.problem.data is None
    return has_goal and not plan.is_stochastic and plan.optimizer.settles


def _at_chosen_rate(plan: Plan) -> Plan:
    return with_rates(plan.with_rate(None))


def _has_converged(plan: Plan, rows: Rows) -> bool:
    has_stopped = rows.status in ("converged", "frozen")
    return has_stopped and not plan.problem.is_far(rows.values[-1], plan.minimum)


def _generous(needed: float) -> int:
    return int(round_down(1.2 * needed + 10, 2))
