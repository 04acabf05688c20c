"""What takes the place of a run's numbers at its end: the status, the equation and a remark."""

from gdviz.scene.marks import Label
from gdviz.scene.page import Page
from gdviz.scene.sizes import BySize
from gdviz.text import with_minus_signs
from gdviz.trace import Trace, describe

_STATUS_SIZE, _EQUATION_SIZE, _REMARK_SIZE = BySize(15, 14), BySize(16, 14), BySize(13, 11.5)
_WRAPPED_EQUATION_SIZE = 13
_STATUS_LINE, _EQUATION_LINE, _TO_REMARK = 9, 30, 19
_NARROW_ROOM = 500
WIDE_PAGE = 700


def outcome_labels(trace: Trace, page: Page, room: float) -> list[Label]:
    """From a top of 0."""
    setter, theme, words, left = page.typesetter, page.theme, page.words, page.inner.left
    status = describe.outcome(trace, words)
    heading = setter.label(
        status, left, _STATUS_LINE, page.pick(_STATUS_SIZE), theme.ink, bold=True
    )
    lines = [setter.fit(heading, room), *_equation(trace, page, room)]
    remark, colour = describe.diagnosis(trace, words), theme.ink
    if not remark and trace.minimum is not None and not page.is_small:
        remark, colour = describe.distance(trace, words) + ".", theme.muted
    if not remark:
        return lines
    label = setter.label(remark, left, lines[-1].y + _TO_REMARK, page.pick(_REMARK_SIZE), colour)
    most_lines = 3 if page.is_small or page.inner.width > WIDE_PAGE else 6
    return lines + setter.wrap(label, room, most_lines, leading=1.28)


def _equation(trace: Trace, page: Page, room: float) -> list[Label]:
    setter, text = page.typesetter, with_minus_signs(describe.equation(trace, page.words))
    place, size = (page.inner.left, _EQUATION_LINE), page.pick(_EQUATION_SIZE)
    label = setter.label(text, *place, size, page.theme.model, role="equation")
    smallest = 0.8
    if smallest * label.width <= room:
        return [setter.fit(label, room, smallest)]
    label.size = _WRAPPED_EQUATION_SIZE
    most_lines = 2 if room > _NARROW_ROOM else 3
    return setter.wrap(label, room, 1 if page.is_small else most_lines, leading=1.25)
