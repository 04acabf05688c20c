"""What a lesson says, in order, one idea to a slide."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdviz.errors import GdvizError
from gdviz.lesson.arithmetic import Arithmetic
from gdviz.lesson.iteration import the_iteration
from gdviz.lesson.latex import DIGITS
from gdviz.lesson.losses import the_batch, the_loss
from gdviz.lesson.penalties import its_pull, the_penalty
from gdviz.lesson.slide import Kind, Slide, Visual
from gdviz.scene.parts.slice import Slice
from gdviz.text import LINE_NAMES, Number, Words, phrase, plural
from gdviz.trace import Trace, describe

_GOOD, _TOO_LARGE, _WORTH_SHOWING = 0.35, 2.25, (0.2, 0.6)
"""As rate × the Hessian. The run's own rate stands for a good one if it is in that range."""
_SHRINKING_STEPS, _OVERSHOOTS = 4, 3


def usual_steps(trace: Trace) -> int:
    """At first there is no velocity, a penalty on zeros is nothing, and every chance is a half."""
    problem = trace.problem
    has_more = trace.settings.has_velocity or trace.has_batches or trace.has_schedule
    is_logistic = problem.predicts_probability and problem.is_weighted_sum
    return 2 if has_more or is_logistic or problem.penalty else 1


def script(trace: Trace, steps: int, words: Words) -> list[Slide]:
    """The slides for `steps` iterations in full, and a last one that hands over to the rest."""
    _refuse_unsuitable(trace)
    whole, free = Arithmetic(trace, words), np.flatnonzero(trace.free).tolist()
    worked = _worked_parameters(whole, free)
    slides = [_first_guess(whole), *the_loss(whole), *the_penalty(whole)]
    steps = min(steps, trace.iterations)
    for row in range(steps):
        arithmetic = whole.of_iteration(row)
        if trace.has_batches:
            slides.append(the_batch(arithmetic, row))
        if not row:
            slides += _the_curve(arithmetic, worked[0])
        slides += the_iteration(arithmetic, row, worked)
    if trace.settings.is_plain and not trace.has_batches:
        slides += _two_rates(whole, worked[0])
    has_map = whole.is_line and len(free) == 2 and trace.problem.hessian is not None
    if has_map:
        slides += _the_map(whole)
    return [*slides, _repeat(whole, steps, has_map)]


def _worked_parameters(arithmetic: Arithmetic, free: list[int]) -> list[int]:
    if (wiring := arithmetic.problem.wiring) is None:
        return free if arithmetic.is_line else free[:1]
    # Backpropagation starts at the output and works back.
    worked = [n for layer in wiring.layers[:-3:-1] for n in [e for e in free if e in layer][:1]]
    if not worked:
        raise GdvizError("The lesson works on the last two layers, and --fix holds all of them.")
    return worked


def _refuse_unsuitable(trace: Trace) -> None:
    problem, settings = trace.problem, trace.settings
    if not (problem.has_squared_residuals or problem.predicts_probability):
        raise GdvizError(
            "The lesson is about squared residuals or the log loss, so it needs data and "
            "--power 2. gdviz animate shows the others."
        )
    if not (settings.is_plain or settings.has_velocity):
        raise GdvizError(
            "The lesson works through plain descent and momentum: drop --optimizer, or give "
            "momentum. gdviz animate shows the others."
        )
    if problem.has_l1:
        raise GdvizError(
            "The lesson follows derivatives, and an L1 penalty has none at 0. Give --l2 in place "
            "of --l1, or use gdviz animate."
        )
    if trace.is_recorded or not trace.iterations:
        raise GdvizError(
            "The lesson needs known rates and at least one iteration, in a run of gdviz's own."
        )


def _first_guess(arithmetic: Arithmetic) -> Slide:
    problem, data, start = arithmetic.problem, arithmetic.data, arithmetic.trace.values[0]
    is_a_line = problem.is_straight and arithmetic.is_line
    model = "line" if is_a_line else "network" if problem.wiring else "formula"
    names = {
        "samples": plural("count.sample", len(data)),
        "model": phrase(f"name.{model}"),
        "target": data.target,
        "features": arithmetic.words.listed(data.features, most=4),
    }
    caption = [phrase("slide.guess", **names)]
    if problem.predicts_probability:
        caption = [phrase("slide.guess.chance", label=(data.classes or "01")[1], **names)]
    if problem.has_powers:
        caption.append(phrase("slide.powers", feature=names["features"]))
    if len(data.features) == 1 and data.features[0] != "x":
        caption.append(phrase("slide.x", feature=data.features[0]))
    if arithmetic.trace.settings.is_scaled:
        caption.append(phrase("slide.z-scores"))
    if data.held_out:
        caption.append(phrase("slide.held-out"))
    return Slide(
        phrase("chapter.guess"), caption, Visual("guess", start, start), arithmetic.model()
    )


