"""What takes the place of a run's table at its end: the status, the equation and a remark."""

from gdviz.scene.marks import Label
from gdviz.scene.page import Page
from gdviz.scene.sizes import BySize
from gdviz.trace import Trace, describe

_STATUS_SIZE, _EQUATION_SIZE, _REMARK_SIZE = BySize(17, 14.5), BySize(15, 13.5), BySize(13.5, 12.5)
_FIRST_LINE, _LEADING, _WORD_GAP = 10, 1.3, 16
_MOST_LINES, _MOST_NARROW_LINES, _NARROW_ROOM = 3, 6, 500


def outcome_labels(trace: Trace, page: Page, room: float, *, is_unseen: bool) -> list[Label]:
    """From a top of 0. `is_unseen` is whether nothing was seen to move."""
    setter, theme, words, left = page.typesetter, page.theme, page.words, page.inner.left
    text = describe.ending(trace, words)
    if is_unseen and trace.iterations:
        text = words("ending.unseen", outcome=text)
    size = page.pick(_STATUS_SIZE)
    status = setter.label(text, left, _FIRST_LINE, size, theme.ink, bold=True, role="outcome")
    lines = [setter.fit(status, room, 0.7)]
    text, size = describe.equation(trace, words), page.pick(_EQUATION_SIZE)
    place = status.box.right + _WORD_GAP, _FIRST_LINE + 0.36 * (status.size - size)
    equation = setter.label(text, *place, size, theme.model, role="result")
    # A diverged run's numbers mean nothing, and those of one that did not move are its start's.
    if trace.status != "diverged" and equation.box.right <= left + room:
        lines.append(equation)
    elif trace.status != "diverged" and not is_unseen:
        equation.size = page.pick(_REMARK_SIZE)
        lines += _below(lines, equation, page, room, 1 if page.is_small else _MOST_LINES)
    remark, colour = words.of(trace.findings.without_flags().sentences()), theme.ink
    if not remark and lines[-1].y < 2 * _LEADING * status.size:
        remark, colour = _how_close(trace, page), theme.muted
    if remark:
        label = setter.label(remark, left, 0, page.pick(_REMARK_SIZE), colour, role="remark")
        is_narrow = room < _NARROW_ROOM and not page.is_small
        lines += _below(lines, label, page, room, _MOST_NARROW_LINES if is_narrow else _MOST_LINES)
    return lines


def _below(above: list[Label], label: Label, page: Page, room: float, most: int) -> list[Label]:
    label.x, label.y = page.inner.left, above[-1].y + _LEADING * above[-1].size
    at = " (?=[+−] )" if label.role == "result" else " "
    return page.typesetter.wrap(label, room, most, _LEADING, at)


def _how_close(trace: Trace, page: Page) -> str:
    if trace.minimum is None:
        return ""
    words, least = page.words, float(trace.problem.loss(trace.minimum))
    if least < 1e-24 * trace.loss[0]:
        least = 0.0  # The rounding of a perfect fit.
    is_there = words.amount(least) == words.amount(trace.loss[-1])
    key = "ending.at-least" if is_there else "ending.least"
    return words(key, loss=trace.problem.loss_name, least=words.amount(least))
