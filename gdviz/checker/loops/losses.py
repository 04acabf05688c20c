"""What a log's loss column may hold: the loss, a relative of it, or a mistake for it."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.checker.loops.hypothesis import RELATIVES, Hypothesis, LossForm, Setup, conventions_of
from gdviz.problems.fit import all_or

_NAMED_CONVENTIONS = {
    "mse": ("mse", "half-mse"),
    "halfmse": ("half-mse",),
    **dict.fromkeys(("ssr", "sse", "rss"), ("ssr", "half-ssr")),
}
_CELLS_AT_ONCE = 1_000_000
_GUARD = 1e-5
"""What loops add to a probability before they take its logarithm, which lowers the loss."""

_OF_ERRORS: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "rmse": lambda errors, y, points: np.sqrt((errors**2).mean(axis=1)),
    "mae": lambda errors, y, points: np.abs(errors).mean(axis=1),
    "broadcast": lambda errors, y, points: ((errors + y - y.mean()) ** 2 + y.var()).sum(axis=1),
    "broadcast-sum": lambda errors, y, points: (
        len(y) * ((errors + y - y.mean()) ** 2 + y.var()).sum(axis=1)
    ),
    "last-row": lambda errors, y, points: errors[:, -1] ** 2,
    "times-m": lambda errors, y, points: len(y) * (errors**2).sum(axis=1),
    "sum-squared": lambda errors, y, points: errors.sum(axis=1) ** 2,
    "not-squared": lambda errors, y, points: errors.sum(axis=1),
    "not-squared-reversed": lambda errors, y, points: -errors.sum(axis=1),
    "guard": lambda errors, y, points: np.log1p(_GUARD / (1 - np.abs(errors) + 1e-300)).sum(axis=1),
    "no-intercept": lambda errors, y, points: ((errors - points[:, -1:]) ** 2).sum(axis=1),
    "no-brackets": lambda errors, y, points: ((errors - 2 * points[:, -1:]) ** 2).sum(axis=1),
}
"""Each from the predictions less y. All but the first two are sums, which a convention divides."""


def measured(setup: Setup, measure: str, points: Floats, rows: Indices | None) -> Floats:
    """At an array of points, as a sum over the rows."""
    problem = setup.plan.problem
    if measure not in _OF_ERRORS:
        scored = problem.unpenalised if measure == "unpenalised" else problem
        return scored.loss(points, rows) * problem.divisor(rows)
    assert problem.data is not None
    flat, y = points.reshape(-1, points.shape[-1]), problem.data.y[all_or(rows)]
    blocks = np.array_split(flat, len(flat) * len(y) // _CELLS_AT_ONCE + 1)
    found = (_OF_ERRORS[measure](setup.sums.predictions(e, rows) - y, y, e) for e in blocks)
    return np.concatenate(list(found)).reshape(points.shape[:-1])


def right_forms(hypothesis: Hypothesis, stated: str | None) -> Iterator[LossForm]:
    """The likeliest first. `stated` is the convention, if the user gave one."""
    setup, key = hypothesis.setup, hypothesis.timing.log.loss_key
    problem = setup.plan.problem
    conventions = _conventions(hypothesis) if stated is None else (stated,)
    if key in _NAMED_CONVENTIONS and problem.has_squared_residuals:
        # Half the MSE is often still called that, but only by a loop that descends it.
        usual, halved = _NAMED_CONVENTIONS[key][0], _NAMED_CONVENTIONS[key][-1]
        conventions = (usual, halved) if stated in (None, halved) else (usual,)
    measures = ["loss", "unpenalised"] if problem.penalty else ["loss"]
    for mistake in hypothesis.mistakes:
        if mistake.kind == "broadcast" and setup.sums.is_linear:
            measures += ["broadcast", "broadcast-sum"]
        if mistake.kind == "l2":
            measures.append("with l2")
    forms = list(product(measures, conventions))
    if setup.sums.is_linear and key in (*RELATIVES, "error", "err", "e"):
        relatives = [(each, "ssr") for each in RELATIVES if key == each or key not in RELATIVES]
        forms = relatives if key in RELATIVES else forms + relatives
    for over, lag in _moments(hypothesis):
        own = _conventions(hypothesis) if over.startswith("epoch") else None
        for measure, convention in product(measures, own) if own else forms:
            yield LossForm(measure, convention, lag, over)


def wrong_forms(hypothesis: Hypothesis) -> Iterator[LossForm]:
    measures = ["loss", "not-reset"]
    if hypothesis.setup.sums.is_linear:
        measures += [each for each in _OF_ERRORS if each not in ("broadcast-sum", "guard")]
    for measure, lag in product(measures, (0, 1)):
        for convention in ("ssr",) if measure in RELATIVES else _conventions(hypothesis):
            yield LossForm(measure, convention, lag)


def _conventions(hypothesis: Hypothesis) -> tuple[str, ...]:
    return conventions_of(hypothesis.setup.plan.problem, first=hypothesis.convention)


def _moments(hypothesis: Hypothesis) -> Iterator[tuple[str, int]]:
    """Which rows it may be of, and how many iterations earlier than the parameters beside it."""
    timing, is_stochastic = hypothesis.timing, hypothesis.setup.batches.rows(0) is not None
    has_values = timing.log.printed.any()
    for lag in dict.fromkeys((0, 1, timing.unit, -1) if has_values else (0,)):
        yield "all rows", lag
    if is_stochastic and (has_values or not timing.is_start_fitted):
        yield from (("last batch", 1), ("last batch", 0), ("next batch", 0))
        if timing.unit > 1:
            settings, data = hypothesis.setup.plan.settings, hypothesis.setup.plan.problem.data
            is_even = not len(data or ()) % (settings.batch_size or 1)
            ways = ("mean", "sum") if is_even else ("mean", "sum", "by rows")
            yield from ((f"epoch {each}", 1) for each in ways)
