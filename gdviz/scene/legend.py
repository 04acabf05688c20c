"""The numbers under several runs: one card a run, in its own colour."""

import math
from collections.abc import Sequence

from gdviz.scene.geometry import Box
from gdviz.scene.marks import Label, Mark, Rules, Shape
from gdviz.scene.page import Page
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.text import format_for_column, with_minus_signs

_TEXT_SIZE, _LINE_HEIGHT, _FIRST_LINE = 13, 17, 7
_LEAST_CARD_WIDTH, _CARD_GAP, _ABOVE_CARDS, _PADDING = 140, 6, 9, 4
_SWATCH_WIDTH, _TEXT_INDENT = 4, 11


class Legend:
    def __init__(self, runs: Sequence[Run], page: Page) -> None:
        self._runs, self._page, inner = runs, page, page.inner
        rows = math.ceil(len(runs) / max(1, inner.width // _LEAST_CARD_WIDTH))
        columns = math.ceil(len(runs) / rows)
        self._is_compact = page.is_small and rows > 1
        """If so, a run's fate takes the place of its loss."""
        row_height = (2 if self._is_compact else 3) * _LINE_HEIGHT + _CARD_GAP
        self.box = inner._replace(top=inner.bottom - rows * row_height - _PADDING)
        area = self.box._replace(top=self.box.top + _ABOVE_CARDS)
        self._cards = area.grid(rows * columns, columns, _CARD_GAP)[: len(runs)]
        self.static: list[Mark] = [
            Rules([(inner.left, self.box.top, inner.right, self.box.top)], page.theme.grid)
        ]
        for run, card in zip(runs, self._cards, strict=True):
            swatch = card._replace(right=card.left + _SWATCH_WIDTH)
            self.static.append(Shape(swatch.corners, run.colour, role="swatch"))
            self.static.append(self._label(run.label or "", card, 0, run.colour))

    def cached(self, moment: Moment) -> list[Mark]:
        return []

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run, card in zip(self._runs, self._cards, strict=True):
            loss, fate = self._loss_and_fate(run, moment)
            lines = [(loss, self._page.theme.ink), (fate, self._page.theme.muted)]
            if self._is_compact:
                lines = [lines[1] if fate else lines[0]]
            for line, (text, colour) in enumerate(lines, 1):
                marks.append(self._label(with_minus_signs(text), card, line, colour))
        return marks

    def text(self, moment: Moment) -> str:
        return "\n".join(
            f"{run.label}: " + ", ".join(filter(None, self._loss_and_fate(run, moment)))
            for run in self._runs
        )

    def _loss_and_fate(self, run: Run, moment: Moment) -> tuple[str, str]:
        trace, words = run.trace, self._page.words
        loss = (
            f"{words.of(trace.problem.loss_name)} {format_for_column(trace.loss[run.row(moment)])}"
        )
        if not run.is_over(moment):
            return loss, ""
        return loss, words(
            f"legend.{trace.status}", iterations=f"{trace.iterations * trace.stride:,}"
        )

    def _label(self, text: str, card: Box, line: int, colour: str) -> Label:
        setter = self._page.typesetter
        place = card.left + _TEXT_INDENT, card.top + _FIRST_LINE + line * _LINE_HEIGHT
        label = setter.label(text, *place, _TEXT_SIZE, colour, bold=line == 0)
        return setter.fit(label, card.width - _TEXT_INDENT - 2, smallest=0.75)
