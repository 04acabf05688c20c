"""One full account of a log: how it is to be read, and what the loop did."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np

from gdviz.arrays import Floats, Indices, read_only
from gdviz.checker.log import Log
from gdviz.checker.loops.decays import Decays
from gdviz.checker.loops.mistakes import Factor, Mistakes, Unknown, traits_of
from gdviz.checker.loops.sums import Sums
from gdviz.engine.plan import Plan
from gdviz.problems import Problem
from gdviz.text import Phrase

CONVENTIONS = {
    "ssr": Factor(),
    "mse": Factor(1, -1),
    "half-mse": Factor(0.5, -1),
    "half-ssr": Factor(0.5),
}
"""What each makes of the sum over the rows."""
RELATIVES = ("rmse", "mae")
"""Measures of the errors that a loop may log in place of its loss. They have no convention."""
_AS_PLANNED = read_only([1, 1])


def conventions_of(problem: Problem, first: str) -> tuple[str, ...]:
    """Those in which its loss may be written. Nobody halves a log loss."""
    every = ("mse", "ssr") if problem.predicts_probability else CONVENTIONS
    return tuple(dict.fromkeys((first, *(every if problem.data else ()))))


@cache
def conversion(own: str, other: str) -> Factor:
    """From a loss in one convention to the same in another."""
    own_factor = CONVENTIONS[own]
    return CONVENTIONS[other].times(Factor(1 / own_factor.number, -own_factor.power))


class Batches(NamedTuple):
    rows: Callable[[int], Indices | None] = lambda iteration: None
    per_epoch: int = 1
    repeat: bool = True
    """Whether every epoch has the same ones."""


@dataclass(frozen=True, eq=False)
class Setup:
    """What a right loop may have been: the plan, and all else that the user need not have said."""

    plan: Plan
    sums: Sums
    batches: Batches = field(default_factory=Batches)
    schedule: Callable[[int], float] | None = None
    """In place of the plan's."""
    decays: Decays | None = None
    """Rules by which the rate may fall, of which each hypothesis picks one."""
    is_intercept_first: bool = False
    """For sequential updates."""
    unknown: tuple[Unknown, ...] = ()
    remarks: tuple[Phrase, ...] = ()
    """What was inferred, for the verdict to say."""

    @property
    def changes_rate(self) -> bool:
        """Otherwise than the plan says."""
        return bool(self.schedule or self.decays)

    def size_of(self, batch: Indices | None) -> int:
        """Its rows: all of the data's for None, and 1 for a function."""
        return self._size if batch is None else len(batch)

    @cached_property
    def _size(self) -> int:
        return len(self.plan.problem.data or ()) or 1

    @cached_property
    def scales(self) -> tuple[Floats, Floats]:
        """Each parameter's typical size, and about the Hessian's diagonal."""
        problem, start = self.plan.problem, self.plan.start
        sizes = problem.typical_sizes()
        if problem.hessian is not None:
            diagonal = problem.hessian.diagonal()
        else:
            losses = problem.loss(start + np.array([np.diag(sizes), -np.diag(sizes)]))
            diagonal = np.abs(losses - problem.loss(start)).sum(axis=0) / sizes**2
        return sizes, np.where(np.isfinite(diagonal) & (diagonal > 0), diagonal, 1 / sizes**2)

    @cached_property
    def level_of_y(self) -> float:
        """In the units of which a parameter's typical size makes one."""
        data = self.plan.problem.data
        return 1 if data is None else 1 + abs(data.y.mean()) / (data.y.std() or data.y[0] or 1)

    def noting(self, remark: Phrase, **changes: object) -> Self:
        return replace(self, remarks=(*self.remarks, remark), **changes)  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Timing:
    """When each row of a log was printed."""

    log: Log
    times: Indices
    """For each row, the iterations that had been done."""
    unit: int = 1
    """The iterations for each step of the log's own count."""
    is_start_fitted: bool = False
    skipped: int = 0
    """The iterations before the first row that are left out, which is taken as the start."""
    stride: int = 1
    """The iterations from row to row of a log that does not number them."""

    def iteration(self, row: int) -> int:
        """As the log numbers it."""
        if self.log.is_numbered:
            return self.log.number(row)
        return int(self.times[row]) // self.unit


class LossForm(NamedTuple):
    """What a log's loss column holds."""

    measure: str = "loss"
    convention: str = "ssr"
    lag: int = 0
    """1 if it is from before the update whose result is printed beside it."""
    over: str = "all rows"


