"""Every right loop that fits what the user said, given all that they did not say."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.checker.log import Log
from gdviz.checker.loops.hypothesis import Batches, Setup, conventions_of
from gdviz.checker.loops.sums import Sums
from gdviz.checker.rates import with_recorded_rates
from gdviz.engine.plan import Plan
from gdviz.options import RATES
from gdviz.text import phrase
from gdviz.trace.batches import batch_rows, iterations_per_epoch

_SCALINGS: dict[str, Callable[[Floats], tuple[Floats | float, Floats | float]]] = {
    "z-scores": lambda x: (x.mean(axis=0), x.std(axis=0)),
    "sample-z-scores": lambda x: (x.mean(axis=0), x.std(axis=0, ddof=1)),
    "min-max": lambda x: (x.min(axis=0), np.ptp(x, axis=0)),
    "mean-range": lambda x: (x.mean(axis=0), np.ptp(x, axis=0)),
    "centred": lambda x: (x.mean(axis=0), 1),
    "largest": lambda x: (0, np.abs(x).max(axis=0)),
}
"""What to subtract from each column, and what then to divide it by."""
_Z_SCORES = ("z-scores", "sample-z-scores")
_MOST_CELLS_TO_COPY = 100_000
"""Each scaling is a copy of the data, so with more only z-scores are tried."""


@dataclass(frozen=True)
class Intent:
    """What the loop was meant to do."""

    plan: Plan
    stated: frozenset[str]
    """The settings that the user gave. The plan's others are only defaults."""
    is_on_default_data: bool = False
    logged_convention: str | None = None
    """That of the log's loss column, if it is to stand in for a loss that was not stated."""

    @property
    def has_rate(self) -> bool:
        return bool(self.stated & set(RATES))

    @property
    def has_start(self) -> bool:
        return "start" in self.stated and self.plan.settings.start != "random"

    @property
    def convention(self) -> str | None:
        """If it was stated."""
        return self.plan.problem.convention if "loss" in self.stated else None

    @property
    def conventions(self) -> tuple[str, ...]:
        """Those that the steps may follow. With no rate to go by, one does for all."""
        problem = self.plan.problem
        if self.logged_convention:
            return (self.logged_convention,)
        if self.convention or self.plan.optimizer.is_adaptive or not self.has_rate:
            return (problem.convention,)
        return conventions_of(problem, first=problem.convention)

    def with_logged_rate(self, log: Log) -> "Intent":
        """A rate that the log gives counts as stated."""
        rates = log.rates[(log.rates > 0) & (log.rates < np.inf)]
        if self.has_rate or not len(rates):
            return self
        plan = self.plan.with_settings(lr=float(rates[0]))
        return replace(self, plan=plan, stated=self.stated | {"lr"})

    def knows_batches(self, log: Log) -> bool:
        plan = self.plan
        return not plan.is_stochastic or plan.settings.no_shuffle or bool(_recorded(plan, log))


def usual_setups(intent: Intent, log: Log) -> list[Setup]:
    """The likeliest first."""
    plan = intent.plan
    setups = [Setup(plan, Sums(plan.problem), unknown=() if intent.has_rate else ("rate",))]
    if plan.settings.is_scaled:
        # The plan's own are z-scores, but it takes a start to be in the data's units.
        ways = _Z_SCORES if plan.start.any() or not plan.problem.is_straight else _Z_SCORES[1:]
        setups += _rescaled(setups[0], ways, with_target=False)
    if _lacks_intercept(plan, log):
        setups = [*setups, *map(_without_intercept, setups)]
    if "update" not in intent.stated and (plan.settings.is_sequential or not intent.has_rate):
        orders = ("simultaneous", "sequential")
        setups = [replace(e, plan=e.plan.with_settings(update=o)) for o in orders for e in setups]
    remark = phrase("inferred.intercept-first")
    in_turn = [each for each in setups if each.plan.settings.is_sequential and plan.free.sum() > 1]
    setups += [each.noting(remark, is_intercept_first=True) for each in in_turn]
    has_seed = "seed" in intent.stated
    setups = [e for setup in setups for e in _with_batches(setup, log, has_seed=has_seed)]
    return [each for setup in setups for each in with_recorded_rates(setup, log)]


def rescaled_setups(intent: Intent, first: Setup) -> Iterator[Setup]:
    """With the data scaled in a way that the user did not mention."""
    plan, data = intent.plan, intent.plan.problem.data
    is_large = data is not None and data.x.size > _MOST_CELLS_TO_COPY
    every = _Z_SCORES if is_large else tuple(_SCALINGS)
    if "scale" not in intent.stated:
        yield from _rescaled(first, every, with_target=False)
    if plan.settings.is_scaled or "scale" not in intent.stated:
        ways = _Z_SCORES if plan.settings.is_scaled else every
        yield from _rescaled(first, ways, with_target=True)


