"""What a slice of the loss cannot show by itself: why it shifts, and if flat means finished."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene.naming import in_a_sentence
from gdviz.scene.parts.slice_marks import SliceMarks
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.text import Words

_LOOKS_FLAT = 0.08
"""A tangent's gradient on the page."""
_WORTH_EXPLAINING = 8
"""Design pixels that the curve shifts in a step."""
_FAR, _UNFINISHED, _AT_THE_BOTTOM = 0.25, 0.02, 0.03
"""Fractions of a parameter's whole way."""


def remarks(run: Run, drawn: SliceMarks, moment: Moment, words: Words) -> list[str]:
    trace, cut = run.trace, drawn.cut
    others = [n for n, is_free in enumerate(trace.free.tolist()) if is_free and n != cut.parameter]
    if trace.has_batches or trace.status == "diverged":
        return []
    if cut.rests_at_corner:
        name = in_a_sentence(trace, cut.parameter, words)
        return [words("parabola.corner"), words("parabola.stays", parameter=name)]
    if moment.staged and others and moment.time:
        return _why_it_shifts(run, drawn, others, moment, words)
    # Without the code, the derivative is known only where an iteration worked it out.
    if moment.staged or not abs(drawn.gradient_on_page(cut.derivative)) <= _LOOKS_FLAT:
        return []
    if run.is_over(moment) and trace.status == "converged":
        is_minimum = trace.minimum is not None and not trace.findings.cause
        return [words("parabola.done")] if is_minimum and trace.free[cut.parameter] else []
    return _what_is_left(run, drawn, others, run.is_over(moment), words) if others else []


def _why_it_shifts(
    run: Run, drawn: SliceMarks, others: list[int], moment: Moment, words: Words
) -> list[str]:
    row, turn, cut = run.row(moment), run.turn(moment), drawn.cut
    if cut.parameter not in (moving := run.turns[turn].tolist()):
        return [words("parabola.turn", other=in_a_sentence(run.trace, moving[0], words))]
    if len(moving) == 1:
        return []
    before, after = (cut.through(run.before_turn(row, n)) for n in (turn, turn + 1))
    shift = after.height - before.moved_to(after.position).height
    if not abs(shift) * drawn.axes.pixels_per_unit[1] > _WORTH_EXPLAINING:
        return []
    other = in_a_sentence(run.trace, others[0], words)
    return [words.plural("parabola.shifts", len(others), other=other)]


def _what_is_left(
    run: Run, drawn: SliceMarks, others: list[int], is_over: bool, words: Words
) -> list[str]:
    trace, cut, problem = run.trace, drawn.cut, run.trace.problem
    goal = trace.values[-1] if trace.minimum is None else trace.minimum
    way, sizes = run.ranges, problem.typical_sizes()
    left: Floats = np.abs(goal - cut.values)
    if is_over and trace.minimum is None:
        return [words("parabola.unsettled")]
    other = others[int((left / sizes)[others].argmax())]
    is_far = left[other] > _FAR * way[other]
    bottom = cut.bottom()
    is_best = bottom is None or abs(bottom - cut.position) <= _AT_THE_BOTTOM * way[cut.parameter]
    if not (is_far or is_over or (is_best and left[other] > _UNFINISHED * way[other])):
        return []
    names = {"parameter": problem.label(cut.parameter, words), "other": problem.label(other, words)}
    best = [words.plural("parabola.best", len(trace.parameters) - 1, **names)] if is_best else []
    key = "parabola.far" if is_far else "parabola.near"
    return [*best, words(key, other=in_a_sentence(trace, other, words))]
