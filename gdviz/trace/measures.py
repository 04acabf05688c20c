"""In words, what a run's loss leaves unsaid: its accuracy, held-out loss and penalty."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdviz.problems import Directions
from gdviz.text import Number, Phrase, Words, format_number, phrase, plural
from gdviz.trace.record import LearningCurves, Record

_FRACTION_DIGITS = 6
"""Past these, what is missing from the whole is rounding."""
_CLEARLY_WORSE = 1.5
"""Times the lowest held-out loss."""


def sentences(trace: Record, words: Words) -> list[str]:
    if trace.status == "diverged":
        return []
    found = (*accuracy(trace), *held_out(trace), *zeros(trace, words), *_pull(trace, words))
    return [words.of(each) for each in (*found, *reported(trace), *_directions(trace))]


def reported(trace: Record) -> Iterator[Phrase]:
    """What a recorded loop said of its own losses."""
    if trace.is_only_reported and (loss := trace.reported_loss):
        form = ".once" if len(loss.rows) == 1 else ".noisy" if loss.window > 1 else ""
        first, last = Number(loss.numbers[0]), Number(loss.numbers[-loss.window :].mean())
        yield phrase(f"measure.reported{form}", first=first, last=last, count=loss.window)
    if validation := trace.reported_validation:
        lowest, last = validation.numbers.min(), validation.numbers[-1]
        is_last = format_number(lowest) == format_number(last)
        yield phrase(
            "measure.validation" if is_last else "measure.validation-and-best",
            lowest=Number(lowest),
            last=Number(last),
            iteration=validation.best,
        )
        if (latest := int(validation.rows[-1])) < trace.iterations:
            yield phrase("measure.validation-stale", iteration=latest)


def percents(directions: Directions) -> tuple[int, int]:
    """Of the movement, that each holds."""
    first, second = (round(100 * each) for each in directions.shares)
    return first, min(second, 100 - first)


def share(directions: Directions) -> Phrase:
    """Of the movement, that both hold: the sum of their percentages as the axes show them."""
    both = sum(percents(directions))
    if both == 100 and round(sum(directions.shares), _FRACTION_DIGITS) < 1:
        return phrase("share.nearly-all")
    return phrase("share" if directions.is_exact else "share.estimated", percent=both)


def _directions(trace: Record) -> Iterator[Phrase]:
    if (directions := trace.in_plane.problem.directions) and any(directions.shares):
        yield phrase("measure.directions", share=share(directions))


def fitness(traces: Sequence[Record]) -> list[str | None]:
    """Among models of different freedom: "best", "overfits", "underfits", or None if close."""
    problems = [trace.problem for trace in traces]
    curves = [found for trace in traces if (found := trace.learning_curves)]
    is_one_model = len({(each.parameters, each.penalty_key) for each in problems}) == 1
    is_one_loss = len({(each.loss_key, each.convention) for each in problems}) == 1
    if not curves or is_one_model or not is_one_loss:
        return [None] * len(traces)
    best = min(curves, key=lambda each: each.held_out[-1])

    def judged(own: LearningCurves, trace: Record) -> str | None:
        if own is best:
            return "best"
        is_worse = own.exceeds(own.held_out[-1], best.held_out[-1], _CLEARLY_WORSE)
        if trace.status == "diverged" or not is_worse:
            return None
        if own.training[-1] < best.training[-1]:
            return "overfits"
        is_all_right = "accuracy" in trace.metrics and trace.metrics["accuracy"][-1] == 1
        is_loose = own.exceeds(own.training[-1], best.training[-1], _CLEARLY_WORSE)
        return "underfits" if is_loose and not is_all_right else None

    return list(map(judged, curves, traces))


def percent(fraction: float) -> str:
    """Never 100 unless it is all."""
    return f"{min(100 * fraction, 100 if fraction == 1 else 99):.0f}"


def curves_name(trace: Record) -> Phrase | str:
    """What the learning curves are of."""
    problem = trace.problem.unpenalised
    return (
        phrase("loss.name.per-row", loss=problem.loss_name)
        if problem.convention == "ssr"
        else problem.loss_name
    )


def accuracy(trace: Record) -> Iterator[Phrase]:
    data, metrics = trace.data, trace.metrics
    if data and "accuracy" in metrics:
        right = {"right": round(metrics["accuracy"][-1] * len(data)), "rows": len(data)}
        own = phrase("measure.accuracy", percent=percent(metrics["accuracy"][-1]), **right)
        if data.held_out:
            held = percent(metrics["validation_accuracy"][-1])
            yield phrase("measure.both-accuracies", training=own, percent=held)
        else:
            yield phrase("measure.sentence", words=own)


def held_out(trace: Record) -> Iterator[Phrase]:
    if (curves := trace.learning_curves) and trace.data:
        is_last = len({format_number(each) for each in curves.held_out[[curves.best, -1]]}) == 1
        yield phrase(
            "measure.held-out" if is_last else "measure.held-out-and-best",
            loss=curves_name(trace),
            rows=plural("count.held-out-row", len(trace.data.held_out or ())),
            held_out=Number(curves.held_out[-1]),
            training=Number(curves.training[-1]),
            lowest=Number(curves.held_out[curves.best]),
            iteration=curves.best * trace.stride,
        )


def zeros(trace: Record, words: Words) -> Iterator[Phrase]:
    problem = trace.problem
    weights = np.flatnonzero((problem.corner_slopes() > 0) & trace.free).tolist()
    if names := [problem.label(n, words) for n in weights if not trace.values[-1, n]]:
        if len(trace.parameters) == 2:
            yield phrase("measure.only-zero", name=names[0])
        else:
            listed = words.listed(names, most=5)
            yield plural("measure.zeros", len(names), total=len(weights), names=listed)


def shrinkage(trace: Record, words: Words) -> Iterator[Phrase]:
    """How far the penalty pulls the minimum."""
    free, minimum = trace.unpenalised_minimum, trace.minimum
    if free is None or minimum is None:
        return
    weights = np.flatnonzero(~trace.problem.is_intercept & trace.free).tolist()
    if len(weights) == 1:
        before, after = (
            Number(trace.problem.to_data_units(e)[weights[0]]) for e in (free, minimum)
        )
        name = trace.problem.label(weights[0], words)
        yield phrase("measure.pull", name=name, before=before, after=after)
    elif (kept := np.linalg.norm(minimum[weights])) < (length := np.linalg.norm(free[weights])):
        # In the units of the descent, which are those of the picture's bars.
        fraction = float(kept / length)
        yield phrase("measure.shrinks", percent=Number(100 * fraction, 3 if fraction > 0.9 else 2))


def _pull(trace: Record, words: Words) -> Iterator[Phrase]:
    problem = trace.problem
    if problem.penalty is None:
        return
    parts = (
        Number(float(problem.unpenalised.loss(trace.values[-1]))),
        Number(trace.metrics["penalty"][-1]),
    )
    yield phrase(
        "measure.parts", loss=problem.unpenalised.loss_name, fit=parts[0], penalty=parts[1]
    )
    if (free := trace.unpenalised_minimum) is not None:
        yield phrase("measure.unpenalised", equation=problem.unpenalised.equation(free, words))