def _the_curve(arithmetic: Arithmetic, parameter: int) -> Iterator[Slide]:
    start = arithmetic.trace.seen_by(0, parameter)
    chapter = phrase(
        "chapter.slopes" if arithmetic.is_line and parameter == 0 else "chapter.values"
    )
    loss = arithmetic.problem.loss_name
    loss = loss if arithmetic.batch is None else phrase("parabola.batch-loss", loss=loss)
    caption = phrase(
        "slide.sweep", name=arithmetic.name(parameter), loss=phrase("name.loss", loss=loss)
    )
    visual = Visual("sweep", start, start, 0, parameter, batch=arithmetic.batch)
    yield Slide(chapter, [caption], visual, [])
    yield from its_pull(arithmetic, parameter, chapter)
    visual = replace(visual, kind="tangent")
    yield Slide(phrase("chapter.tangent"), [phrase("slide.tangent")], visual, arithmetic.signs())


def _two_rates(arithmetic: Arithmetic, parameter: int) -> Iterator[Slide]:
    """On a parabola, each step multiplies the distance from the bottom by 1 - rate × Hessian."""
    start = arithmetic.trace.values[0]
    cut = Slice(arithmetic.problem, start, parameter)
    reach, hessian = arithmetic.problem.typical_sizes()[parameter], cut.second_derivative()
    if hessian is None or abs(cut.derivative) < 2e-6 * reach * hessian:
        return
    rates, distance = arithmetic.trace.rates_at(0), cut.derivative / hessian
    good, large = (float(f"{each / hessian:.2g}") for each in (_GOOD, _TOO_LARGE))
    if rates is not None and _WORTH_SHOWING[0] < rates[parameter] * hessian < _WORTH_SHOWING[1]:
        good = float(rates[parameter])
    cases: tuple[tuple[Kind, str, float, int], ...] = (
        ("shrinking", "slide.shrinking", good, _SHRINKING_STEPS),
        ("overshoot", "slide.too-large", large, _OVERSHOOTS),
    )
    for kind, key, rate, count in cases:
        stops = cut.position + distance * ((1 - rate * hessian) ** np.arange(count + 1) - 1)
        visual = Visual(
            kind, start, cut.moved_to(stops[-1]).values, 0, parameter, stops=tuple(stops)
        )
        caption = phrase(key, rate=Number(rate, DIGITS), name=arithmetic.name(parameter))
        yield Slide(phrase("chapter.rate"), [caption], visual, arithmetic.stops(cut, rate, stops))


def _the_map(arithmetic: Arithmetic) -> Iterator[Slide]:
    start, loss = arithmetic.trace.values[0], arithmetic.problem.loss_name
    kinds: tuple[Kind, ...] = ("bowl", "contours", "tour")
    for kind in kinds:
        caption = phrase(f"slide.{kind}", loss=loss, **LINE_NAMES)
        yield Slide(phrase("chapter.map"), [caption], Visual(kind, start, start), [])


def _repeat(arithmetic: Arithmetic, steps: int, has_map: bool) -> Slide:
    trace, settings = arithmetic.trace, arithmetic.trace.settings
    if settings.is_counted or (trace.status == "not-converged" and settings.tolerance is None):
        until = phrase("slide.until.count", iterations=describe.length(trace, arithmetic.words))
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
        caption.insert(0, phrase(f"slide.path.{_kind_of_path(trace)}", **LINE_NAMES))
        visual = Visual("path", trace.values[0], values, steps)
    return Slide(phrase("chapter.repeat"), caption, visual, list(map(arithmetic.loss_at, rows)))


def _kind_of_path(trace: Trace) -> str:
    if trace.settings.is_sequential:
        return "sequential"
    if trace.settings.has_velocity:
        return "momentum"
    return "batches" if trace.has_batches else "simultaneous"