def rebatched_setups(intent: Intent, first: Setup) -> Iterator[Setup]:
    plan = intent.plan
    if not (plan.settings.no_shuffle or "seed" in intent.stated) and plan.is_stochastic:
        yield replace(first, plan=plan, batches=_batches(plan), remarks=())  # gdviz's own shuffle.
    if plan.problem.data and first.batches.rows(0) is None and "batch_size" not in intent.stated:
        by_row = first.plan.with_settings(batch_size=1, no_shuffle=True)
        yield first.noting(phrase("inferred.row-by-row"), plan=by_row, batches=_batches(by_row))


def _rescaled(setup: Setup, ways: tuple[str, ...], *, with_target: bool) -> list[Setup]:
    plan, data = setup.plan, setup.plan.problem.data
    if data is None or len(data) < 2 or not np.ptp(data.x, axis=0).all():
        return []
    if with_target and (plan.problem.predicts_probability or not np.ptp(data.y)):
        return []
    found = []
    for way in ways:
        y = _scaled(data.y, way) if with_target else data.y
        scaled = replace(data.with_samples(_scaled(data.x, way), y), dates=(), levels={})
        own = Plan.of(scaled, replace(plan.settings, scale="none", unscaled_penalty=False))
        key = "inferred.both-scaled" if with_target else "inferred.scaled"
        remark = phrase(key, scaling=phrase(f"scaling.{way}"))
        found.append(setup.noting(remark, plan=own, sums=Sums(own.problem)))
    return found


def _scaled(columns: Floats, way: str) -> Floats:
    shift, size = _SCALINGS[way](columns)
    return (columns - shift) / size


def _lacks_intercept(plan: Plan, log: Log) -> bool:
    is_unprinted = log.printed.any() and not log.printed[-1]
    return bool(
        is_unprinted and plan.problem.is_intercept[-1] and plan.free[-1] and plan.free[:-1].any()
    )


def _without_intercept(setup: Setup) -> Setup:
    settings = replace(setup.plan.settings, fix=(setup.plan.settings.fix or {}) | {"intercept": 0})
    plan = Plan.of_problem(setup.plan.problem, settings)
    return setup.noting(phrase("inferred.no-intercept"), plan=plan)


def _batches(plan: Plan) -> Batches:
    data, settings = plan.problem.data, plan.settings
    rows = partial(batch_rows, data, settings)
    return Batches(rows, iterations_per_epoch(data, settings), repeat=settings.no_shuffle)


def _with_batches(setup: Setup, log: Log, *, has_seed: bool) -> Iterator[Setup]:
    plan, data = setup.plan, setup.plan.problem.data
    if recorded := _recorded(plan, log):
        yield from (replace(setup, batches=each) for each in recorded)
        return
    if not (data and plan.is_stochastic):
        yield setup
        return
    ordered = plan.with_settings(no_shuffle=True)
    in_order = replace(setup, plan=ordered, batches=_batches(ordered))
    yield in_order if plan.settings.no_shuffle else in_order.noting(phrase("inferred.file-order"))
    if not plan.settings.no_shuffle and has_seed:
        yield replace(setup, batches=_batches(plan))
    whole, rest = divmod(len(data), plan.settings.batch_size or 1)
    if rest:
        batches = Batches(lambda iteration: in_order.batches.rows(iteration % whole), whole)
        yield in_order.noting(phrase("inferred.whole-batches"), batches=batches)


def _recorded(plan: Plan, log: Log) -> list[Batches]:
    """Each row may hold the batch that leads from it or to it, or a whole epoch's order."""
    data, size = plan.problem.data, plan.settings.batch_size
    rows = [each for each in log.batches if each is not None]
    if (
        data is None
        or len(rows) < max(1, len(log) - 2)
        or np.diff(log.numbers[1:]).max(initial=1) > 1
    ):
        return []
    every = np.concatenate(rows)
    is_a_count = len(every) == len(rows) and (size != 1 or np.mean(np.diff(every) == 1) > 0.6)
    if every.max() > len(data) or (is_a_count and log.is_from_text):
        return []
    first = 1 if every.max() == len(data) else 0
    if every.min() < first:
        return []
    per_row = -(-len(rows[0]) // size) if size else 1
    batches = [
        e - first
        for row in rows
        for e in np.split(row, range(size or len(row), len(row), size or len(row)))
    ]

    def rows_at(iteration: int, shift: int) -> Indices:
        return np.asarray(batches[min(iteration + shift, len(batches) - 1)])

    return [Batches(partial(rows_at, shift=n), per_row, repeat=False) for n in (0, per_row)]
