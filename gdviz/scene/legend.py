"""The numbers for several runs: one card a run, in its own colour."""

import math
from collections.abc import Sequence

from gdviz.scene.geometry import Box
from gdviz.scene.marks import Label, Mark, Rules, Shape
from gdviz.scene.naming import rate_of
from gdviz.scene.page import Page
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.trace import describe

_NAME_SIZE, _TEXT_SIZE, _LINE_HEIGHT = 15, 13.5, 18
_LEAST_CARD_WIDTH, _CARD_GAP, _ABOVE_CARDS, _WORD_GAP = 140, 6, 7, 8
_SWATCH_WIDTH, _TEXT_INDENT, _SMALLEST = 4, 11, 0.88


class Cards:
    """Each has a name and a rate, then a loss and a fate. A pair shares a line if all such fit."""

    def __init__(self, runs: Sequence[Run], page: Page, width: float) -> None:
        self._runs, self._page, self._room = runs, page, width - _TEXT_INDENT
        ends = [Moment(run.trace.iterations) for run in runs]
        self._name_lines = max(self._lines_for(self._name(run)) for run in runs)
        self._state_lines = max(map(self._lines_for, map(self._state, runs, ends)))
        self._is_compact = page.is_small and self._state_lines > 1
        """If so, a run's fate takes the place of its loss."""
        lines = self._name_lines + (1 if self._is_compact else self._state_lines)
        self.height = lines * _LINE_HEIGHT
        self.boxes: list[Box] = []

    @property
    def static(self) -> list[Mark]:
        marks: list[Mark] = []
        for run, box in zip(self._runs, self.boxes, strict=True):
            swatch = Box(box.left, box.top + 2, box.left + _SWATCH_WIDTH, box.top + self.height - 1)
            marks.append(Shape(swatch.corners, run.colour, role="swatch"))
            marks += self._placed(self._name(run), box, 0, self._name_lines)
        return marks

    def cached(self, moment: Moment) -> list[Mark]:
        return []

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run, box in zip(self._runs, self.boxes, strict=True):
            labels = self._state(run, moment)[-1 if self._is_compact else 0 :]
            marks += self._placed(labels, box, self._name_lines, self._state_lines)
        return marks

    def text(self, moment: Moment) -> str:
        return "\n".join(
            ", ".join(label.text for label in self._name(run) + self._state(run, moment))
            for run in self._runs
        )

    def _name(self, run: Run) -> list[Label]:
        name, *rest = [text for text in (run.label, rate_of(run, self._page.words)) if text] or [
            " "
        ]
        label = self._page.typesetter.label
        return [
            label(name, 0, 0, _NAME_SIZE, run.colour, bold=True, role="run"),
            *(label(text, 0, 0, _TEXT_SIZE, run.colour, role="rate") for text in rest),
        ]

    def _state(self, run: Run, moment: Moment) -> list[Label]:
        trace, words, theme = run.trace, self._page.words, self._page.theme
        label, now = self._page.typesetter.label, run.loss(moment)
        loss = words("legend.loss", name=trace.problem.loss_name, value=words.amount(now))
        labels = [label(loss, 0, 0, _TEXT_SIZE, theme.ink, role="loss")]
        if run.is_over(moment):
            key = "legend.counted" if describe.ran_its_count(trace) else f"legend.{trace.status}"
            fate = words(key, iterations=f"{trace.iterations * trace.stride:,}")
            labels.append(label(fate, 0, 0, _TEXT_SIZE, theme.muted, role="fate"))
        return labels

    def _lines_for(self, labels: list[Label]) -> int:
        return 1 if self._shrinkage(labels) >= _SMALLEST else len(labels)

    def _shrinkage(self, labels: list[Label]) -> float:
        """What it takes to fit them on one line."""
        room = self._room - _WORD_GAP * (len(labels) - 1)
        return min(1, 0.999 * room / sum(label.width for label in labels))

    def _placed(self, labels: list[Label], box: Box, line: int, lines: int) -> list[Label]:
        x, factor = box.left + _TEXT_INDENT, self._shrinkage(labels)
        for n, label in enumerate(labels):
            label.x, label.y = x, box.top + _LINE_HEIGHT * (line + 0.5 + min(n, lines - 1))
            if lines == 1 and len(labels) > 1:
                label.size *= factor
                x += label.width + _WORD_GAP
        return [self._page.typesetter.fit(label, self._room, 0.75) for label in labels]


class Legend(Cards):
    """The cards in rows along the bottom of the page."""

    def __init__(self, runs: Sequence[Run], page: Page) -> None:
        inner = page.inner
        rows = math.ceil(len(runs) / max(1, inner.width // _LEAST_CARD_WIDTH))
        columns = math.ceil(len(runs) / rows)
        super().__init__(runs, page, inner.grid(columns, columns, _CARD_GAP)[0].width)
        area = inner._replace(top=inner.bottom - rows * (self.height + _CARD_GAP) + _CARD_GAP)
        self.box = area._replace(top=area.top - _ABOVE_CARDS)
        self.boxes = area.grid(rows * columns, columns, _CARD_GAP)[: len(runs)]

    @property
    def static(self) -> list[Mark]:
        left, top, right, _ = self.box
        return [Rules([(left, top, right, top)], self._page.theme.grid), *super().static]
