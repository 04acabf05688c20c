"""What a lesson says, in order, one idea to a beat."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from gdviz.arrays import Floats
from gdviz.errors import GdvizError
from gdviz.lesson.arithmetic import Arithmetic
from gdviz.lesson.maths import Formula, number, word
from gdviz.problems import LeastSquares, Network
from gdviz.text import count, format_number, listed
from gdviz.trace import Trace, describe

_MOST_LISTED = 6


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
    chapter: str
    caption: str
    visual: Visual
    formulas: list[Formula] = field(default_factory=list)


def script(trace: Trace, steps: int) -> list[Slide]:
    """The beats for `steps` iterations in full, and a last one that hands over to the rest."""
    _refuse_unsuitable(trace)
    arithmetic, free = Arithmetic(trace), np.flatnonzero(trace.free).tolist()
    if isinstance(trace.problem, Network):
        # Backpropagation starts at the output and works back.
        outputs = [n for n in free if n >= len(trace.parameters) - trace.problem.units - 1]
        worked = outputs[:1] + [n for n in free if n not in outputs][:1]
    else:
        worked = free if arithmetic.is_line else free[:1]
    slides = [*_setting_out(arithmetic), *_the_curve(arithmetic, worked[0])]
    steps = min(steps, trace.iterations)
    for row in range(steps):
        slides += _iteration(arithmetic, row, worked, free)
    return [*slides, _repeat(arithmetic, steps)]


def _refuse_unsuitable(trace: Trace) -> None:
    settings = trace.settings
    if not isinstance(trace.problem, LeastSquares | Network):
        raise GdvizError(
            "The lesson is about squared residuals, so it needs a line, a polynomial or a network "
            "with --power 2. gdviz animate shows the others."
        )
    if settings.optimizer != "gd" or settings.batch_size:
        raise GdvizError(
            "The lesson works through plain descent: drop --optimizer and --batch-size."
        )
    if trace.rates is None or not trace.iterations:
        raise GdvizError("The lesson needs a trace with known rates and at least one iteration.")


def _setting_out(arithmetic: Arithmetic) -> Iterator[Slide]:
    trace, data = arithmetic.trace, arithmetic.problem.data
    start = trace.values[0]
    shape = (
        "line"
        if arithmetic.is_line
        else "network"
        if isinstance(trace.problem, Network)
        else "formula"
    )
    scaled = " z is x measured in standard deviations from its mean." * (
        trace.settings.scale == "standard"
    )
    if trace.settings.model == "polynomial":
        scaled = f" The formula's inputs are the powers of {data.features[0]}.{scaled}"
    yield Slide(
        "The first guess",
        f"From {count(len(data), 'sample')}, we want a {shape} that predicts {data.target} from "
        f"{listed(data.features, most=4)}. Any first guess will do, even a poor one.{scaled}",
        Visual("guess", start, start),
        arithmetic.model(),
    )
    yield Slide(
        "Residuals",
        "How poor is it? For each sample, the residual is how far the prediction falls short.",
        Visual("residuals", start, start),
        arithmetic.each_residual(start),
    )
    flat = trace.problem.from_data_units(np.append(np.zeros(len(start) - 1), data.y.mean()))
    yield Slide(
        "Residuals",
        "Adding the residuals up would mislead. Predict the average for every sample: the misses "
        "above and below cancel, and a useless guess scores a perfect zero.",
        Visual("residuals", start, flat),
        arithmetic.cancelling(flat),
    )
    averaged = {
        "ssr": "Their total area",
        "mse": "Their mean area",
        "half-mse": "Half their mean area",
    }
    yield Slide(
        "Residuals",
        f"So we square each residual. Squares cannot cancel, and big misses count most. "
        f"{averaged[arithmetic.problem.convention]} is the loss, the {trace.problem.loss_name}.",
        Visual("squares", start, start),
        arithmetic.squares(),
    )


def _the_curve(arithmetic: Arithmetic, parameter: int) -> Iterator[Slide]:
    name, loss = arithmetic.name(parameter), arithmetic.problem.loss_name
    start = arithmetic.trace.seen_by(0, parameter)
    yield Slide(
        "Trying slopes" if arithmetic.is_line and not parameter else "Trying values",
        f"Change only {name}, and plot the {loss} for each value tried. The points trace a curve, "
        "and the best value is at its bottom.",
        Visual("sweep", start, start, 0, parameter),
    )
    yield Slide(
        "The tangent",
        "We need not try every value. The tangent is steep far from the bottom and flat at it, and "
        "the sign of its slope, the derivative, tells which way is down.",
        Visual("tangent", start, start, 0, parameter),
        [
            Formula(rf"{word('derivative')} < 0:\quad {word('go right')}"),
            Formula(rf"{word('derivative')} = 0:\quad {word('the bottom')}"),
            Formula(rf"{word('derivative')} > 0:\quad {word('go left')}"),
        ],
    )


def _iteration(
    arithmetic: Arithmetic, row: int, worked: list[int], free: list[int]
) -> Iterator[Slide]:
    trace, is_network = arithmetic.trace, isinstance(arithmetic.problem, Network)
    for order, parameter in enumerate(worked):
        name, seen = arithmetic.name(parameter), arithmetic.trace.seen_by(row, parameter)
        chapter = (
            "The chain rule" if not order else "A hidden weight" if is_network else "The intercept"
        )
        chapter = f"Iteration {row + 1}" if row else chapter
        at_rest = Visual("derivative", seen, seen, row, parameter)
        if not row:
            yield Slide(
                chapter,
                _chain_words(arithmetic, name, order),
                at_rest,
                arithmetic.chain_rule(parameter),
            )
        yield Slide(
            chapter,
            _terms_words(arithmetic, row, worked, order),
            at_rest,
            arithmetic.terms(row, parameter),
        )
        moved = trace.values[row + 1].copy() if order and arithmetic.is_line else seen.copy()
        moved[parameter] = trace.values[row + 1, parameter]
        yield Slide(
            chapter if row or order else "The step",
            f"The learning rate turns the derivative into a step size. Subtracting it moves {name} "
            + (
                "downhill: a long way where the curve is steep, a little where it is flat."
                if not row and not order
                else f"from {format_number(seen[parameter], 5)} "
                f"to {format_number(moved[parameter], 5)}."
            ),
            Visual("step", seen, moved, row, parameter),
            arithmetic.step(row, parameter),
        )
    if len(free) > len(worked):
        yield from _all_together(arithmetic, row, free)


def _chain_words(arithmetic: Arithmetic, name: str, order: int) -> str:
    if not order:
        return (
            f"A change in {name} changes each prediction, and that changes "
            "its square. The chain rule multiplies those two rates of change, and we add over "
            "the samples."
        )
    if isinstance(arithmetic.problem, Network):
        return (
            f"{name} lies deeper, so its chain is longer: through the output weight, through the "
            "slope a′ of the unit's activation, to the input. Passing it back so is "
            "backpropagation."
        )
    return (
        "The intercept lifts every prediction by just as much as it grows, so its second "
        "factor is 1."
    )


def _terms_words(arithmetic: Arithmetic, row: int, worked: list[int], order: int) -> str:
    name = arithmetic.name(worked[order])
    total = "their sum" if arithmetic.problem.convention == "ssr" else "their mean"
    words = f"Each sample gives one term, and {total} is the derivative for {name}."
    if not (order and arithmetic.is_line):
        return words
    slope = format_number(arithmetic.trace.seen_by(row, 1)[0], 5)
    if arithmetic.trace.settings.is_sequential:
        return (
            f"{words} The updates are sequential, so these residuals already use the new slope, "
            f"{slope}."
        )
    return (
        f"{words} The updates are simultaneous, so these residuals still use the old slope, "
        f"{slope}."
    )


def _all_together(arithmetic: Arithmetic, row: int, free: list[int]) -> Iterator[Slide]:
    trace, shown = arithmetic.trace, free[:_MOST_LISTED]
    chapter = f"Iteration {row + 1}" if row else "Every weight"
    before, after = trace.values[row : row + 2]
    some = f" These are the first {len(shown)} of {len(free)}." * (len(shown) < len(free))
    names = (
        ""
        if isinstance(trace.problem, Network)
        else f": {listed([arithmetic.name(n) for n in shown])}"
    )
    yield Slide(
        chapter,
        f"Every parameter has its own partial derivative, found the same way{names}.{some}",
        Visual("residuals", before, before),
        arithmetic.partials(row, shown),
    )
    order = (
        "one after another, each seeing the new values"
        if trace.settings.is_sequential
        else "all at once"
    )
    yield Slide(
        chapter,
        f"Together they are a vector, the gradient. The parameters step against it, {order}, "
        f"and the {trace.problem.loss_name} goes from {format_number(trace.loss[row], 5)} to "
        f"{format_number(trace.loss[row + 1], 5)}.",
        Visual("residuals", before, after),
        [arithmetic.vector_rule(), *arithmetic.updates(row, shown)],
    )


def _repeat(arithmetic: Arithmetic, steps: int) -> Slide:
    trace, settings = arithmetic.trace, arithmetic.trace.settings
    if settings.iterations is not None:
        rule = f"for {count(settings.iterations, 'iteration')} in all"
    elif settings.tolerance is not None:
        rule = f"until every derivative has come within {format_number(settings.tolerance)} of zero"
    else:
        rule = "until the predictions settle"
    losses = [
        Formula(
            rf"{word(f'iteration {row}')}:\quad {arithmetic.loss} = {number(trace.loss[row])}",
            "error",
        )
        for row in sorted({0, *range(max(0, steps - 3), steps + 1), trace.iterations})
    ]
    done = "one iteration" if steps == 1 else f"{steps} iterations"
    values = trace.values[steps]
    return Slide(
        "Repeat",
        f"That was {done}. Now we do the same again and again, {rule}.",
        Visual("residuals", values, values),
        losses,
    )


def ending(trace: Trace) -> str:
    return " ".join(
        filter(None, [f"{describe.outcome(trace)}: {trace.equation}.", trace.diagnosis])
    )