@dataclass(frozen=True, eq=False)
class Hypothesis:
    setup: Setup
    timing: Timing
    convention: str
    """Of the loss whose derivatives the loop was meant to follow."""
    start: Floats
    mistakes: Mistakes = ()
    loss: LossForm | None = None
    """None if only the parameters are compared."""
    rate_factors: Floats = field(default_factory=lambda: _AS_PLANNED)
    """What the plan's rates are multiplied by: the weights', and the intercept's."""
    l2: float = 0
    """The derivative gains this many times each weight."""
    decay: float = 0
    rule: int = 0
    """Which of the setup's decays it has."""
    settled: tuple[Unknown, ...] = ()
    """Unknowns that now have their value."""

    @property
    def log(self) -> Log:
        return self.timing.log if self.loss else self.timing.log.without_loss

    @property
    def unknowns(self) -> tuple[Unknown, ...]:
        found = self.setup.unknown + traits_of(self.mistakes).unknowns
        found += ("start",) if self.timing.is_start_fitted else ()
        return tuple(each for each in found if each not in self.settled) if self.settled else found

    @property
    def structure(self) -> Hashable:
        """Equal for those that can be replayed side by side."""
        settings, _, truncates, is_intercept_first, is_linear = traits_of(self.mistakes)
        loss = self.loss and (self.loss.measure, self.loss.lag, self.loss.over)
        steps = truncates, self.setup.is_intercept_first or is_intercept_first, is_linear
        return self.setup, self.timing, settings, loss, self.unknowns, steps

    @property
    def is_intercept_first(self) -> bool:
        return self.setup.is_intercept_first or traits_of(self.mistakes).is_intercept_first

    @property
    def is_linear(self) -> bool:
        return traits_of(self.mistakes).is_linear

    @property
    def plan(self) -> Plan:
        settings = traits_of(self.mistakes).settings
        return self.setup.plan.with_settings(**dict(settings)) if settings else self.setup.plan

    @property
    def rates(self) -> Floats:
        plan = self.setup.plan
        return np.asarray(plan.rates * self.rate_factors[plan.problem.is_intercept.astype(int)])

    def bits(self, rows: Indices, start: Floats, slack: Floats) -> Floats:
        """What each cell tells of the steps. The loss at the start tells nothing of them."""
        bits = self.log.bits(rows, start, slack)
        bits[self.timing.times[rows] <= (self.loss.lag if self.loss else 0), -1] = 0
        return bits

    def put_right(self) -> Self:
        """The loop as it was meant to be, from the same start."""
        is_other = any(each.unknown == "rate" for each in self.mistakes)
        factors = _AS_PLANNED if is_other else self.rate_factors
        settled = (*self.settled, *self.unknowns)
        loss = self.loss
        if loss and loss.measure.startswith(("broadcast", "with l2")):
            loss = loss._replace(measure="loss")
        return replace(self, mistakes=(), loss=loss, l2=0, rate_factors=factors, settled=settled)

    def factor_to(self, convention: str) -> float:
        """What its loss is multiplied by in another convention."""
        number, power = conversion(self.convention, convention)
        return float(number * self.setup.size_of(self.setup.batches.rows(0)) ** power)

    @property
    def logs_another_loss(self) -> bool:
        """Whether its loss column is in another convention than the loss that it descends."""
        form = self.loss
        return bool(form and form.measure not in RELATIVES and self.factor_to(form.convention) != 1)

    def as_plan(self) -> tuple[Plan, float]:
        """The engine's nearest, and what the rates were multiplied by to get there."""
        plan, rate_factor = self.setup.plan, 1.0
        if self.convention != plan.problem.convention:
            if plan.problem.has_squared_residuals and self.convention != "half-ssr":
                plan = Plan.of(plan.problem.data, replace(plan.settings, loss=self.convention))
            rate_factor = 1 / self.factor_to(plan.problem.convention)
        weights, intercept = (rate_factor * self.rates[[0, -1]]).tolist()
        if weights == intercept:
            plan = plan.with_rate(weights)
        else:
            plan = plan.with_settings(lr=None, lr_slope=weights, lr_intercept=intercept)
        return replace(plan, start=self.start), rate_factor


class Numbers(NamedTuple):
    """What may be fitted, with a row for each of several loops."""

    start: Floats
    rate_factors: Floats
    l2: Floats
    decay: Floats
    rule: Floats
    """Not fitted itself: it says what `decay` means."""

    @classmethod
    def of(cls, hypotheses: list[Hypothesis]) -> Self:
        return cls(
            *(np.array([getattr(e, name) for e in hypotheses], float) for name in cls._fields)
        )

    def only(self, rows: Indices) -> "Numbers":
        return Numbers(*[each.take(rows, 0) for each in self])

    def put_in(self, hypothesis: Hypothesis, row: int) -> Hypothesis:
        start, rate_factors, l2, decay, _ = (each[row] for each in self)
        return replace(
            hypothesis, start=start, rate_factors=rate_factors, l2=float(l2), decay=float(decay)
        )
