"""The numbers for several runs: one card a run, in its own colour."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from gdviz.scene.geometry import Box
from gdviz.scene.marks import Label, Mark, Rules, Shape
from gdviz.scene.measures import amount, measures
from gdviz.scene.naming import rate_of
from gdviz.scene.page import Page
from gdviz.scene.run import Run, counts_epochs
from gdviz.scene.timeline import Moment
from gdviz.trace import describe
from gdviz.trace.measures import fitness

_NAME_SIZE, _TEXT_SIZE, _LINE_HEIGHT = 15, 13.5, 18
_LEAST_CARD_WIDTH, _CARD_GAP, _ABOVE_CARDS, _WORD_GAP = 140, 6, 7, 8
_SWATCH_WIDTH, _TEXT_INDENT, _SMALLEST = 4, 11, 0.88


class Cards:
    """Each has a name and a rate, any other measures, and a loss and a fate.

    A pair shares a line if all such fit.
    """

    def __init__(self, runs: Sequence[Run], page: Page, width: float) -> None:
        self._runs, self._page, self._room = runs, page, width - _TEXT_INDENT
        self._rates = lru_cache(len(runs))(lambda run, row: rate_of(run, page.words, row))
        self._digits = 6 if any(run.pace != 1 or run.is_calming for run in runs) else 4
        """Jitter is all in the later ones."""
        self._fitness = dict(zip(runs, fitness([run.trace for run in runs]), strict=True))
        self._has_fixed_names = not any(
            run.trace.has_schedule or self._fitness[run] for run in runs
        )
        moments = [(run, Moment(row)) for run in runs for row in (0, run.trace.iterations)]
        self._lines = [
            max(self._lines_for(pair(*each)) for each in moments)
            for pair in (self._name, self._measures, self._state)
        ]
        self._is_compact = page.is_small and self._lines[2] > 1
        """If so, a run's fate takes the place of its loss."""
        if self._is_compact:
            self._lines[2] = 1
        self.height = sum(self._lines) * _LINE_HEIGHT
        self.boxes: list[Box] = []
        self._placements = lru_cache(maxsize=3 * len(runs))(self._place)

    @property
    def static(self) -> list[Mark]:
        marks: list[Mark] = []
        for run, box in zip(self._runs, self.boxes, strict=True):
            swatch = Box(box.left, box.top + 2, box.left + _SWATCH_WIDTH, box.top + self.height - 1)
            marks.append(Shape(swatch.corners, run.colour, role="swatch"))
            if self._has_fixed_names:
                marks += self._placed(self._name(run, Moment(0)), box, 0)
        return marks

    def cached(self, moment: Moment) -> list[Mark]:
        return []

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run, box in zip(self._runs, self.boxes, strict=True):
            now = run.own(moment)
            if not self._has_fixed_names:
                marks += self._placed(
                    self._name(run, now, is_judged=self._is_all_over(moment)), box, 0
                )
            marks += self._placed(self._state(run, now)[-1 if self._is_compact else 0 :], box, 2)
            marks += self._placed(self._measures(run, now), box, 1)
        return marks

    def text(self, moment: Moment) -> str:
        def line(run: Run, now: Moment) -> str:
            labels = self._name(run, now, is_judged=self._is_all_over(moment))
            labels += self._state(run, now) + self._measures(run, now)
            return ", ".join(label.text for label in labels)

        return "\n".join(line(run, run.own(moment)) for run in self._runs)

    def _is_all_over(self, moment: Moment) -> bool:
        return all(moment.time >= run.end for run in self._runs)

    def _name(self, run: Run, moment: Moment, *, is_judged: bool = True) -> list[Label]:
        """At the end, a verdict takes the place of the rate."""
        words, label = self._page.words, self._page.typesetter.label
        texts = run.label, self._rates(run, run.row(moment) if run.trace.has_schedule else 0)
        name, *rest = [text for text in texts if text] or [" "]
        labels = [label(name, 0, 0, _NAME_SIZE, run.colour, bold=True, role="run")]
        if is_judged and moment.time and (key := self._fitness[run]):
            text = words(f"fitness.{key}")
            return [
                *labels,
                label(text, 0, 0, _NAME_SIZE, self._page.theme.ink, bold=True, role="verdict"),
            ]
        return labels + [label(text, 0, 0, _TEXT_SIZE, run.colour, role="rate") for text in rest]

    def _state(self, run: Run, moment: Moment) -> list[Label]:
        trace, words, theme = run.trace, self._page.words, self._page.theme
        label, now = self._page.typesetter.label, run.loss(moment)
        loss = words(
            "legend.loss", name=trace.problem.loss_name, value=amount(now, words, self._digits)
        )
        labels = [label(loss, 0, 0, _TEXT_SIZE, theme.ink, role="loss")]
        if not trace.reported_loss:
            labels = []
        if trace.learning_curves and not trace.problem.predicts_probability:
            labels = []  # Its measures have the training loss, in a form that can be compared.
        if not run.is_over(moment) and any(each.pace != 1 for each in self._runs):
            steps = words.plural("count.step", run.row(moment))
            labels.append(label(steps, 0, 0, _TEXT_SIZE, theme.muted, role="steps"))
        if run.is_over(moment):
            key = "legend.counted" if describe.is_no_failure(trace) else f"legend.{trace.status}"
            count = words.whole(trace.iterations * trace.stride)
            if counts_epochs(self._runs):
                count = words.plural("count.step", trace.iterations)
            labels.append(
                label(words(key, iterations=count), 0, 0, _TEXT_SIZE, theme.muted, role="fate")
            )
        return labels

    def _measures(self, run: Run, moment: Moment) -> list[Label]:
        label, style = self._page.typesetter.label, (_TEXT_SIZE, self._page.theme.ink)
        texts = measures(run, moment, self._page.words, in_full=True)
        return [label(text, 0, 0, *style, role="measure") for text in texts]

    def _lines_for(self, labels: list[Label]) -> int:
        return 1 if labels and self._shrinkage(labels) >= _SMALLEST else len(labels)

    def _shrinkage(self, labels: Sequence[Label]) -> float:
        """What it takes to fit them on one line."""
        room = self._room - _WORD_GAP * (len(labels) - 1)
        return min(1, 0.999 * room / max(1, sum(label.width for label in labels)))

    def _placed(self, labels: list[Label], box: Box, pair: int) -> list[Label]:
        return self._placements(tuple(labels), box, pair)

    def _place(self, labels: Sequence[Label], box: Box, pair: int) -> list[Label]:
        if not labels:
            return []
        line, lines = sum(self._lines[:pair]), self._lines[pair]
        x, factor = box.left + _TEXT_INDENT, self._shrinkage(labels)
        placed = []
        for n, label in enumerate(labels):
            placed.append(label.at(x, box.top + _LINE_HEIGHT * (line + 0.5 + min(n, lines - 1))))
            if lines == 1 and len(labels) > 1:
                placed[-1] = replace(placed[-1], size=factor * label.size)
                x += placed[-1].width + _WORD_GAP
        return [self._page.typesetter.fit(label, self._room, 0.75) for label in placed]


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
