"""The numbers under a race: one card a run, in its own colour."""

import math
from collections.abc import Sequence

from gdviz.scene.geometry import Box
from gdviz.scene.labels import Label, signed
from gdviz.scene.marks import Mark, Rules, Shape
from gdviz.scene.page import Page
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.text import format_for_column

_LINE = 17
_STATES = {
    "converged": "converged",
    "not-converged": "unfinished",
    "diverged": "diverged",
    "frozen": "frozen",
}


class Legend:
    def __init__(self, runs: Sequence[Run], page: Page) -> None:
        self._runs, self._theme, inner = runs, page.theme, page.inner
        rows = math.ceil(len(runs) / max(1, inner.width // 140))
        self._lines = 2 if page.is_small and rows > 1 else 3
        self.box = inner._replace(top=inner.bottom - rows * (self._lines * _LINE + 6) - 4)
        area = self.box._replace(top=self.box.top + 9)
        self._cards = area.grid(rows * math.ceil(len(runs) / rows), math.ceil(len(runs) / rows), 6)
        self.static: list[Mark] = [
            Rules([(inner.left, self.box.top, inner.right, self.box.top)], page.theme.grid)
        ]
        for run, card in zip(runs, self._cards, strict=False):
            self.static.append(
                Shape(
                    Box(card.left, card.top, card.left + 4, card.bottom).corners,
                    run.colour,
                    role="swatch",
                )
            )
            self.static.append(self._label(run.label, card, 0, run.colour))

    def cached(self, moment: Moment) -> list[Mark]:
        return []

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run, card in zip(self._runs, self._cards, strict=False):
            loss, state = self._words(run, moment)
            lines = [(loss, self._theme.ink), (state, self._theme.muted)]
            for line, (text, colour) in enumerate(
                lines if self._lines == 3 else lines[bool(state) :][:1], 1
            ):
                marks.append(self._label(signed(text), card, line, colour))
        return marks

    def text(self, moment: Moment) -> str:
        return "\n".join(
            f"{run.label}: " + ", ".join(filter(None, self._words(run, moment)))
            for run in self._runs
        )

    def _words(self, run: Run, moment: Moment) -> tuple[str, str]:
        trace = run.trace
        state = f"{_STATES[trace.status]} after {trace.iterations * trace.stride:,}"
        loss = f"{trace.problem.loss_name} {format_for_column(trace.loss[run.row(moment)])}"
        return loss, state * run.is_over(moment)

    def _label(self, text: str, card: Box, line: int, colour: str) -> Label:
        label = Label(text, card.left + 11, card.top + 7 + line * _LINE, 13, colour, bold=not line)
        return label.within(card.width - 13, 0.75)
