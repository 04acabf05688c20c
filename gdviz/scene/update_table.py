"""The whole update in figures: derivative × rate = step size, value − step size = new value."""

import math
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from gdviz.scene.geometry import Box
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import CENTRE, LEFT, Label, Mark, Shape
from gdviz.scene.naming import in_a_sentence
from gdviz.scene.page import Page
from gdviz.scene.run import Run
from gdviz.scene.sizes import NAMED_FROM
from gdviz.scene.timeline import Moment
from gdviz.trace.describe import with_meaning

_TEXT_SIZE, _HEADING_SIZE, _LINE_HEIGHT, _TIGHT_LINE_HEIGHT = 14.5, 12.5, 20, 17
_ALL_ROWS, _SOME_ROWS, _MOST_IN_CAPTION, _CELLS_KEPT = 4, 3, 8, 64
_WIDTHS = {"derivative": 110, "rate": 90, "step": 110, "value": 100, "less": 110, "new": 100}
_NARROW_WIDTHS = _WIDTHS | {"rate": 70, "value": 78, "less": 72, "new": 88}
_NARROW_BELOW = 0.84
"""With less of those widths, the step size is not written a second time."""
_SIGN_ROOM, _NAMES_FRACTION, _LEAST_FOR_NAMES = 13, 0.2, 60


def tabled_parameters(run: Run, *, is_small: bool) -> list[int]:
    """All, or those that move most."""
    most = _ALL_ROWS if len(run.trace.parameters) <= _ALL_ROWS else _SOME_ROWS
    return sorted(np.argsort(-run.movement, kind="stable")[: 2 if is_small else most].tolist())


class Column(NamedTuple):
    left: float
    width: float


