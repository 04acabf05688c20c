"""The usual bugs, each as the gradient that a loop with that bug really follows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.engine.loop import Gradient
from gdviz.engine.plan import Plan
from gdviz.problems import Fit, LeastSquares, Regression


@dataclass(frozen=True)
class Hypothesis:
    """One account of what a loop does."""

    plan: Plan
    name: str = ""
    """Empty for the right descent."""
    explanation: str = ""
    make_gradient: Callable[[], Gradient] | None = None
    """A fresh one for each run, because a buggy gradient may have a memory."""


def mistakes(plan: Plan) -> Iterator[Hypothesis]:
    problem, true = plan.problem, plan.problem.gradient

    def altered(name: str, explanation: str, change: Callable[[Floats], Floats]) -> Hypothesis:
        return Hypothesis(
            plan, name, explanation, lambda: lambda values, rows: change(true(values, rows))
        )

    def scaled(name: str, explanation: str, factor: Floats | float) -> Hypothesis:
        return altered(name, explanation, lambda gradient: factor * gradient)

    yield scaled("sign reversed", "the step is added, so the loop climbs; subtract it", -1)
    if isinstance(problem, LeastSquares) and problem.convention != "half-mse":
        yield scaled("factor 2 missing", "the derivative of residual² is 2 × residual × ...", 0.5)
    if isinstance(problem, LeastSquares) and problem.convention == "half-mse":
        yield scaled("factor 2 too many", "the 2 of the square cancels the half in half-MSE", 2)
    if isinstance(problem, Fit):
        rows = len(problem.data)
        if problem.convention == "ssr":
            yield scaled(
                "mean for sum", f"the derivatives are divided by the {rows:,} rows", 1 / rows
            )
        else:
            yield scaled(
                "sum for mean", f"the derivatives are not divided by the {rows:,} rows", rows
            )
        yield from _last_row_only(plan, problem)
    other = "simultaneous" if plan.settings.is_sequential else "sequential"
    how = {
        "sequential": "a parameter is changed before the next one's derivative is worked out",
        "simultaneous": "every derivative is worked out before any parameter is changed",
    }
    yield Hypothesis(
        plan.with_settings(update=other), f"{other} for {plan.settings.update}", how[other]
    )
    if isinstance(problem, Regression):
        explanation = "each residual must be multiplied by its x before they are added up"
        yield altered(
            "x missing from the slope's derivative", explanation, lambda g: np.full_like(g, g[-1])
        )
    if len(plan.start) == 2:
        yield altered(
            "derivatives swapped", "each parameter steps by the other's derivative", np.flip
        )
    explanation = "each iteration's derivatives are added to the old ones; set them to zero first"
    yield Hypothesis(
        plan, "gradient not reset between iterations", explanation, partial(_accumulating, plan)
    )
    for n in np.flatnonzero(plan.free):
        name = f"{problem.parameters[n]} never updated"
        yield scaled(name, "it keeps its first value", 1.0 * (np.arange(len(plan.start)) != n))


def _last_row_only(plan: Plan, problem: Fit) -> Iterator[Hypothesis]:
    """With and without the division by m, which may be inside or outside the faulty loop."""
    last = np.array([len(problem.data) - 1])
    explanation = "each row's term replaces the total; add to it with +="
    for fraction in {1, problem.divisor(last) / problem.divisor()}:

        def gradient(values: Floats, rows: Indices | None, fraction: float = fraction) -> Floats:
            return fraction * problem.gradient(values, last)

        yield Hypothesis(plan, "only the last row used", explanation, partial(_itself, gradient))


def _itself(gradient: Gradient) -> Gradient:
    return gradient


def _accumulating(plan: Plan) -> Gradient:
    width = len(plan.start)
    total, calls = np.zeros(width), 0

    def gradient(values: Floats, rows: Indices | None) -> Floats:
        nonlocal calls
        turn = calls % width if plan.settings.is_sequential else slice(None)
        total[turn] += plan.problem.gradient(values, rows)[turn]
        calls += 1
        return total.copy()

    return gradient
