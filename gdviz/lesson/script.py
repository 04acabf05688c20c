"""What a lesson says, in order, one idea to a slide."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.lesson.arithmetic import Arithmetic
from gdviz.lesson.slide import Kind, Slide, Visual
from gdviz.scene.parts.slice import Slice
from gdviz.text import Number, Phrase, Words, phrase, plural
from gdviz.trace import Trace

_MOST_LISTED, _DIGITS = 6, 5
_GOOD, _TOO_LARGE, _WORTH_SHOWING = 0.35, 2.25, (0.2, 0.6)
"""As rate × curvature. The run's own rate stands for a good one if it is in that range."""
_SHRINKING_STEPS, _OVERSHOOTS = 4, 3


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
    seen = trace.values[0]
    for row in range(steps):
        for order, parameter in enumerate(worked):
            if not np.array_equal(seen, seen := trace.seen_by(row, parameter)):
                slides.append(_new_residuals(arithmetic, row, seen))
            slides += _one_parameter(arithmetic, row, parameter, is_first=order == 0)
        if len(free) > len(worked):
            slides += _all_together(arithmetic, row, free)
    slides += _two_rates(arithmetic, worked[0])
    has_map = arithmetic.is_line and len(free) == 2
    if has_map:
        slides += _the_map(arithmetic)
    return [*slides, _repeat(arithmetic, steps, has_map)]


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
    if len(data.features) == 1 and data.features[0] != "x":
        caption.append(phrase("slide.x", feature=data.features[0]))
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
    visual, drawn = Visual("residuals", start, start), arithmetic.samples
    some = [phrase("slide.some-samples", shown=len(drawn), total=len(arithmetic.data))]
    some = some if len(drawn) < len(arithmetic.data) else []
    yield Slide(
        chapter, [phrase("slide.residuals"), *some], visual, arithmetic.each_residual(start)
    )
    flat = problem.from_data_units(np.append(np.zeros(len(start) - 1), arithmetic.data.y.mean()))
    visual = Visual("residuals", start, flat)
    yield Slide(chapter, [phrase("slide.cancelling")], visual, arithmetic.cancelling(flat))
    names = {"loss": problem.loss_name, "description": problem.loss_description}
    area = phrase(f"slide.area.{problem.convention}")
    caption = [phrase("slide.squares", area=area, **names), *some]
    visual = Visual("squares", start, start, samples=tuple(drawn.tolist()))
    yield Slide(chapter, caption, visual, arithmetic.squares())


def _new_residuals(arithmetic: Arithmetic, row: int, values: Floats) -> Slide:
    chapter = phrase("chapter.iteration", number=row + 1) if row else phrase("chapter.step")
    visual, caption = Visual("residuals", values, values), [phrase("slide.new-residuals")]
    return Slide(chapter, caption, visual, arithmetic.each_residual(values))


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
    at_rest = Visual("terms", seen, seen, row, parameter)
    if row:
        chapter = phrase("chapter.iteration", number=row + 1)
    else:
        chapter, rule = _chain_rule_words(arithmetic, name, is_first)
        waits = arithmetic.is_line and not is_first and not trace.settings.is_sequential
        rules, nudge = (
            [rule, phrase("slide.slope-waits")] if waits else [rule],
            replace(at_rest, kind="nudge"),
        )
        yield Slide(chapter, rules, nudge, arithmetic.chain_rule(parameter))
    follows_the_slope = arithmetic.is_line and not is_first
    caption = [phrase("slide.terms.sum" if arithmetic.is_sum else "slide.terms.mean", name=name)]
    if follows_the_slope:
        slope = Number(seen[0], _DIGITS)
        caption.append(phrase(f"slide.slope-used.{trace.settings.update}", slope=slope))
    yield Slide(chapter, caption, at_rest, arithmetic.terms(row, parameter))
    moved = seen.copy()
    moved[parameter] = trace.values[row + 1, parameter]
    if is_first and not row:
        chapter, step = phrase("chapter.step"), phrase("slide.first-step", name=name)
    else:
        before, after = (Number(each[parameter], _DIGITS) for each in (seen, moved))
        step = phrase("slide.step", name=name, before=before, after=after)
    visual = Visual("step", seen, moved, row, parameter)
    is_with_the_slope = follows_the_slope and not trace.settings.is_sequential
    caption, rates = [step], trace.rates_at(row)
    if not (row or is_first) and rates is not None and np.ptp(rates[trace.free]):
        caption.append(phrase("slide.own-rate", rate=Number(rates[parameter], _DIGITS)))
    if is_with_the_slope:
        caption.append(phrase("slide.both-steps"))
    yield Slide(chapter, caption, visual, arithmetic.step(row, parameter))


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
        before=Number(trace.loss[row], _DIGITS),
        after=Number(trace.loss[row + 1], _DIGITS),
    )
    yield Slide(
        chapter, [gradient], Visual("residuals", before, after), arithmetic.updates(row, shown)
    )


