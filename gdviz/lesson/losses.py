"""The slides that build up the loss: residuals, squares or the log loss, and a batch of them."""

from collections.abc import Iterator

import numpy as np

from gdviz.arrays import Floats
from gdviz.lesson.arithmetic import Arithmetic
from gdviz.lesson.latex import Formula, number, operand, word
from gdviz.lesson.slide import Slide, Visual
from gdviz.text import Phrase, phrase, plural


def the_loss(arithmetic: Arithmetic) -> Iterator[Slide]:
    """Without any penalty, at the start."""
    problem, start = arithmetic.problem.unpenalised, arithmetic.trace.values[0]
    chapter, some = phrase("chapter.residuals"), _some_samples(arithmetic)
    key = "slide.residuals.chance" if problem.predicts_probability else "slide.residuals"
    visual = Visual("residuals", start, start)
    yield Slide(chapter, [phrase(key), *some], visual, arithmetic.each_residual(start))
    drawn = tuple(arithmetic.samples.tolist())
    if problem.predicts_probability:
        visual = Visual("log-loss", start, start, samples=drawn)
        caption = [phrase("slide.log-loss", count=phrase("symbol.count"))]
        caption += [] if arithmetic.problem.penalty else arithmetic.introduce("loss")
        yield Slide(phrase("chapter.log-loss"), caption, visual, _log_loss(arithmetic, start))
        return
    flat = problem.from_data_units(np.append(np.zeros(len(start) - 1), arithmetic.data.y.mean()))
    visual = Visual("residuals", start, flat)
    yield Slide(chapter, [phrase("slide.cancelling")], visual, _cancelling(arithmetic, flat))
    names = {"loss": problem.loss_name, "description": problem.loss_description}
    caption = [phrase("slide.squares", area=phrase(f"slide.area.{problem.convention}"), **names)]
    visual = Visual("squares", start, start, samples=drawn)
    yield Slide(chapter, [*caption, *some], visual, _squares(arithmetic, start))


def the_batch(arithmetic: Arithmetic, row: int) -> Slide:
    """`arithmetic` is that of this iteration."""
    trace, values = arithmetic.trace, arithmetic.trace.values[row]
    order = phrase("slide.batch.in-order" if trace.settings.no_shuffle else "slide.batch.shuffled")
    chapter, caption = phrase("chapter.iteration", number=row), [phrase("slide.next-batch")]
    if not row:
        size = plural("count.sample", len(arithmetic.rows))
        epoch = plural("count.iteration", trace.iterations_per_epoch)
        chapter, caption = (
            phrase("chapter.batch"),
            [phrase("slide.batch", size=size, order=order, epoch=epoch)],
        )
    loss = number(float(trace.problem.unpenalised.loss(values, arithmetic.batch)))
    total = Formula(rf"{arithmetic.term('batch')}\ {arithmetic.fit_loss} = {loss}", "error")
    visual = Visual("residuals", values, values, batch=arithmetic.batch)
    return Slide(chapter, caption, visual, [*arithmetic.each_residual(values), total])


def _some_samples(arithmetic: Arithmetic) -> list[Phrase]:
    shown, total = len(arithmetic.samples), len(arithmetic.data)
    return [phrase("slide.some-samples", shown=shown, total=total)] if shown < total else []


def _cancelling(arithmetic: Arithmetic, values: Floats) -> list[Formula]:
    terms = arithmetic.total([operand(each) for each in arithmetic.residuals(values)])
    return [
        Formula(rf"\sum\,{arithmetic.residual}", is_tall=True),
        Formula(f"= {terms}", "error"),
        Formula("= 0", "error"),
    ]


def _squares(arithmetic: Arithmetic, values: Floats) -> list[Formula]:
    problem = arithmetic.problem.unpenalised
    terms = arithmetic.total([f"{operand(each)}^2" for each in arithmetic.residuals(values)])
    one_over = arithmetic.one_over(problem.convention)
    rule = rf"{arithmetic.fit_loss} = {one_over}\sum\,{arithmetic.residual}^2"
    return [
        Formula(rule, is_tall=True),
        Formula(f"= {arithmetic.divided(terms, problem.divisor())}", "error"),
        Formula(f"= {number(float(problem.loss(values)))}", "error"),
    ]


def _log_loss(arithmetic: Arithmetic, values: Floats) -> list[Formula]:
    problem, minus_log = arithmetic.problem.unpenalised, "{-}" + word("ln")
    losses = [float(problem.loss(values, row)) for row in arithmetic.samples[:, None]]
    lines = [f"{minus_log}({number(np.exp(-each))}) = {number(each)}" for each in losses]
    row_loss, total = arithmetic.term("row-loss"), number(float(problem.loss(values)))
    mean = rf"{arithmetic.fit_loss} = {arithmetic.one_over('mse')}\sum\,{row_loss} = {total}"
    return [
        Formula(f"{row_loss} = {minus_log}({arithmetic.term('right-chance')})"),
        *arithmetic.one_a_sample(lines, "error"),
        Formula(mean, "error", is_tall=True),
    ]
