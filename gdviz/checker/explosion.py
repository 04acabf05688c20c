"""Loops that blow up, which a right one does too when its rate is too large."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.checker.loops.hypothesis import Hypothesis, Numbers
from gdviz.checker.loops.replay import Loops
from gdviz.engine.diagnosis import diagnose, judged
from gdviz.engine.stopping import run_until_stop
from gdviz.findings import Diagnosis
from gdviz.options import RATES

_SINGLE_OVERFLOWS = 1e30
"""A little short of the largest single, because a sum overflows before its mean."""
_LOOK_AHEAD, _LONGEST_RUN = 100, 20_000


def path_of(hypothesis: Hypothesis, times: Indices) -> Floats:
    with np.errstate(all="ignore"):
        return np.asarray(Loops([hypothesis]).path(Numbers.of([hypothesis]), times)[0])


def first_broken_row(hypothesis: Hypothesis) -> int | None:
    """The first that holds a NaN or an infinity, or a number on its way there."""
    log = hypothesis.log
    is_broken = (log.is_broken | (~np.isnan(log.cells) & ~log.is_checkable)).any(axis=1)
    return int(is_broken.argmax()) if is_broken.any() else None


def explodes(hypothesis: Hypothesis) -> bool:
    """Whether the log breaks down, and this loop would have by then."""
    if (row := first_broken_row(hypothesis)) is None:
        return False
    values = path_of(hypothesis, hypothesis.timing.times[row : row + 1])
    problem = hypothesis.setup.plan.problem
    is_finite = np.isfinite(values).all() and abs(problem.loss(values)[0]) < _SINGLE_OVERFLOWS
    return not is_finite


def climbs(hypothesis: Hypothesis) -> bool:
    """Whether its loss at the end of the log is above that at the start."""
    ends = path_of(hypothesis, np.array([0, hypothesis.timing.times[-1]]))
    with np.errstate(all="ignore"):
        first, last = hypothesis.setup.plan.problem.loss(ends)
    return not last <= first


def divergence(right: Hypothesis) -> Diagnosis | None:
    """Why it diverges, if it does, in terms of the loop's own rate."""
    if right.setup.changes_rate or not climbs(right):
        return None
    (plan, rate_factor), times = right.as_plan(), right.timing.times
    with np.errstate(all="ignore"):
        rows = judged(plan, run_until_stop(plan, min(int(times[-1]), _LONGEST_RUN) + _LOOK_AHEAD))
    if rows.status != "diverged":
        return None
    cause, advice = (found := diagnose(plan, rows, plan.settings)).cause, found.advice
    if cause and "limit" in cause.values:
        cause = replace(cause, values={"limit": cause.values["limit"] / rate_factor})
    if advice:
        changes = {k: v / rate_factor if k in RATES else v for k, v in advice.changes.items()}
        advice = replace(advice, changes=changes)
    return Diagnosis(cause, advice)
