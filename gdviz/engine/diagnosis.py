"""Why a run ended as it did and what to try, in a sentence or two."""

from dataclasses import replace

import numpy as np

from gdviz import limits
from gdviz.engine.defaults import BRISK, CRAWL, as_plain
from gdviz.engine.optimizers import RECIPES
from gdviz.engine.plan import Plan
from gdviz.engine.stability import iterations_needed, safe_margin, stability_margin
from gdviz.engine.stopping import Rows
from gdviz.problems import Function, LeastSquares, Logistic, PowerLoss, Regression
from gdviz.wording import count, figure, rounded_down


def diagnose(plan: Plan, rows: Rows) -> str:
    if isinstance(plan.problem, Logistic) and plan.minimum is None:
        return (
            "A boundary separates the two labels, so there is no minimum: the loss keeps falling "
            "as the weights grow for ever. The boundary is still usable; its steepness is not."
        )
    with np.errstate(all="ignore"):
        if rows.status == "diverged":
            return _diverged(plan, rows)
        ending = _unfinished(plan, rows) if rows.status == "not-converged" else _stopped(plan, rows)
        return " ".join(filter(None, [ending, _no_unique_answer(plan)]))


def _rate_options(plan: Plan, factor: float) -> str:
    rates = [figure(rounded_down(rate * factor, 2)) for rate in plan.rates[plan.free][[0, -1]]]
    return (
        f"--lr {rates[0]}"
        if len(set(rates)) == 1
        else "--lr-slope {} --lr-intercept {}".format(*rates)
    )


def _diverged(plan: Plan, rows: Rows) -> str:
    margin, rates = stability_margin(plan), plan.rates[plan.free]
    if margin is not None and margin < 1:
        limit = (
            f"the largest stable rate here is {figure(margin * rates[0], 6)}"
            if len(set(rates)) == 1
            else f"both rates must shrink by a factor of more than {figure(1 / margin, 6)}"
        )
        remedy = _rate_options(plan, (safe_margin(plan) or margin) / 2)
        return f"Each step overshoots further: {limit}. Try {remedy}."
    if isinstance(plan.problem, Function) and abs(rows.loss[-1]) < 1e6 * (1 + abs(rows.loss[0])):
        smaller = _rate_options(plan, 0.1)
        return f"The next step leaves the region where the function is defined. Try {smaller}."
    if rows.loss[-1] < min(0, rows.loss[0]):
        return "The function has no lowest point in this direction, so the descent falls for ever."
    return f"The steps overshoot and the loss grows without limit. Try {_rate_options(plan, 0.1)}."


def _unfinished(plan: Plan, rows: Rows) -> str:
    settings, problem = plan.settings, plan.problem
    if settings.batch_size:
        return (
            "Each batch pulls its own way, so the path jitters round the minimum and never rests. "
            "A smaller --lr or a larger --batch-size narrows the jitter."
            if _is_jittering(rows)
            else "The loss is still falling. Try more --iterations or a larger --lr."
        )
    margin = stability_margin(plan)
    if margin is not None and margin < 1:
        return _diverged(plan, rows)
    if isinstance(problem, LeastSquares) and settings.optimizer == "gd":
        return _too_slow(plan, len(rows.steps), margin or 1)
    if isinstance(problem, PowerLoss) and problem.power < 2 and _is_jittering(rows):
        return (
            "Below power 2 the derivative stays steep close to the minimum, so steps keep hopping "
            "across it. A smaller --lr makes the hops smaller."
        )
    if _is_jittering(rows):
        adaptive = RECIPES[settings.optimizer].stride
        cause = (
            "This optimizer keeps its steps near the size of the rate, so it" if adaptive else "It"
        )
        return f"{cause} hops about without settling. Try {_rate_options(plan, 0.3)}."
    return "The loss is still falling. A larger --max-iterations or --iterations takes it further."


def _is_jittering(rows: Rows) -> bool:
    late = rows.loss[-(len(rows.loss) // 4 + 2) :]
    rises = np.maximum(np.diff(late), 0).sum()
    return bool(rises > 0.5 * abs(late[0] - late[-1]) and rises > 1e-12 * abs(late[0]))


def _too_slow(plan: Plan, done: int, margin: float) -> str:
    needed, safe = iterations_needed(plan), safe_margin(plan) or 1
    if needed <= done:
        return "Rounding keeps the steps from getting any closer; try --scale standard."
    about = float(f"{needed:.2g}")
    amount = f"about {about:,.0f}" if needed < 1e12 else "over a million million"
    length = f"it would need {amount} iterations"
    best = iterations_needed(as_plain(plan, BRISK))
    if margin < 1.05 and needed > 2 * best:
        return f"The rate is so near its limit that {length}; try {_rate_options(plan, safe / 2)}."
    if best > CRAWL and plan.settings.scale == "none" and _scaling_helps(plan, best):
        return (
            f"The features' scales make a long, narrow valley, so {length}; "
            f"try --scale standard --lr {_scaled_rate(plan)}."
        )
    if safe > 10:
        return f"The rate is small, so {length}; try {_rate_options(plan, safe * BRISK)}."
    option = "--max-iterations" if plan.settings.iterations is None else "--iterations"
    enough = rounded_down(1.2 * needed + 10, 2) if needed < limits.ITERATIONS / 2 else None
    remedy = f"{option} {enough:.0f}" if enough else "fewer features or a lower degree"
    cause = "Some features nearly repeat each other, so" if best > CRAWL else "It is on its way:"
    return f"{cause} {length}; try {remedy}."


def _scaled(plan: Plan) -> Plan:
    assert isinstance(plan.problem, LeastSquares)
    return as_plain(Plan.of(plan.problem.data, replace(plan.settings, scale="standard")), 0.3)


def _scaling_helps(plan: Plan, needed_raw: float) -> bool:
    return iterations_needed(_scaled(plan)) < needed_raw / 2


def _scaled_rate(plan: Plan) -> str:
    return figure(rounded_down(_scaled(plan).rates[0], 1))


def _stopped(plan: Plan, rows: Rows) -> str:
    problem, final = plan.problem, rows.values[-1]
    if isinstance(problem, Function):
        if np.linalg.eigvalsh(problem.curvature_at(final, plan.free)).min() < -1e-6:
            return "The ground is flat here, but it is a saddle or a peak. Try another --start."
        return ""
    if not isinstance(problem, Regression) or plan.minimum is None:
        return ""
    rule = "--stop separately" if rows.status == "frozen" else "--tolerance"
    is_far = problem.gap(final, plan.minimum) > 0.05 * problem.spread
    return f"The derivatives are small, yet the minimum is far off; drop {rule}." if is_far else ""


def _no_unique_answer(plan: Plan) -> str:
    problem = plan.problem
    if not isinstance(problem, Regression) or problem.has_one_minimum(plan.free):
        return ""
    data = problem.data
    constant = [name for name, x in zip(data.features, data.x.T, strict=True) if not np.ptp(x)]
    if len(data) < plan.free.sum():
        cause = f"{count(len(data), 'row')} cannot settle {plan.free.sum()} parameters"
    elif constant:
        cause = f"{constant[0]} never changes"
    elif problem.basis.degree > 1:
        cause = "the powers of x cannot be told apart on these rows"
    else:
        cause = "some features are combinations of others"
    return f"There is no unique answer: {cause}."
