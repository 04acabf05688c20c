"""What the Hessian of a least-squares problem says about a descent before it is run."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.engine.optimizers import OptimizerState, constants_of, optimizer_of
from gdviz.engine.plan import Plan

_MOST_DOUBLINGS, _MOST_TAKING_TURNS = 100, 10
_STABLE_RADIUS = 1 + 1e-10
"""The largest eigenvalue of an iteration that magnifies no error, with room for rounding."""


def safe_margin(plan: Plan) -> float | None:
    """The factor by which the rates could all grow before a step can raise the loss."""
    settings, limit_for = plan.settings, plan.optimizer.stability_limit
    if not plan.quadratic or limit_for is None or settings.batch_size:
        return None
    if settings.is_sequential and not settings.is_plain:
        return None
    hessian = _scaled_hessian(plan)
    # One parameter at a time feels only its own second derivative.
    largest = (hessian.diagonal() if settings.is_sequential else np.linalg.eigvalsh(hessian)).max()
    if not largest > 0:
        return None
    return float(limit_for(**constants_of(settings)) / largest / plan.rates[plan.free].max())


def stability_margin(plan: Plan) -> float | None:
    """The factor by which the rates could all grow and be just stable; None if it is not known.

    In a sequential run the next parameter can undo an overshoot, so the limit lies above the safe
    one, at the first rate where an iteration's matrix has an eigenvalue outside the unit circle.
    """
    low = None if plan.settings.schedule else safe_margin(plan)
    if low is None or not plan.settings.is_sequential:
        return low
    scaled_hessian = _scaled_hessian(plan) * plan.rates[plan.free].max()

    def is_stable(factor: float) -> bool:
        with np.errstate(all="ignore"):
            change = _change_per_iteration(
                scaled_hessian, np.full(len(scaled_hessian), factor), sequential=True
            )
        is_finite = bool(np.isfinite(change).all())
        return is_finite and bool(np.abs(1 + np.linalg.eigvals(change)).max() <= _STABLE_RADIUS)

    low = max(low, 1.0) if is_stable(1) else low
    while is_stable(high := low * 1.01):
        low = high
    for _ in range(25):
        middle = (low + high) / 2
        low, high = (middle, high) if is_stable(middle) else (low, middle)
    return low


def divergence_margin(plan: Plan) -> float | None:
    """The factor by which the rates could grow before every larger one diverges, if it is known.

    With momentum, parameters that take turns have no formula for it. An iteration is still a linear
    map of the errors and the velocities, so its eigenvalues are tried at many rates.
    """
    if not plan.settings.is_sequential or plan.settings.is_plain:
        return stability_margin(plan)
    together = stability_margin(plan.with_settings(update="simultaneous"))
    if together is None or (count := int(plan.free.sum())) > _MOST_TAKING_TURNS:
        return None
    hessian = _scaled_hessian(plan) * plan.rates[plan.free].max()
    optimizer, low, high = optimizer_of(plan.settings), together / 1e4, together * 10 * count
    for _ in range(4):
        factors = np.geomspace(low, high, 60)
        maps = np.tile(np.eye(2 * count), (len(factors), 1, 1))
        for n in range(count):
            state = OptimizerState(velocity=maps[:, count + n], iterations=1)
            direction, state = optimizer(hessian[n] @ maps[:, :count], state)
            maps[:, n] -= factors[:, None] * direction
            maps[:, count + n] = state.velocity
        stable = np.flatnonzero(np.abs(np.linalg.eigvals(maps)).max(axis=1) <= _STABLE_RADIUS)
        if not len(stable) or stable[-1] == len(factors) - 1:
            return None
        low, high = factors[stable[-1] : stable[-1] + 2]
    return float(low)


def _scaled_hessian(plan: Plan) -> Floats:
    """The Hessian in units where every free parameter has the largest of the rates."""
    hessian = plan.problem.without_l1().hessian
    assert hessian is not None
    roots = np.sqrt(plan.rates[plan.free] / plan.rates[plan.free].max())
    return np.asarray(hessian[np.ix_(plan.free, plan.free)] * np.outer(roots, roots))


def _change_per_iteration(hessian: Floats, rates: Floats, *, sequential: bool) -> Floats:
    """The matrix N for which plain descent turns the error e into e + N e."""
    pull = rates[:, None] * hessian
    if not sequential:
        return -pull
    change = np.zeros_like(pull)
    for row in range(len(pull)):
        change[row] = -pull[row] - pull[row, :row] @ change[:row]
    return change


def has_exact_forecast(plan: Plan) -> bool:
    """Whether `iterations_needed` holds for this plan."""
    settings = plan.settings
    is_plain = settings.is_plain and not (settings.freezes or settings.schedule)
    return is_plain and plan.problem.hessian is not None and not settings.batch_size


def iterations_needed(plan: Plan) -> float:
    """For plain descent on least squares to meet its stop rule; infinity if it never does."""
    problem, minimum, tolerance = plan.problem, plan.minimum, plan.settings.tolerance
    assert problem.hessian is not None and minimum is not None
    hessian = problem.hessian

    def is_done(error: Floats) -> bool:
        if tolerance is not None:
            return bool(np.abs(hessian @ error)[plan.free].max() <= tolerance)
        return bool(problem.has_arrived((minimum + error)[None], minimum, plan.free)[0])

    # Squaring I + N as 2N + N² keeps the tiny changes that 1 + N would round away.
    rates, error = np.where(plan.free, plan.rates, 0), plan.start - minimum
    jumps = [_change_per_iteration(hessian, rates, sequential=plan.settings.is_sequential)]
    with np.errstate(all="ignore"):
        while not is_done(error + jumps[-1] @ error):
            if len(jumps) == _MOST_DOUBLINGS:
                return np.inf
            jumps.append(2 * jumps[-1] + jumps[-1] @ jumps[-1])
        total = 1.0
        for doublings, jump in reversed(list(enumerate(jumps))):
            if not is_done(later := error + jump @ error):
                error, total = later, total + 2.0**doublings
    return total