def _two_rates(arithmetic: Arithmetic, parameter: int) -> Iterator[Slide]:
    """On a parabola, each step multiplies the distance from the bottom by 1 - rate × curvature."""
    start = arithmetic.trace.values[0]
    cut = Slice(arithmetic.problem, start, parameter)
    reach = float(arithmetic.problem.typical_sizes()[parameter])
    left, right = (cut.moved_to(cut.position + way).derivative for way in (-reach, reach))
    curvature = (right - left) / (2 * reach)
    is_parabola = curvature > 0 and abs(left + right - 2 * cut.derivative) <= 1e-6 * (right - left)
    if not is_parabola or abs(cut.derivative) < 1e-6 * (right - left):
        return
    rates, distance = arithmetic.trace.rates_at(0), cut.derivative / curvature
    good, large = (float(f"{each / curvature:.2g}") for each in (_GOOD, _TOO_LARGE))
    if rates is not None and _WORTH_SHOWING[0] < rates[parameter] * curvature < _WORTH_SHOWING[1]:
        good = float(rates[parameter])
    cases: tuple[tuple[Kind, str, float, int], ...] = (
        ("shrinking", "slide.shrinking", good, _SHRINKING_STEPS),
        ("overshoot", "slide.too-large", large, _OVERSHOOTS),
    )
    for kind, key, rate, count in cases:
        stops = cut.position + distance * ((1 - rate * curvature) ** np.arange(count + 1) - 1)
        visual = Visual(
            kind, start, cut.moved_to(stops[-1]).values, 0, parameter, stops=tuple(stops)
        )
        caption = phrase(key, rate=Number(rate, _DIGITS), name=arithmetic.name(parameter))
        yield Slide(phrase("chapter.rate"), [caption], visual, arithmetic.stops(cut, rate, stops))


def _the_map(arithmetic: Arithmetic) -> Iterator[Slide]:
    start, loss = arithmetic.trace.values[0], arithmetic.problem.loss_name
    kinds: tuple[Kind, ...] = ("bowl", "contours", "tour")
    for kind in kinds:
        caption = phrase(f"slide.{kind}", loss=loss)
        yield Slide(phrase("chapter.map"), [caption], Visual(kind, start, start), [])


def _repeat(arithmetic: Arithmetic, steps: int, has_map: bool) -> Slide:
    trace, settings = arithmetic.trace, arithmetic.trace.settings
    if settings.iterations is not None:
        until = phrase(
            "slide.until.count", iterations=plural("count.iteration", settings.iterations)
        )
    elif settings.tolerance is not None:
        until = phrase("slide.until.tolerance", tolerance=Number(settings.tolerance))
    else:
        until = phrase("slide.until.settled")
    rows = sorted({0, *range(max(0, steps - 3), steps + 1)})
    values = trace.values[steps]
    caption, visual = (
        [plural("slide.repeat", steps, until=until)],
        Visual("residuals", values, values),
    )
    if has_map:
        caption.insert(0, phrase(f"slide.path.{settings.update}"))
        visual = Visual("path", trace.values[0], values, steps)
    return Slide(phrase("chapter.repeat"), caption, visual, list(map(arithmetic.loss_at, rows)))
