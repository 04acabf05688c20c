"""The usual bugs, each as the gradient that a loop with that bug really follows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.engine.loop import Gradient
from gdviz.engine.plan import Plan
from gdviz.text import Phrase, phrase


@dataclass(frozen=True)
class Hypothesis:
    """One account of what a loop does."""

    plan: Plan
    name: str = ""
    """Its key, as `Verdict.mistakes` gives it; empty for the right descent."""
    explanation: Phrase | None = None
    make_gradient: Callable[[], Gradient] | None = None
    """A fresh one for each run, because a buggy gradient may have a memory."""


def mistakes(plan: Plan) -> Iterator[Hypothesis]:
    problem = plan.problem

    def altered(name: str, why: Phrase, change: Callable[[Floats], Floats]) -> Hypothesis:
        def gradient(values: Floats, rows: Indices | None) -> Floats:
            return change(problem.gradient(values, rows))

        return Hypothesis(plan, name, why, lambda: gradient)

    def scaled(name: str, why: Phrase, factor: Floats | float) -> Hypothesis:
        return altered(name, why, lambda gradient: factor * gradient)

    yield scaled("sign reversed", phrase("mistake.sign"), -1)
    if problem.hessian is not None and problem.convention == "half-mse":
        yield scaled("factor 2 too many", phrase("mistake.two-extra"), 2)
    elif problem.hessian is not None:
        yield scaled("factor 2 missing", phrase("mistake.two-missing"), 0.5)
    if problem.data is not None:
        rows = len(problem.data)
        if problem.convention == "ssr":
            yield scaled("mean for sum", phrase("mistake.mean", rows=f"{rows:,}"), 1 / rows)
        else:
            yield scaled("sum for mean", phrase("mistake.sum", rows=f"{rows:,}"), rows)
        yield from _last_row_only(plan, rows)
    other = "simultaneous" if plan.settings.is_sequential else "sequential"
    name = f"{other} for {plan.settings.update}"
    yield Hypothesis(plan.with_settings(update=other), name, phrase(f"mistake.{other}"))
    if problem.is_weighted_sum:
        name = "x missing from the slope's derivative"
        yield altered(name, phrase("mistake.x-missing"), lambda g: np.full_like(g, g[-1]))
    if len(plan.start) == 2:
        yield altered("derivatives swapped", phrase("mistake.swapped"), np.flip)
    name = "gradient not reset between iterations"
    yield Hypothesis(plan, name, phrase("mistake.not-reset"), partial(_accumulating, plan))
    for n in np.flatnonzero(plan.free):
        all_but_one = np.where(np.arange(len(plan.start)) == n, 0.0, 1.0)
        name = f"{problem.parameters[n]} never updated"
        yield scaled(
            name, phrase("mistake.never-updated", parameter=problem.parameters[n]), all_but_one
        )


def _last_row_only(plan: Plan, count: int) -> Iterator[Hypothesis]:
    """With and without the division by m, which may be inside or outside the faulty loop."""
    problem, last = plan.problem, np.array([count - 1])
    for factor in {1, problem.divisor(last) / problem.divisor()}:

        def gradient(values: Floats, rows: Indices | None, factor: float = factor) -> Floats:
            return factor * problem.gradient(values, last)

        why = phrase("mistake.last-row")
        yield Hypothesis(plan, "only the last row used", why, partial(_itself, gradient))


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
