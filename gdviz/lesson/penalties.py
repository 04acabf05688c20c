"""The slides about an L2 penalty: what it is, what it does to the curve, and its derivative."""

from collections.abc import Iterator

import numpy as np

from gdviz.lesson.arithmetic import Arithmetic
from gdviz.lesson.latex import Formula, derivative, number, operand, product
from gdviz.lesson.slide import Slide, Visual
from gdviz.scene.parts.slice import Slice
from gdviz.text import LINE_NAMES, Number, Phrase, phrase

_MOST_WEIGHTS = 3
_SEEN = 0.04
"""The least pull that shows on a curve, as a fraction of the way from the start to its bottom."""


def the_penalty(arithmetic: Arithmetic) -> Iterator[Slide]:
    trace, problem, term = arithmetic.trace, arithmetic.problem, arithmetic.term
    if problem.penalty is None:
        return
    start, strength = trace.values[0], trace.settings.l2 or 0
    weights = problem.penalty.weights(start)[~problem.is_intercept]
    squares = [f"{operand(each)}^2" for each in weights[:_MOST_WEIGHTS]]
    total = " + ".join([*squares, r"\cdots"] if len(weights) > _MOST_WEIGHTS else squares)
    one_over = arithmetic.one_over(
        "half-mse" if problem.predicts_probability else problem.convention
    )
    total = total if len(weights) == 1 else f"({total})"
    figures = arithmetic.divided(rf"{number(strength)} \times {total}", _divisor(arithmetic))
    fit, penalty = float(problem.unpenalised.loss(start)), trace.metrics["penalty"][0]
    each, over_all = (
        (arithmetic.symbol(0), "") if arithmetic.is_line else (arithmetic.weight, r"\sum\,")
    )
    is_rescaled = trace.settings.is_scaled and problem.penalty.is_on_raw_weights
    each = over_all + (rf"({each}\ /\ {term('scale')})" if is_rescaled else each)
    formulas = [
        Formula(
            rf"{term('penalty')} = {one_over}{term('strength')} \times {each}^2",
            is_tall=True,
        ),
        Formula(f"= {figures} = {number(penalty)}", "error"),
        Formula(f"{arithmetic.loss} = {arithmetic.fit_loss} + {term('penalty')}"),
        Formula(f"= {number(fit)} + {number(penalty)} = {number(trace.loss[0])}", "error"),
    ]
    caption = [
        phrase(
            "slide.penalty.line" if arithmetic.is_line else "slide.penalty",
            strength=Number(strength, 6),
            **LINE_NAMES,
        )
    ]
    if is_rescaled:
        caption.append(phrase("slide.raw-penalty"))
    yield Slide(phrase("chapter.penalty"), caption, Visual("residuals", start, start), formulas)


def its_pull(arithmetic: Arithmetic, parameter: int, chapter: Phrase) -> Iterator[Slide]:
    problem, start = arithmetic.problem, arithmetic.trace.values[0]
    if problem.penalty is None or problem.is_intercept[parameter]:
        return
    cut = Slice(problem, start, parameter, arithmetic.batch)
    pulled, alone = cut.lowest_nearby(), cut.unpenalised.lowest_nearby()
    key = (
        "slide.pull"
        if abs(pulled - alone) > _SEEN * abs(alone - cut.position)
        else "slide.pull.slight"
    )
    ends = {"alone": Number(alone), "pulled": Number(pulled)}
    caption = phrase(
        key, name=arithmetic.name(parameter), loss=problem.unpenalised.loss_name, **ends
    )
    visual = Visual("pull", start, start, 0, parameter, batch=arithmetic.batch)
    yield Slide(chapter, [caption], visual, [])


def its_derivative(
    arithmetic: Arithmetic, row: int, parameter: int, chapter: Phrase, visual: Visual
) -> Iterator[Slide]:
    trace, penalty, term = arithmetic.trace, arithmetic.problem.penalty, arithmetic.term
    if penalty is None or trace.problem.is_intercept[parameter]:
        return
    symbol, values = arithmetic.symbol(parameter), trace.seen_by(row, parameter)
    own = float(
        penalty.l2_gradient(values)[parameter] * trace.problem.penalty_share(arithmetic.batch)
    )
    by_penalty, formulas = derivative(term("penalty"), symbol), []
    if penalty.mixing is None:
        rule, figures = _rule_and_figures(
            arithmetic, parameter, values[parameter], penalty.units[parameter]
        )
        formulas = [
            Formula(f"{by_penalty} = {rule}", is_tall=True),
            Formula(f"= {figures} = {number(own)}"),
        ]
    fit, whole = arithmetic.fit_derivative(row, parameter), trace.derivatives[row, parameter]
    both = f"{derivative(arithmetic.fit_loss, symbol)} + {by_penalty}"
    formulas += [
        Formula(f"{derivative(arithmetic.loss, symbol)} = {both}", "derivative", is_tall=True),
        Formula(f"= {number(fit)} + {operand(own)} = {number(whole)}", "derivative"),
    ]
    caption = [
        phrase("slide.l2-term" if own else "slide.l2-term.zero", name=arithmetic.name(parameter))
    ]
    if arithmetic.batch is not None and arithmetic.is_sum:
        caption.append(phrase("slide.l2-term.batch"))
    yield Slide(chapter, caption, visual, formulas)


def _divisor(arithmetic: Arithmetic) -> int:
    return arithmetic.problem.divisor() * (2 if arithmetic.problem.predicts_probability else 1)


def _rule_and_figures(
    arithmetic: Arithmetic, parameter: int, value: float, unit: float
) -> tuple[str, str]:
    """2 × strength × weight, with whatever the units, the convention and a batch add to it."""
    rule = rf"2 \times {arithmetic.term('strength')} \times {arithmetic.symbol(parameter)}"
    figures = product([2, arithmetic.trace.settings.l2 or 0, value])
    if not np.isclose(unit, 1, rtol=1e-12):
        rule += rf"\ /\ {arithmetic.term('scale')}^2"
        figures += rf"\ /\ {operand(1 / unit)}^2"
    if not arithmetic.is_sum:
        # In a batch's own sums, m is its size.
        rows = arithmetic.count if arithmetic.batch is None else arithmetic.term("all-rows")
        is_doubled = _divisor(arithmetic) > len(arithmetic.data)
        rule += rf"\ /\ (2 \times {rows})" if is_doubled else rf"\ /\ {rows}"
        figures += rf"\ /\ {_divisor(arithmetic)}"
    elif arithmetic.batch is not None:
        part = rf" \times {len(arithmetic.rows)}\ /\ {len(arithmetic.data)}"
        rule, figures = rule + part, figures + part
    return rule, figures