class UpdateTable:
    """A parameter's numbers appear at its turn, each as its mark is drawn.

    The arrow's colour is kept for "− step size", because that, with its sign, is the move.
    """

    def __init__(self, run: Run, page: Page, right: float) -> None:
        self._run, self._trace, self._left = run, run.trace, page.inner.left
        self._theme, self._words, self._setter = page.theme, page.words, page.typesetter
        self.shown = tabled_parameters(run, is_small=page.is_small)
        is_tight = page.is_small or len(self.shown) > 2
        self._line_height = _TIGHT_LINE_HEIGHT if is_tight else _LINE_HEIGHT
        self.top, self.height = 0.0, self._line_height * (max(2, len(self.shown)) + 1)
        self._lay_out_columns(right - self._left)
        self._cached_headings = lru_cache(maxsize=4)(self._headings)
        self._cell = lru_cache(maxsize=_CELLS_KEPT)(self._sign_and_number)

    def names(self, moment: Moment) -> list[Mark]:
        return self._cached_headings(self._active(moment))

    def caption(self, row: int) -> list[str]:
        trace, typed = self._trace, self._words.typed
        key = "readout.caption.scaled" if trace.settings.is_scaled else "readout.caption"
        return [
            self._words(
                key,
                parameter=name,
                value=typed(trace.values.item(row, n), 6),
                derivative=typed(trace.derivatives.item(row, n), 6),
                step=typed(trace.steps.item(row, n), 6),
            )
            for n, name in self._captioned.items()
        ]

    @cached_property
    def _captioned(self) -> dict[int, str]:
        count = len(self._trace.parameters)
        chosen = range(count) if count <= _MOST_IN_CAPTION else self.shown
        return {n: with_meaning(self._trace, n, self._words)[0] for n in chosen}

    def _active(self, moment: Moment) -> int | None:
        """The parameter to pick out, because it is its turn."""
        turns = self._run.turns
        return int(turns[self._run.turn(moment)][0]) if moment.staged and len(turns) > 1 else None

    def numbers(self, moment: Moment) -> list[Mark]:
        tangent, arrow = (float(each >= NAMED_FROM) for each in (moment.tangent, moment.arrow))
        return self._numbers(Moment(self._run.start_of_turn(moment), tangent, arrow))

    @keeps_last
    def _numbers(self, moment: Moment) -> list[Mark]:
        trace, theme, row = self._trace, self._theme, self._run.row(moment)
        column, shown = self._words.column, self.shown
        derivatives = column([trace.derivatives.item(row, n) for n in shown])
        steps = column([trace.steps.item(row, n) for n in shown])
        values = column([trace.values.item(each, n) for n in shown for each in (row, row + 1)])
        marks: list[Mark] = []
        for place, n in enumerate(self.shown):
            line, (old, new) = place + 1, values[2 * place : 2 * place + 2]
            marks += self._cell("value", line, old, theme.model)
            if (update := self._run.update(moment, n)) is None:
                marks.append(self._why_not(n, line, moment))
            if update and update.tangent:
                marks += self._cell("derivative", line, derivatives[place], theme.derivative)
            if update and update.arrow:
                marks += self._step(row, n, line, steps[place])
                marks += self._cell("new", line, new, theme.model, "=")
        return marks

    def _step(self, row: int, parameter: int, line: int, step: str) -> list[Label]:
        """Only plain descent's is a product."""
        trace, theme, words = self._trace, self._theme, self._words
        rates, is_frozen = trace.rates_at(row), trace.is_frozen(row, parameter)
        is_frozen &= not trace.is_recorded
        is_product = trace.settings.is_plain and not (trace.is_recorded or is_frozen)
        is_cut_short = trace.problem.has_l1 and trace.meets_zero(row)[parameter]
        is_product &= not is_cut_short
        sign = "=" if is_product else "→"
        labels = list(self._cell("step", line, step, theme.ink, sign))
        if rates is not None and not math.isnan(value := rates.item(parameter)):
            rate = words("readout.frozen") if is_frozen else words.number(value)
            if is_cut_short:
                rate = words(
                    "readout.passes-zero" if trace.values[row + 1, parameter] else "readout.stops"
                )
            labels += self._cell("rate", line, rate, theme.ink, "×" if is_product else "")
        less = f"− ({step})" if step[0] == "−" else f"− {step}"
        if self._is_narrow:
            return [*labels, self._centred(words("readout.less.short"), "less", line, theme.step)]
        return labels + self._cell("less", line, less, theme.step)

    def _lay_out_columns(self, room: float) -> None:
        names = (with_meaning(self._trace, n, self._words)[-1] for n in self.shown)
        wanted = max(self._setter.width(name, _TEXT_SIZE) for name in names)
        if len(self.shown) < len(self._trace.parameters):
            some = self._words(
                "readout.some", shown=len(self.shown), total=len(self._trace.parameters)
            )
            wanted = max(wanted, self._setter.width(some, _HEADING_SIZE))
        self._names_room = max(_LEAST_FOR_NAMES, min(wanted, _NAMES_FRACTION * room))
        room -= self._names_room
        self._is_narrow = room < _NARROW_BELOW * sum(_WIDTHS.values())
        widths = dict(_NARROW_WIDTHS if self._is_narrow else _WIDTHS)
        if self._trace.rates is None:
            del widths["rate"]
        factor, x = min(1, room / sum(widths.values())), self._left + self._names_room
        self._columns = {}
        for key, width in widths.items():
            self._columns[key] = Column(x, factor * width)
            x += factor * width
        self._right = x

    def _label(
        self, text: str, x: float, line: int, colour: str, align: float = CENTRE, role: str = ""
    ) -> Label:
        y, size = self.top + self._line_height * (line + 0.5), _TEXT_SIZE if line else _HEADING_SIZE
        return self._setter.label(text, x, y, size, colour, align, role=role)

    def _centred(self, text: str, key: str, line: int, colour: str, role: str = "") -> Label:
        left, width = self._columns[key]
        label = self._label(text, left + width / 2, line, colour, role=role)
        return self._setter.fit(label, width - (_SIGN_ROOM if line else 3), smallest=0.5)

    def _sign_and_number(
        self, key: str, line: int, text: str, colour: str, sign: str = ""
    ) -> list[Label]:
        label = self._centred(
            text, key, line, colour, f"{key} column" if line else "column heading"
        )
        if not sign:
            return [label]
        return [self._label(sign, self._columns[key].left, line, self._theme.muted), label]

    def _why_not(self, parameter: int, line: int, moment: Moment) -> Label:
        words, run = self._words, self._run
        text = words("readout.fixed")
        if self._trace.free[parameter]:
            other = in_a_sentence(self._trace, int(run.turns[run.turn(moment)][0]), words)
            text = words("readout.waits", other=other)
        left, right = self._columns["derivative"].left, self._columns["value"].left
        label = self._label(text, (left + right) / 2, line, self._theme.muted)
        return self._setter.fit(label, right - left)

    def _headings(self, active: int | None) -> list[Mark]:
        """With the parameters' names."""
        theme, words, settings = self._theme, self._words, self._trace.settings
        texts = {key: words(f"readout.{key}") for key in self._columns}
        if not settings.is_plain:
            optimizer = words.name("optimizer", settings.optimizer)
            texts["step"] = words("readout.optimizers-step", optimizer=optimizer)
        if self._is_narrow:
            texts |= {"rate": words("readout.rate.short"), "less": ""}
        marks: list[Mark] = [
            label for key in self._columns for label in self._cell(key, 0, texts[key], theme.muted)
        ]
        for line, name in enumerate(self._row_names()):
            label = self._label(name, self._left, line, theme.ink if line else theme.muted, LEFT)
            if line and self.shown[line - 1] == active:
                half = self._line_height / 2
                band = Box(self._left - 5, label.y - half, self._right, label.y + half)
                marks.append(Shape(band.corners, theme.grid, role="turn"))
            marks.append(self._setter.fit(label, self._names_room, 0.7))
        return marks

    def _row_names(self) -> list[str]:
        """First what stands above them: how many are shown, and any scaling that they omit."""
        trace, words, above = self._trace, self._words, []
        names = [with_meaning(trace, n, words)[-1] for n in self.shown]
        if len(self.shown) < len(trace.parameters):
            above.append(words("readout.some", shown=len(self.shown), total=len(trace.parameters)))
        widest = max(self._setter.width(name, 0.85 * _TEXT_SIZE) for name in names)
        is_said = widest <= self._names_room and trace.problem.scaled_as(0) != "other"
        if trace.settings.is_scaled and not is_said:
            names = [trace.problem.label(n, words) for n in self.shown]
            above.append(words("readout.scaled"))
        counts = {"shown": len(self.shown), "total": len(trace.parameters)}
        wordings = (
            [", ".join(above), words("readout.some-scaled", **counts)] if len(above) > 1 else above
        )
        return [
            self._setter.first_fitting(wordings or [""], _HEADING_SIZE, self._names_room),
            *names,
        ]
