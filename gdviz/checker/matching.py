"""Whether a log is what some account of the loop would have printed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from gdviz.arrays import Floats
from gdviz.checker.log import Log
from gdviz.checker.mistakes import Hypothesis
from gdviz.engine.plan import Plan

_TIE, _NONLINEARITY = 1.0001, 1.05
"""Room for a value half way between two printed ones, and for errors that do not simply add."""


@dataclass(frozen=True)
class Origin:
    """Where the loop was some iterations before the log's first row."""

    values: Floats
    doubt: Floats
    lead: int


@dataclass(frozen=True)
class Mismatch:
    row: int
    parameter: int
    expected: float


def origins(plan: Plan, log: Log) -> list[Origin]:
    """The start, in the log or some steps before it; or else the first row itself."""
    exact, first = np.zeros_like(plan.start), int(log.numbers[0])
    if not first and (np.abs(log.values[0] - plan.start) <= log.rounding[0]).all():
        leads = [0, 1]
    else:
        # A loop that prints after its update calls the first result iteration 0.
        leads = [lead for lead in (first, first + 1, first - 1) if lead > 0 or first == 1]
    found = [Origin(plan.start, exact, lead) for lead in leads]
    if plan.settings.start is None:
        found.append(Origin(log.values[0], log.rounding[0], 0))
    return found


def step_before(plan: Plan, log: Log) -> list[Origin]:
    """The unknown start of a log that lacks it, for a bug that leaves the first step right."""
    start = log.values[0]
    with np.errstate(all="ignore"):
        for _ in range(60):
            start, guess = log.values[0] + next(replace(plan, start=start).iterate())[1], start
    is_found = plan.settings.start is None and np.allclose(start, guess, rtol=1e-9, atol=0)
    return [Origin(start, 3 * log.rounding[0], 1)] if is_found and np.isfinite(start).all() else []


def visited(hypothesis: Hypothesis, start: Floats, origin: Origin, log: Log) -> Iterator[Floats]:
    """The values that the hypothesis gives at each row of the log."""
    gradient = hypothesis.make_gradient() if hypothesis.make_gradient else None
    iterations, values = replace(hypothesis.plan, start=start).iterate(gradient), start
    for gap in np.diff(log.numbers, prepend=log.numbers[0] - origin.lead):
        for _, steps in islice(iterations, gap):
            values = values - steps
        yield values


def first_mismatch(
    hypothesis: Hypothesis, origin: Origin, log: Log, slack: float = 1
) -> Mismatch | None:
    """Rounding in the first row spreads to all the rest, so that is followed too."""
    starts = [
        origin.values,
        *(origin.values + nudge for nudge in np.diag(origin.doubt) if nudge.any()),
    ]
    sizes = hypothesis.plan.problem.typical_sizes()
    elapsed = log.numbers - log.numbers[0] + origin.lead
    largest = 0.0
    with np.errstate(all="ignore"):
        paths = zip(*(visited(hypothesis, start, origin, log) for start in starts), strict=True)
        for row, (expected, *nudged) in enumerate(paths):
            largest = max(largest, float(np.abs(log.values[row] / sizes).max()))
            arithmetic = log.precision * _roundings_after(elapsed[row]) * largest * sizes
            inherited = _NONLINEARITY * sum(np.abs(each - expected) for each in nudged)
            allowed = slack * (_TIE * log.rounding[row] + inherited + arithmetic)
            wrong = ~(np.abs(log.values[row] - expected) <= allowed) | ~np.isfinite(expected)
            if wrong.any():
                return Mismatch(row, int(wrong.argmax()), float(expected[wrong.argmax()]))
    return None


def _roundings_after(iterations: int) -> float:
    """Some for the first step and one for each after, until they add up only as a random walk."""
    return float(8 + min(iterations, 20 * iterations**0.5))


def fitting_origin(
    hypothesis: Hypothesis, candidates: list[Origin], log: Log, slack: float = 1
) -> Origin | None:
    return next(
        (each for each in candidates if not first_mismatch(hypothesis, each, log, slack)), None
    )
