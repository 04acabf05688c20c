"""The numbers under one run: always one recorded row, and on the last frame the outcome."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gdviz.scene.geometry import Box
from gdviz.scene.marks import LEFT, RIGHT, Label, Mark, Rules, Shape
from gdviz.scene.outcome import WIDE_PAGE, outcome_labels
from gdviz.scene.page import Page
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.text import format_for_column, format_number, with_minus_signs
from gdviz.trace import describe

_TEXT_SIZE, _HEADING_SIZE, _LOSS_SIZE, _NARROW_LOSS_SIZE = 13.5, 12.5, 24, 16
_LINE_HEIGHT, _TIGHT_LINE_HEIGHT, _PADDING = 20, 17, 6
_WIDEST_LOSS, _LOSS_MARGIN, _LOSS_GAP = "00000.0000", 14, 8
_WIDEST_COLUMN, _COLUMN_GAP = 140, 5
_LEAST_FOR_NAMES, _USUAL_FOR_NAMES = 70, 110
_LEAST_WIDTH_FOR_RATES = 600
_MOST_IN_CAPTION = 8


class Readout:
    """A table of each parameter's value, derivative, rate and step, and beside it the loss."""

    def __init__(self, runs: Sequence[Run], page: Page) -> None:
        (self._run,) = runs
        self._trace, self._theme, self._words = self._run.trace, page.theme, page.words
        self._setter, inner = page.typesetter, page.inner
        self._shown = self._busiest_parameters(page)
        is_tight = page.is_small or len(self._shown) > 3
        self._line_height = _TIGHT_LINE_HEIGHT if is_tight else _LINE_HEIGHT
        self._loss_size = _LOSS_SIZE if inner.width > WIDE_PAGE else _NARROW_LOSS_SIZE
        table_right = inner.right - self._setter.width(_WIDEST_LOSS, self._loss_size) - _LOSS_MARGIN
        self._loss_room = inner.right - table_right - _LOSS_GAP
        outcome = outcome_labels(self._trace, page, table_right - inner.left)
        table_height = self._line_height * (max(2, len(self._shown)) + 1)
        height = max(table_height, outcome[-1].y + _LOSS_GAP) + _PADDING
        self.box = inner._replace(top=inner.bottom - height)
        for label in outcome:
            label.y += self.box.top + _PADDING
        self._outcome: list[Mark] = [*outcome]
        self._column_width, self._column_ends = self._columns(table_right)
        loss_name = self._words.of(self._trace.problem.loss_name)
        self.static: list[Mark] = [
            Rules([(inner.left, self.box.top, inner.right, self.box.top)], page.theme.grid),
            self._setter.fit(
                self._label(loss_name, inner.right, 0, page.theme.muted), self._loss_room
            ),
        ]
        self._headings = lru_cache(maxsize=4)(self._headings_with)
        self._numbers = lru_cache(maxsize=2)(self._numbers_of)

    def cached(self, moment: Moment) -> list[Mark]:
        run = self._run
        if run.is_over(moment):
            return self._outcome
        takes_turns = moment.staged and len(run.turns) > 1
        active = int(run.turns[run.turn(moment)][0]) if takes_turns else None
        rates = self._trace.rates_at(run.row(moment))
        return self._headings(active, None if rates is None else tuple(rates))

    def dynamic(self, moment: Moment) -> list[Mark]:
        return self._numbers(self._run.row(moment))

    def text(self, moment: Moment) -> str:
        trace, row, words = self._trace, self._run.row(moment), self._words
        if self._run.is_over(moment):
            return describe.summary(trace, words)
        count = len(trace.parameters)
        lines = [
            words(
                "readout.caption",
                parameter=trace.parameters[n],
                value=format_number(trace.values[row, n], 6),
                derivative=format_number(trace.derivatives[row, n], 6),
                step=format_number(trace.steps[row, n], 6),
            )
            for n in (range(count) if count <= _MOST_IN_CAPTION else self._shown)
        ]
        loss = f"{words.of(trace.problem.loss_name)} {format_number(trace.loss[row], 6)}"
        return "\n".join([*lines, loss])

    def _busiest_parameters(self, page: Page) -> list[int]:
        """All, if they are few."""
        most = 5 if len(self._trace.parameters) <= 5 else 3
        by_movement = np.argsort(-self._run.movement, kind="stable")
        return sorted(by_movement[: 2 if page.is_small else most].tolist())

    def _columns(self, right: float) -> tuple[float, dict[str, float]]:
        """Their width, and where each ends."""
        keys = ["value", "derivative", "rate", "step"]
        if self._trace.rates is None or self.box.width <= _LEAST_WIDTH_FOR_RATES:
            keys.remove("rate")
        width = min(_WIDEST_COLUMN, (right - self.box.left - _LEAST_FOR_NAMES) / len(keys))
        names = (self._setter.width(self._trace.parameters[n], _TEXT_SIZE) for n in self._shown)
        first = self.box.left + max(*names, _USUAL_FOR_NAMES) + width
        first = min(first, right - width * (len(keys) - 1))
        return width, {key: first + n * width for n, key in enumerate(keys)}

    def _label(self, text: str, x: float, line: int, colour: str, align: float = RIGHT) -> Label:
        y = self.box.top + _PADDING + self._line_height * (line + 0.5)
        return self._setter.label(text, x, y, _TEXT_SIZE if line else _HEADING_SIZE, colour, align)

    def _name(self, text: str, line: int, colour: str) -> Label:
        room = self._column_ends["value"] - self._column_width - self.box.left
        return self._setter.fit(self._label(text, self.box.left, line, colour, LEFT), room)

    def _heading(self, key: str) -> str:
        settings = self._trace.settings
        if key == "value" and settings.is_scaled:
            return self._words("readout.scaled-value")
        is_product = settings.is_plain and "rate" in self._column_ends
        sign = {"rate": "× ", "step": "= "}.get(key, "") if is_product else ""
        return sign + self._words(f"readout.{key}")

    def _headings_with(self, active: int | None, rates: tuple[float, ...] | None) -> list[Mark]:
        """The headings, names and rates, with the parameter whose turn it is picked out."""
        trace, theme, ends = self._trace, self._theme, self._column_ends
        marks: list[Mark] = [
            self._label(self._heading(key), x, 0, theme.muted) for key, x in ends.items()
        ]
        if len(self._shown) < len(trace.parameters):
            some = self._words("readout.some", shown=len(self._shown), total=len(trace.parameters))
            marks.append(self._name(some, 0, theme.muted))
        for line, n in enumerate(self._shown, 1):
            name = self._name(trace.parameters[n], line, theme.ink)
            if n == active:
                top, bottom = name.y - self._line_height / 2, name.y + self._line_height / 2
                band = Box(self.box.left - _COLUMN_GAP, top, ends["step"] + _PADDING, bottom)
                marks.append(Shape(band.corners, theme.grid, role="turn"))
            marks.append(name)
            if rates is not None and "rate" in ends:
                rate = with_minus_signs(format_number(rates[n]))
                text = rate if trace.free[n] else self._words("readout.fixed")
                marks.append(self._label(text, ends["rate"], line, theme.ink))
        return marks

    def _numbers_of(self, row: int) -> list[Mark]:
        trace, theme, setter = self._trace, self._theme, self._setter
        place = self.box.right, self.box.top + _PADDING + self._line_height * 2 - 2
        text = with_minus_signs(format_for_column(trace.loss[row]))
        loss = setter.label(text, *place, self._loss_size, theme.error, RIGHT, role="loss")
        marks: list[Mark] = [setter.fit(loss, self._loss_room, smallest=0.6)]
        if row == trace.iterations:
            return marks
        for key, table, colour in (
            ("value", trace.values, theme.model),
            ("derivative", trace.derivatives, theme.derivative),
            ("step", trace.steps, theme.step),
        ):
            for line, n in enumerate(self._shown, 1):
                text = with_minus_signs(format_for_column(table[row, n]))
                label = self._label(text, self._column_ends[key], line, colour)
                label.role = f"{key} column"
                marks.append(setter.fit(label, self._column_width - _COLUMN_GAP, smallest=0.6))
        return marks
