"""The usual bugs. Each is one fault in some of the parameters, and a loop may have two."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np

from gdviz.checker.loops.sums import Sum, Sums
from gdviz.engine.optimizers import CONSTANTS, OPTIMIZER_SPECS
from gdviz.engine.plan import Plan

Unknown = Literal["start", "rate", "rates", "l2", "decay"]
_MOST_SINGLED_OUT = 12
"""With more parameters, a mistake is looked for in all the weights together."""


class Factor(NamedTuple):
    """number × m ^ power, where m is the number of rows in the batch."""

    number: float = 1
    power: int = 0

    def times(self, other: "Factor") -> "Factor":
        return Factor(self.number * other.number, self.power + other.power)


class Mistake(NamedTuple):
    kind: str
    """Its key in the catalog of words."""
    scope: tuple[int, ...] = ()
    """The parameters that it is in; none for all."""
    factor: Factor = Factor()
    sum: Sum = Sum()
    keeps_gradient: bool = False
    divides_kept: bool = False
    """Whether the gradient that it keeps is divided by m again with the new one."""
    is_stale: bool = False
    """Whether it steps by the first gradient for ever."""
    truncates: bool = False
    settings: tuple[tuple[str, Any], ...] = ()
    """Those that the loop really has, in place of the intended ones."""
    is_intercept_first: bool = False
    """For sequential updates."""
    unknown: Unknown | None = None
    """A number that is found by fitting it to the log."""
    is_slight: bool = False
    """Whether its effect is so small that a right loop's log need not rule it out."""
    is_variant: bool = False
    """Whether it is a rarer form of another, which is not tried in pairs."""

    @property
    def is_only_a_factor(self) -> bool:
        return self.factor.number > 0 and self.factor != Factor() and self.sum == Sum()

    def overlaps(self, other: "Mistake") -> bool:
        return not (self.scope and other.scope) or bool(set(self.scope) & set(other.scope))


Mistakes = tuple[Mistake, ...]
NOTHING_MOVES = Mistake("never-updated", factor=Factor(0))
WHOLE_NUMBERS = Mistake("whole", truncates=True, is_variant=True)


class Traits(NamedTuple):
    """What a loop's mistakes come to together."""

    settings: tuple[tuple[str, Any], ...]
    unknowns: tuple[Unknown, ...]
    truncates: bool
    is_intercept_first: bool
    is_linear: bool
    """Whether they leave the derivative of a squared loss linear in the parameters."""


@lru_cache(maxsize=16_384)
def traits_of(mistakes: Mistakes) -> Traits:
    return Traits(
        tuple(pair for each in mistakes for pair in each.settings),
        tuple(each.unknown for each in mistakes if each.unknown),
        any(each.truncates for each in mistakes),
        any(each.is_intercept_first for each in mistakes),
        not any(e.truncates or e.is_stale or e.sum.error in ("loss", "squared") for e in mistakes),
    )


def single_mistakes(plan: Plan, sums: Sums, convention: str) -> list[Mistake]:
    problem, free = plan.problem, np.flatnonzero(plan.free)
    weights = tuple(n for n in free.tolist() if not problem.is_intercept[n])
    intercepts = tuple(n for n in free.tolist() if problem.is_intercept[n])
    groups = [(), weights, intercepts] if weights and intercepts else [()]
    anywhere = [*_in_any_parameter(plan, sums, convention)]
    found = [each._replace(scope=scope) for scope in groups for each in anywhere]
    if 1 < len(weights) <= _MOST_SINGLED_OUT:
        simple = [each for each in anywhere if each.sum == Sum()]
        found += [each._replace(scope=(n,), is_variant=True) for n in weights for each in simple]
    if sums.has_rows:
        found += _in_the_errors(plan, weights if intercepts else (), intercepts)
    found += [WHOLE_NUMBERS, Mistake("stale", is_stale=True, is_variant=True)]
    if len(free) > 1:
        other = "simultaneous" if plan.settings.is_sequential else "sequential"
        found.append(Mistake(other, settings=(("update", other),), is_slight=True))
        if not plan.settings.is_sequential:
            found.append(found[-1]._replace(is_intercept_first=True, is_variant=True))
    return found


