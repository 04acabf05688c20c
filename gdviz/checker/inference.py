"""The rates and update order that would explain a log whose settings nobody gave."""

from collections.abc import Iterator

import numpy as np

from gdviz.arrays import Floats
from gdviz.checker.log import Log
from gdviz.checker.matching import Origin, first_mismatch, origins
from gdviz.checker.mistakes import Hypothesis
from gdviz.engine.plan import Plan
from gdviz.engine.stability import change_per_iteration, safe_margin


def explanations(plan: Plan, log: Log, updates: tuple[str, ...]) -> list[Plan]:
    """For each order that fits, the plan with the roundest rates that do. One rate beats two."""
    with np.errstate(all="ignore"):
        for count in (1, 2):
            plans = (_explanation(plan.with_settings(update=each), log, count) for each in updates)
            if found := [each for each in plans if each]:
                return found
    return []


def _explanation(plan: Plan, log: Log, count: int) -> Plan | None:
    for origin in origins(plan, log):
        for guess in _guesses(plan, count):
            rates = _fitted(plan, log, origin, guess)
            # Fitted rates carry a little of the log's rounding, so they get more slack.
            if rates is None or first_mismatch(Hypothesis(_with(plan, rates)), origin, log, 3):
                continue
            rounder = (_with(plan, each) for each in _roundings(plan, rates))
            fitting = (
                each for each in rounder if not first_mismatch(Hypothesis(each), origin, log)
            )
            return next(fitting, _with(plan, rates))
    return None


def _with(plan: Plan, rates: Floats) -> Plan:
    return plan.with_settings(lr=None, lr_slope=float(rates[0]), lr_intercept=float(rates[-1]))


def _guesses(plan: Plan, count: int) -> Iterator[Floats]:
    safe = safe_margin(_with(plan, np.ones(1))) or 1
    for fraction in (0.1, 1e-3, 0.01, 0.4, 0.9, 1.2):
        yield np.full(count, fraction * safe)


def _roundings(plan: Plan, rates: Floats) -> Iterator[Floats]:
    """Whoever typed the rates made them round, in one convention or another."""
    assert plan.problem.data is not None
    rows, own = len(plan.problem.data), plan.problem.divisor()
    for digits in range(1, 6):
        for factor in (1, 1 / own, rows / own, 2 * rows / own):
            yield np.array([float(f"{rate * factor:.{digits}g}") / factor for rate in rates])


def _fitted(plan: Plan, log: Log, origin: Origin, rates: Floats) -> Floats | None:
    """Gauss-Newton on the logarithms of the rates, over the first rows and then ever more."""
    problem, minimum = plan.problem, plan.problem.minimum(origin.values, plan.free)
    assert problem.hessian is not None and minimum is not None
    hessian, elapsed = problem.hessian, log.numbers - log.numbers[0] + origin.lead
    sizes = problem.typical_sizes()
    noise = (
        log.rounding + 8 * log.precision * np.abs(log.values / sizes).max(axis=1)[:, None] * sizes
    )

    def misfit(logs: Floats, rows: np.ndarray) -> Floats:
        each = np.where(problem.is_intercept, np.exp(logs[-1]), np.exp(logs[0]))
        each[~plan.free] = 0
        change = change_per_iteration(hessian, each, sequential=plan.settings.is_sequential)
        powers = [np.linalg.matrix_power(np.eye(len(each)) + change, t) for t in elapsed[rows]]
        expected = minimum + np.array(powers) @ (origin.values - minimum)
        return np.asarray((expected - log.values[rows]) / noise[rows]).ravel()

    logs = np.log(rates)
    for length in sorted({min(n, len(elapsed)) for n in (2, 4, 30, len(elapsed))}):
        rows = np.unique(np.geomspace(1, length, 24).round().astype(int)) - 1
        for _ in range(25):
            errors = misfit(logs, rows)
            slopes = (
                np.column_stack([misfit(logs + h, rows) - errors for h in 1e-7 * np.eye(len(logs))])
                / 1e-7
            )
            if not np.isfinite(slopes).all():
                return None
            step = np.linalg.lstsq(slopes, errors, rcond=None)[0].clip(-1.5, 1.5)
            better = (
                s
                for s in step * 0.5 ** np.arange(6)[:, None]
                if np.sum(misfit(logs - s, rows) ** 2) < errors @ errors
            )
            if (taken := next(better, None)) is None:
                break
            logs = logs - taken
    return np.exp(logs)
