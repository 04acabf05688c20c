"""What takes the place of a run's table at its end: the status, the equation and a remark."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gdviz.scene.marks import BASELINE, Label
from gdviz.scene.page import Page
from gdviz.scene.sizes import BySize
from gdviz.text import Words
from gdviz.text.plain import BEFORE_A_TERM
from gdviz.trace import Trace, describe, measures

_STATUS_SIZE, _EQUATION_SIZE, _REMARK_SIZE = BySize(17, 14.5), BySize(15, 13.5), BySize(13.5, 12.5)
_FIRST_LINE, _LEADING, _WORD_GAP = 10, 1.3, 16
_SPILL = 1.1
"""Text up to this many times as long as its whole lines is shrunk to fit them."""
_NEAR = 0.1
"""A loss within this fraction of the least is said to be close to it."""
_MOST_LINES, _MOST_NARROW_LINES, _NARROW_ROOM = 3, 6, 500


def outcome_labels(
    trace: Trace, page: Page, room: float, *, is_unseen: bool, has_remark: bool
) -> list[Label]:
    """From a top of 0. `is_unseen` is whether nothing was seen to move."""
    setter, theme, words, left = page.typesetter, page.theme, page.words, page.inner.left
    text = describe.ending(trace, words)
    if is_unseen and trace.iterations:
        text = words("ending.unseen", outcome=text)
    size = page.pick(_STATUS_SIZE)
    status = setter.label(text, left, _FIRST_LINE, size, theme.ink, bold=True, role="outcome")
    lines = [setter.fit(status, room, 0.7)]
    text, size = describe.equation(trace, words), page.pick(_EQUATION_SIZE)
    place = status.box.right + _WORD_GAP, _FIRST_LINE + BASELINE * (status.size - size)
    equation = setter.label(text, *place, size, theme.model, role="result")
    # A diverged run's numbers mean nothing, and those of one that did not move are its start's.
    is_worth_reading = trace.status != "diverged" and not _is_only_shapes(trace)
    if is_worth_reading and equation.box.right <= left + room:
        lines.append(equation)
    elif is_worth_reading and not is_unseen:
        equation = replace(equation, size=page.pick(_REMARK_SIZE))
        most = 1 if page.is_small else _MOST_LINES
        lines += _below(lines, equation, page, room, most, at=BEFORE_A_TERM)
    if not has_remark:
        return lines
    remark, colour = what_went_wrong(trace, words), theme.ink
    has_room = lines[-1].y < 2 * _LEADING * status.size
    if not remark and (has_room or trace.problem.penalty or trace.learning_curves):
        remark, colour = how_good(trace, words), theme.muted
    if remark:
        label = setter.label(remark, left, 0, page.pick(_REMARK_SIZE), colour, role="remark")
        is_narrow = room < _NARROW_ROOM and not page.is_small
        lines += _below(lines, label, page, room, _MOST_NARROW_LINES if is_narrow else _MOST_LINES)
    return lines


def what_went_wrong(trace: Trace, words: Words) -> str:
    remark = words.of(trace.findings.without_flags().sentences())
    return remark and " ".join(filter(None, [_how_near(trace, words), remark]))


def how_good(trace: Trace, words: Words) -> str:
    return " ".join(filter(None, _how_good(trace, words)))


def _is_only_shapes(trace: Trace) -> bool:
    """Nobody reads the long formula of a deep network, a bent boundary or a curve that overfits."""
    problem = trace.problem
    if problem.directions or (problem.wiring and len(problem.wiring.sizes) > 1):
        return True
    is_free = bool(problem.wiring or problem.has_powers)
    overfits = trace.learning_curves is not None and trace.learning_curves.has_turned
    return is_free and (problem.predicts_probability or overfits)


def _below(
    above: list[Label], label: Label, page: Page, room: float, most: int, at: str = " "
) -> list[Label]:
    label = label.at(page.inner.left, above[-1].y + _LEADING * above[-1].size)
    # A word or two on a line of their own are worth a slightly smaller size.
    lines = label.width / room
    if lines > 1 and lines / int(lines) < _SPILL:
        factor = (0.995 if int(lines) == 1 else 0.95) * int(lines) / lines
        label = replace(label, size=label.size * factor)
    return page.typesetter.wrap(label, room, most, _LEADING, at)


def _how_near(trace: Trace, words: Words) -> str:
    """For a run that did not converge, but whose fit is as good as makes little difference."""
    least = describe.least_loss(trace)
    if not least or not 0 < (above := trace.loss[-1] / least - 1) < _NEAR:
        return ""
    percent = words.number(max(100 * above, 0.01), 2)
    return words("ending.near", loss=trace.problem.loss_name, percent=percent)


def _how_good(trace: Trace, words: Words) -> Iterator[str]:
    """The best fit may still be a poor one."""
    problem, final = trace.problem, float(trace.loss[-1])
    if found := [
        *measures.shrinkage(trace, words),
        *measures.zeros(trace, words),
        *measures.held_out(trace),
        *measures.reported(trace),
    ]:
        yield from map(words.of, found)
        return
    if (least := describe.least_loss(trace)) is not None:
        key = "ending.at-least" if words.amount(least) == words.amount(final) else "ending.least"
        yield words(key, loss=problem.loss_name, least=words.amount(least))
    if (data := trace.data) is not None and problem.has_squared_residuals and np.ptp(data.y):
        final -= float(problem.penalty_at(trace.values[-1]))
        explained = 1 - final * problem.divisor() / (len(data) * data.y.var())
        if explained >= 0:
            yield words(
                "ending.explained", percent=int(100 * explained + 0.005), target=data.target
            )
