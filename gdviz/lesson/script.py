"""What a lesson says, in order, one idea to a slide."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.lesson.arithmetic import Arithmetic
from gdviz.lesson.latex import Formula
from gdviz.text import Phrase, Words, format_number, phrase, plural
from gdviz.trace import Trace

_MOST_LISTED, _DIGITS = 6, 5


@dataclass(frozen=True)
class Visual:
    kind: Literal["guess", "residuals", "squares", "sweep", "tangent", "derivative", "step"]
    begin: Floats
    end: Floats
    """The model moves from `begin` to `end`."""
    row: int = 0
    parameter: int = 0


@dataclass(frozen=True)
class Slide:
    chapter: Phrase
    caption: list[Phrase]
    """Its sentences."""
    visual: Visual
    formulas: list[Formula]


def script(trace: Trace, steps: int, words: Words) -> list[Slide]:
    """The slides for `steps` iterations in full, and a last one that hands over to the rest."""
    _refuse_unsuitable(trace)
    arithmetic, free = Arithmetic(trace, words), np.flatnonzero(trace.free).tolist()
    if layer := trace.problem.hidden_layer:
        # Backpropagation starts at the output and works back.
        outputs = [n for n in free if n not in layer.incoming]
        worked = outputs[:1] + [n for n in free if n in layer.incoming][:1]
    else:
        worked = free if arithmetic.is_line else free[:1]
    slides = [_first_guess(arithmetic), *_residuals(arithmetic), *_the_curve(arithmetic, worked[0])]
    steps = min(steps, trace.iterations)
    for row in range(steps):
        for order, parameter in enumerate(worked):
            slides += _one_parameter(arithmetic, row, parameter, is_first=order == 0)
        if len(free) > len(worked):
            slides += _all_together(arithmetic, row, free)
    return [*slides, _repeat(arithmetic, steps)]


def _refuse_unsuitable(trace: Trace) -> None:
    if not trace.problem.has_squared_residuals:
        raise GdvizError(
            "The lesson is about squared residuals, so it needs a line, a polynomial or a network "
            "with --power 2. gdviz animate shows the others."
        )
    if not trace.settings.is_plain or trace.has_batches:
        raise GdvizError(
            "The lesson works through plain descent: drop --optimizer and --batch-size."
        )
    if trace.rates is None or not trace.iterations:
        raise GdvizError("The lesson needs a trace with known rates and at least one iteration.")


def _first_guess(arithmetic: Arithmetic) -> Slide:
    problem, data, start = arithmetic.problem, arithmetic.data, arithmetic.trace.values[0]
    model = "network" if problem.hidden_layer else "formula"
    caption = [
        phrase(
            "slide.guess",
            samples=plural("count.sample", len(data)),
            model=phrase("name.line" if arithmetic.is_line else f"name.{model}"),
            target=data.target,
            features=arithmetic.words.listed(data.features, most=4),
        )
    ]
    if problem.is_weighted_sum and not problem.is_straight:
        caption.append(phrase("slide.powers", feature=data.features[0]))
    if arithmetic.trace.settings.is_scaled:
        caption.append(phrase("slide.z-scores"))
    return Slide(
        phrase("chapter.guess"), caption, Visual("guess", start, start), arithmetic.model()
    )


def _residuals(arithmetic: Arithmetic) -> Iterator[Slide]:
    problem, start, chapter = (
        arithmetic.problem,
        arithmetic.trace.values[0],
        phrase("chapter.residuals"),
    )
    visual = Visual("residuals", start, start)
    yield Slide(chapter, [phrase("slide.residuals")], visual, arithmetic.each_residual(start))
    flat = problem.from_data_units(np.append(np.zeros(len(start) - 1), arithmetic.data.y.mean()))
    visual = Visual("residuals", start, flat)
    yield Slide(chapter, [phrase("slide.cancelling")], visual, arithmetic.cancelling(flat))
    area = phrase(f"slide.area.{problem.convention}")
    caption = phrase("slide.squares", area=area, loss=problem.loss_name)
    yield Slide(chapter, [caption], Visual("squares", start, start), arithmetic.squares())


def _the_curve(arithmetic: Arithmetic, parameter: int) -> Iterator[Slide]:
    start = arithmetic.trace.seen_by(0, parameter)
    chapter = phrase(
        "chapter.slopes" if arithmetic.is_line and parameter == 0 else "chapter.values"
    )
    caption = phrase(
        "slide.sweep", name=arithmetic.name(parameter), loss=arithmetic.problem.loss_name
    )
    yield Slide(chapter, [caption], Visual("sweep", start, start, 0, parameter), [])
    visual = Visual("tangent", start, start, 0, parameter)
    yield Slide(phrase("chapter.tangent"), [phrase("slide.tangent")], visual, arithmetic.signs())


def _one_parameter(
    arithmetic: Arithmetic, row: int, parameter: int, *, is_first: bool
) -> Iterator[Slide]:
    """Its chain rule, if that is new; its derivative; and its step."""
    trace, name = arithmetic.trace, arithmetic.name(parameter)
    seen = trace.seen_by(row, parameter)
    at_rest = Visual("derivative", seen, seen, row, parameter)
    if row:
        chapter = phrase("chapter.iteration", number=row + 1)
    else:
        chapter, rule = _chain_rule_words(arithmetic, name, is_first)
        yield Slide(chapter, [rule], at_rest, arithmetic.chain_rule(parameter))
    follows_the_slope = arithmetic.is_line and not is_first
    caption = [phrase("slide.terms.sum" if arithmetic.is_sum else "slide.terms.mean", name=name)]
    if follows_the_slope:
        slope = format_number(seen[0], _DIGITS)
        caption.append(phrase(f"slide.slope-used.{trace.settings.update}", slope=slope))
    yield Slide(chapter, caption, at_rest, arithmetic.terms(row, parameter))
    moved = (trace.values[row + 1] if follows_the_slope else seen).copy()
    moved[parameter] = trace.values[row + 1, parameter]
    if is_first and not row:
        chapter, step = phrase("chapter.step"), phrase("slide.first-step", name=name)
    else:
        before, after = (format_number(each[parameter], _DIGITS) for each in (seen, moved))
        step = phrase("slide.step", name=name, before=before, after=after)
    visual = Visual("step", seen, moved, row, parameter)
    yield Slide(chapter, [step], visual, arithmetic.step(row, parameter))


def _chain_rule_words(arithmetic: Arithmetic, name: str, is_first: bool) -> tuple[Phrase, Phrase]:
    """The chapter and the caption."""
    if is_first:
        return phrase("chapter.chain-rule"), phrase("slide.chain-rule", name=name)
    if arithmetic.problem.hidden_layer:
        return phrase("chapter.hidden-weight"), phrase("slide.backpropagation", name=name)
    return phrase("chapter.intercept"), phrase("slide.intercept")


def _all_together(arithmetic: Arithmetic, row: int, free: list[int]) -> Iterator[Slide]:
    trace, shown = arithmetic.trace, free[:_MOST_LISTED]
    chapter = phrase("chapter.iteration", number=row + 1) if row else phrase("chapter.every-weight")
    before, after = trace.values[row : row + 2]
    names = arithmetic.words.listed([arithmetic.name(n) for n in shown])
    key = "slide.partials" if trace.problem.hidden_layer else "slide.named-partials"
    caption = [phrase(key, names=names)]
    if len(shown) < len(free):
        caption.append(phrase("slide.some-partials", shown=len(shown), total=len(free)))
    yield Slide(
        chapter, caption, Visual("residuals", before, before), arithmetic.partials(row, shown)
    )
    gradient = phrase(
        "slide.gradient",
        order=phrase(f"slide.order.{trace.settings.update}"),
        loss=trace.problem.loss_name,
        before=format_number(trace.loss[row], _DIGITS),
        after=format_number(trace.loss[row + 1], _DIGITS),
    )
    yield Slide(
        chapter, [gradient], Visual("residuals", before, after), arithmetic.updates(row, shown)
    )


def _repeat(arithmetic: Arithmetic, steps: int) -> Slide:
    trace, settings = arithmetic.trace, arithmetic.trace.settings
    if settings.iterations is not None:
        until = phrase(
            "slide.until.count", iterations=plural("count.iteration", settings.iterations)
        )
    elif settings.tolerance is not None:
        until = phrase("slide.until.tolerance", tolerance=format_number(settings.tolerance))
    else:
        until = phrase("slide.until.settled")
    rows = sorted({0, *range(max(0, steps - 3), steps + 1), trace.iterations})
    values = trace.values[steps]
    return Slide(
        phrase("chapter.repeat"),
        [plural("slide.repeat", steps, until=until)],
        Visual("residuals", values, values),
        [arithmetic.loss_at(row) for row in rows],
    )