def _in_any_parameter(plan: Plan, sums: Sums, convention: str) -> Iterator[Mistake]:
    is_mean, data = convention in ("mse", "half-mse"), plan.problem.data
    yield Mistake("sign", factor=Factor(-1))
    yield NOTHING_MOVES
    yield Mistake("not-reset", keeps_gradient=True)
    has_two = plan.problem.has_squared_residuals and convention in ("ssr", "mse")
    yield Mistake("two-missing" if has_two else "halved", factor=Factor(0.5))
    yield Mistake("doubled" if has_two else "two-extra", factor=Factor(2))
    if data is None:
        return
    yield Mistake("divided-twice" if is_mean else "mean", factor=Factor(1, -1))
    if is_mean:
        yield Mistake("sum", factor=Factor(1, 1))
        yield Mistake(
            "not-reset", keeps_gradient=True, divides_kept=True, is_slight=True, is_variant=True
        )
    if not sums.has_rows:
        return
    # The division by m may be in the faulty line, and so be lost with it, or come after it.
    other = Factor(1, 1 if is_mean else -1)
    yield Mistake("last-row", sum=Sum("last"))
    yield Mistake("last-row", factor=other, sum=Sum("last"), is_variant=True)
    yield Mistake("first-row", sum=Sum("first"), is_variant=True)
    yield Mistake("first-row", factor=other, sum=Sum("first"), is_variant=True)
    if is_mean:
        yield Mistake("divided-inside", sum=Sum("over m each time"))
    if is_mean and has_two:
        yield Mistake("divided-inside", sum=Sum("2 over m each time"), is_variant=True)


def _in_the_errors(
    plan: Plan, weights: tuple[int, ...], intercepts: tuple[int, ...]
) -> Iterator[Mistake]:
    if plan.free[:-1].any():
        yield Mistake("x-missing", weights, sum=Sum(column="ones"))
    if len(plan.free) == 2 and plan.free.all():
        yield Mistake("x-extra", intercepts, sum=Sum(column="first"))
        yield Mistake("swapped", sum=Sum(column="reversed"), is_variant=True)
    if plan.problem.predicts_probability:
        yield Mistake("no-sigmoid", sum=Sum(error="no sigmoid"))
    yield Mistake("first-skipped", sum=Sum("not first"), is_slight=True, is_variant=True)
    yield Mistake("last-skipped", sum=Sum("not last"), is_slight=True, is_variant=True)
    for way in (Sum(error="mean y"), Sum(error="mean prediction")):
        yield Mistake("broadcast", sum=way)
        # A sum over the m × m errors, where a mean would have divided by m twice.
        yield Mistake("broadcast", factor=Factor(1, 1), sum=way)
    ways = Sum(error="loss"), Sum(column="ones", error="loss"), Sum(error="squared")
    for way in ways:
        for factor in (Factor(sign * n, m) for sign in (1, -1) for n in (1, 2) for m in (0, 1)):
            yield Mistake("loss-as-error", factor=factor, sum=way, is_variant=True)


def pairs_of(singles: list[Mistake]) -> Iterator[Mistakes]:
    """Those that one loop can have together, and that are not one mistake in two halves."""
    for first, second in combinations([each for each in singles if not each.is_variant], 2):
        kinds = {first.kind, second.kind}
        is_undone = first.factor.times(second.factor) == Factor() != first.factor
        clash = Sum() not in (first.sum, second.sum) or "never-updated" in kinds or is_undone
        if len(kinds) == 2 and not (first.overlaps(second) and clash):
            yield first, second


def unintended_settings(plan: Plan, sums: Sums, *, has_rate: bool) -> Iterator[Mistake]:
    """Sound in themselves, but not what the loop was said to do."""
    if has_rate:
        yield Mistake("other-rate", unknown="rate")
    if sums.has_rows:
        weights = tuple(np.flatnonzero(~plan.problem.is_intercept).tolist())
        yield Mistake("l2", weights, unknown="l2", is_slight=True)
        # An intended penalty leaves the intercept out.
        rest = (len(weights),) if plan.settings.l2 else ()
        yield Mistake("l2", rest, unknown="l2", is_slight=True)
    for name in OPTIMIZER_SPECS:
        if name != plan.settings.optimizer:
            constants = dict.fromkeys(CONSTANTS)
            yield Mistake("other-optimizer", settings=(("optimizer", name), *constants.items()))
