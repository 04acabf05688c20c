"""The numbers under one run: the update, then at the end the outcome, and beside them the loss."""

from functools import partial

import numpy as np

from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import BELOW_MIDDLE, RIGHT, Label, Mark, Rules
from gdviz.scene.measures import amount, measures
from gdviz.scene.outcome import outcome_labels
from gdviz.scene.page import Page
from gdviz.scene.progress_table import ProgressTable
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.scene.update_table import UpdateTable

_NAME_SIZE, _LOSS_SIZE, _NARROW_LOSS_SIZE = 12.5, 27, 19
_LOSS_ROOM, _NARROW_LOSS_ROOM, _WIDE_PAGE, _LOSS_GAP = 170, 84, 800, 12
_PADDING, _NAME_LINE, _LOSS_LINE, _BELOW_TEXT, _STACKED_LINE = 3, 10, 36, 8, 24
_MEASURE_SIZE, _SMALLEST_MEASURE, _MEASURE_LINE = 14, 10.5, 17


def spells_out_loss(page: Page) -> bool:
    """Whether there is room beside the loss to say what it is."""
    return page.inner.width > _WIDE_PAGE or page.box.height > page.box.width


class Readout:
    def __init__(
        self, run: Run, page: Page, height: float | None = None, *, has_remarks: bool = True
    ) -> None:
        """With no `height`, it takes what it needs."""
        self._run, self._page, inner = run, page, page.inner
        is_wide = inner.width > _WIDE_PAGE
        self._loss_size = _LOSS_SIZE if is_wide else _NARROW_LOSS_SIZE
        self._loss_room: float = _LOSS_ROOM if is_wide else _NARROW_LOSS_ROOM
        # On a tall page the loss has a line of its own, which leaves the table the whole width.
        self._is_stacked = not is_wide and spells_out_loss(page)
        above = _STACKED_LINE if self._is_stacked else 0
        right = inner.right - (0 if self._is_stacked else self._loss_room + _LOSS_GAP)
        kind = ProgressTable if run.trace.is_only_reported else UpdateTable
        self._table, self._room = kind(run, page, right), right - inner.left
        # That nothing was seen to move is a remark too.
        cases = (False, True) if has_remarks else (False,)
        ending = partial(outcome_labels, run.trace, page, self._room, has_remark=has_remarks)
        self._endings = {case: ending(is_unseen=case) for case in cases}
        last_line = max(labels[-1].y for labels in self._endings.values())
        self._to_measures = BELOW_MIDDLE * self._loss_size + _MEASURE_LINE / 2
        self._kept = self._measures_that_fit()
        count = len(self._kept)
        beside = 0.0
        if count and self._is_stacked:
            above += _MEASURE_LINE
        elif count:
            beside = _LOSS_LINE + self._to_measures + (count - 0.5) * _MEASURE_LINE
        self.height = height or above + max(self._table.height, last_line + _BELOW_TEXT, beside)
        self.box = inner._replace(top=inner.bottom - self.height - _PADDING)
        self._table.top = self.box.top + _PADDING + above
        self._loss_line = self.box.top + (_PADDING + _STACKED_LINE / 2 if above else _LOSS_LINE)
        self._outcome: list[Mark] = []
        rule = Rules([(inner.left, self.box.top, inner.right, self.box.top)], page.theme.grid)
        self.static: list[Mark] = [rule, self._loss_name()] if run.trace.reported_loss else [rule]

    def conclude(self, *, is_unseen: bool) -> None:
        """Word the outcome, once it is known whether the panels show any movement."""
        labels = (each.at(each.x, each.y + self._table.top) for each in self._endings[is_unseen])
        self._outcome = [label for label in labels if label.y < self.box.bottom]

    def cached(self, moment: Moment) -> list[Mark]:
        if self._run.is_over(moment):
            return self._outcome
        return self._table.names(moment)

    def dynamic(self, moment: Moment) -> list[Mark]:
        loss, others = self._loss_and_measures(moment.time)
        numbers = [] if self._run.is_over(moment) else self._table.numbers(moment)
        return [*loss, *numbers, *others]

    @keeps_last
    def _loss_and_measures(self, time: float) -> tuple[list[Label], list[Label]]:
        page, run, moment = self._page, self._run, Moment(time)
        text, place = amount(run.loss(moment), page.words), (self.box.right, self._loss_line)
        loss = page.typesetter.label(
            text, *place, self._loss_size, page.theme.error, RIGHT, role="loss"
        )
        losses = [page.typesetter.fit(loss, self._loss_room, smallest=0.5)]
        return losses if run.trace.reported_loss else [], self._measures(moment)

    def _measures_that_fit(self) -> list[int]:
        """By their places. On a small page, one that would be too small to read is left out."""
        run, page = self._run, self._page
        ends = (measures(run, Moment(row), page.words) for row in (0, run.rows_in_view - 1))
        widths = [
            max(page.typesetter.width(e, _SMALLEST_MEASURE) for e in both)
            for both in zip(*ends, strict=True)
        ]
        return [n for n, width in enumerate(widths) if self._is_stacked or width <= self._loss_room]

    def _measures(self, moment: Moment) -> list[Label]:
        """Under the loss."""
        if not self._kept:
            return []
        setter, texts = self._page.typesetter, measures(self._run, moment, self._page.words)
        texts = [texts[n] for n in self._kept]
        top, room = self._loss_line + self._to_measures, self._loss_room
        if self._is_stacked and texts:
            texts, room = [", ".join(texts)], self.box.width
        x, style = self.box.right, (_MEASURE_SIZE, self._page.theme.ink, RIGHT)
        labels = (
            setter.label(text, x, top + n * _MEASURE_LINE, *style, role="measure")
            for n, text in enumerate(texts)
        )
        return [setter.fit(label, room, smallest=0.5) for label in labels]

    def text(self, moment: Moment) -> str:
        trace, row, words = self._run.trace, self._run.row(moment), self._page.words
        if self._run.is_over(moment):
            return "\n".join(mark.text for mark in self._outcome if isinstance(mark, Label))
        lines = self._table.caption(row)
        if not np.isnan(trace.loss[row]):
            lines.append(f"{words.of(trace.problem.loss_name)} {words.typed(trace.loss[row], 6)}")
        return "\n".join([*lines, *measures(self._run, Moment(row), words)])

    def _loss_name(self) -> Label:
        """Spelled out where there is room. A function's formula is in the header."""
        problem, words, setter = self._run.trace.problem, self._page.words, self._page.typesetter
        name, long = words.of(problem.loss_name), words.of(problem.loss_description)
        wordings = [words("readout.loss", name=name, description=long), long, name]
        if problem.data is None or problem.predicts_probability or problem.penalty:
            wordings = wordings[2:]
        room, place = self._loss_room, (self.box.right, self.box.top + _PADDING + _NAME_LINE)
        if self._is_stacked:
            room = self.box.width - self._loss_room - _LOSS_GAP
            place = self.box.left + room, self._loss_line + 2
        text = setter.first_fitting(wordings, _NAME_SIZE, room)
        label = setter.label(text, *place, _NAME_SIZE, self._page.theme.muted, RIGHT)
        return setter.fit(label, room)
