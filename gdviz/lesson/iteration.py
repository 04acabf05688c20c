"""The slides that work through one iteration: derivatives, and then steps."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats
from gdviz.lesson.arithmetic import Arithmetic
from gdviz.lesson.latex import DIGITS
from gdviz.lesson.penalties import its_derivative
from gdviz.lesson.slide import Slide, Visual
from gdviz.text import LINE_NAMES, Number, Phrase, phrase

_MOST_LISTED = 6


def the_iteration(arithmetic: Arithmetic, row: int, worked: list[int]) -> Iterator[Slide]:
    """The `worked` parameters one by one, and then any others together."""
    trace, free = arithmetic.trace, np.flatnonzero(arithmetic.trace.free).tolist()
    # The values whose residuals were last on show.
    seen = (
        trace.seen_by(row - 1, worked[-1]) if row and not trace.has_batches else trace.values[row]
    )
    for order, parameter in enumerate(worked):
        if not np.array_equal(seen, seen := trace.seen_by(row, parameter)):
            yield _new_residuals(arithmetic, row, seen)
        yield from _one_parameter(arithmetic, row, parameter, is_first=order == 0)
    if len(free) > len(worked):
        yield from _all_together(arithmetic, row, free)


def _new_residuals(arithmetic: Arithmetic, row: int, values: Floats) -> Slide:
    chapter = phrase("chapter.iteration", number=row) if row else phrase("chapter.step")
    visual, caption = (
        Visual("residuals", values, values, batch=arithmetic.batch),
        [phrase("slide.new-residuals")],
    )
    return Slide(chapter, caption, visual, arithmetic.each_residual(values))


def _one_parameter(
    arithmetic: Arithmetic, row: int, parameter: int, *, is_first: bool
) -> Iterator[Slide]:
    """Its chain rule, if that is new; its derivative; and its step."""
    trace, name = arithmetic.trace, arithmetic.name(parameter)
    seen = trace.seen_by(row, parameter)
    at_rest = Visual("terms", seen, seen, row, parameter, batch=arithmetic.batch)
    if row:
        chapter = phrase("chapter.iteration", number=row)
    else:
        chapter, rule = _chain_rule_words(arithmetic, name, is_first)
        waits = arithmetic.is_line and not is_first and not trace.settings.is_sequential
        rules, nudge = (
            [rule, phrase("slide.slope-waits", **LINE_NAMES)] if waits else [rule],
            replace(at_rest, kind="nudge"),
        )
        yield Slide(chapter, rules, nudge, arithmetic.chain_rule(parameter))
    follows_the_slope = arithmetic.is_line and not is_first
    caption = [phrase("slide.terms.sum" if arithmetic.is_sum else "slide.terms.mean", name=name)]
    if follows_the_slope:
        slope = {"name": phrase("parameter.slope"), "value": Number(seen[0], DIGITS)}
        caption.append(phrase(f"slide.slope-used.{trace.settings.update}", **slope))
    is_penalised = trace.problem.penalty and not trace.problem.is_intercept[parameter]
    if trace.problem.penalty:
        caption.append(
            phrase("slide.terms.but-penalty" if is_penalised else "slide.terms.no-penalty")
        )
    # The tangent comes with the whole derivative, which a penalty has yet to add to.
    visual = replace(at_rest, kind="fit-terms") if is_penalised else at_rest
    yield Slide(chapter, caption, visual, arithmetic.terms(row, parameter))
    yield from its_derivative(arithmetic, row, parameter, chapter, at_rest)
    chapter = phrase("chapter.step") if is_first and not row else chapter
    moved = seen.copy()
    moved[parameter] = trace.values[row + 1, parameter]
    caption = _step_words(arithmetic, row, parameter, is_first=is_first)
    if follows_the_slope and not trace.settings.is_sequential:
        caption.append(phrase("slide.both-steps"))
    visual = replace(at_rest, kind="step", end=moved)
    yield Slide(chapter, caption, visual, arithmetic.step(row, parameter))


def _step_words(
    arithmetic: Arithmetic, row: int, parameter: int, *, is_first: bool
) -> list[Phrase]:
    trace, name = arithmetic.trace, arithmetic.name(parameter)
    before, after = (Number(each, DIGITS) for each in trace.values[row : row + 2, parameter])
    key = "slide.first-step" if is_first and not row else "slide.step"
    if trace.settings.has_velocity:
        key = f"{key}.momentum" if row or is_first else "slide.step.own-velocity"
    momentum, rates = Number(trace.settings.momentum or 0), trace.rates_at(row)
    caption = [phrase(key, name=name, before=before, after=after, momentum=momentum)]
    if is_first and not row:
        caption += arithmetic.introduce("rate")
    assert rates is not None
    rate = Number(rates[parameter], DIGITS)
    if not (row or is_first) and np.ptp(rates[trace.free]):
        caption.append(phrase("slide.own-rate", rate=rate))
    earlier = trace.rates_at(max(row - 1, 0))
    if is_first and earlier is not None and rates[parameter] < earlier[parameter]:
        caption.append(phrase("slide.lower-rate", rate=rate))
    return caption


def _chain_rule_words(arithmetic: Arithmetic, name: str, is_first: bool) -> tuple[Phrase, Phrase]:
    """The chapter and the caption."""
    if is_first:
        is_a_chance = arithmetic.problem.predicts_probability
        key = "slide.chain-rule.chance" if is_a_chance else "slide.chain-rule"
        return phrase("chapter.chain-rule"), phrase(key, name=name)
    if arithmetic.problem.wiring:
        return phrase("chapter.hidden-weight"), phrase("slide.backpropagation", name=name)
    key = "slide.intercept.chance" if arithmetic.problem.predicts_probability else "slide.intercept"
    return phrase("chapter.intercept", **LINE_NAMES), phrase(key, **LINE_NAMES)


def _all_together(arithmetic: Arithmetic, row: int, free: list[int]) -> Iterator[Slide]:
    trace, shown = arithmetic.trace, free[:_MOST_LISTED]
    chapter = phrase("chapter.iteration", number=row) if row else phrase("chapter.every-weight")
    before, after = trace.values[row : row + 2]
    names = arithmetic.words.listed([arithmetic.name(n) for n in shown])
    key = "slide.partials" if trace.problem.wiring else "slide.named-partials"
    caption = [phrase(key, names=names)]
    if len(shown) < len(free):
        caption.append(phrase("slide.some-partials", shown=len(shown), total=len(free)))
    yield Slide(
        chapter,
        caption,
        Visual("residuals", before, before, batch=arithmetic.batch),
        arithmetic.partials(row, shown),
    )
    gradient = phrase(
        "slide.gradient.momentum" if trace.settings.has_velocity else "slide.gradient",
        order=phrase(f"slide.order.{trace.settings.update}"),
        loss=phrase("name.loss", loss=trace.problem.loss_name),
        before=Number(trace.loss[row], DIGITS),
        after=Number(trace.loss[row + 1], DIGITS),
    )
    yield Slide(
        chapter, [gradient], Visual("residuals", before, after), arithmetic.updates(row, shown)
    )
