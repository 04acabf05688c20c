"""Where a recorded loop stands. Its rule is unknown, so there is no update to work through."""

from functools import cached_property

import numpy as np

from gdviz.scene.marks import LEFT, Label, Mark
from gdviz.scene.measures import amount
from gdviz.scene.page import Page
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment

_NAME_SIZE, _VALUE_SIZE, _NAME_LINE, _VALUE_LINE = 12.5, 17, 10, 33
_WIDEST_COLUMN, _GAP = 150, 12
_MOST_LISTED, _MOST_LISTED_IF_SMALL = 4, 2
"""Parameters. Of more, only the length of their vector is shown."""


class ProgressTable:
    """A name over each number."""

    def __init__(self, run: Run, page: Page, right: float) -> None:
        self._run, self._page = run, page
        self.top, self.height = 0.0, float(_VALUE_LINE + _VALUE_SIZE)
        self._width = min(_WIDEST_COLUMN, (right - page.inner.left) / len(self._entries(0)))

    def names(self, moment: Moment) -> list[Mark]:
        return self._names

    @cached_property
    def _names(self) -> list[Mark]:
        return [
            self._label(
                name, column, _NAME_LINE, _NAME_SIZE, self._page.theme.muted, "progress name"
            )
            for column, (name, _) in enumerate(self._entries(0))
        ]

    def numbers(self, moment: Moment) -> list[Mark]:
        page, entries = self._page, self._entries(self._run.row(moment))
        texts = (amount(value, page.words) for _, value in entries)
        return [
            self._label(text, column, _VALUE_LINE, _VALUE_SIZE, page.theme.ink, "progress")
            for column, text in enumerate(texts)
        ]

    def caption(self, row: int) -> list[str]:
        return [f"{name} {amount(e, self._page.words, 6)}" for name, e in self._entries(row)]

    def _entries(self, row: int) -> list[tuple[str, float]]:
        trace, words = self._run.trace, self._page.words
        most = _MOST_LISTED_IF_SMALL if self._page.is_small else _MOST_LISTED
        if trace.problem.directions:
            norms = trace.metrics.get("weight_norm")
            entries = [(words("progress.norm"), np.nan if norms is None else norms[row])]
        elif len(trace.parameters) > most:
            entries = [(words("progress.norm"), np.linalg.norm(trace.values[row]))]
        else:
            entries = [(trace.problem.label(n, words), v) for n, v in enumerate(trace.values[row])]
        if trace.iterations and (rates := trace.rates_at(row)) is not None:
            entries.append((words("readout.rate"), rates[0]))
        return [(name, float(value)) for name, value in entries]

    def _label(self, text: str, column: int, y: float, size: float, ink: str, role: str) -> Label:
        setter, x = self._page.typesetter, self._page.inner.left + column * self._width
        label = setter.label(text, x, self.top + y, size, ink, LEFT, role=role)
        return setter.fit(label, self._width - _GAP, smallest=0.5)
