"""The whole update in figures: derivative × rate = step size, value − step size = new value."""

from functools import lru_cache

import numpy as np

from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, LEFT, Label, Mark, Shape, faded
from gdviz.scene.naming import in_a_sentence, with_meaning
from gdviz.scene.page import Page
from gdviz.scene.parts.slice_marks import NAMED_FROM
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.text.typeset import typeset_column

_TEXT_SIZE, _HEADING_SIZE, _LINE_HEIGHT, _TIGHT_LINE_HEIGHT = 14.5, 12.5, 20, 17
_MOST_ROWS = 3
_WIDEST_COLUMN, _NARROWEST_FULL_COLUMN, _SIGN_ROOM, _BETWEEN_SUMS = 104, 88, 14, 14
_NAMES_FRACTION, _LEAST_FOR_NAMES = 0.2, 62


class UpdateTable:
    """A parameter's numbers appear at its turn, each as its mark is drawn."""

    def __init__(self, run: Run, page: Page, right: float) -> None:
        self._run, self._trace, self._page = run, run.trace, page
        by_movement = np.argsort(-run.movement, kind="stable")
        self.shown = sorted(by_movement[: 2 if page.is_small else _MOST_ROWS].tolist())
        is_tight = page.is_small or len(self.shown) > 2
        self._line_height = _TIGHT_LINE_HEIGHT if is_tight else _LINE_HEIGHT
        self.height = self._line_height * (max(2, len(self.shown)) + 1)
        self.top, self._left = 0.0, page.inner.left
        self._is_product = self._trace.settings.is_plain and self._trace.rates is not None
        self._lay_out_columns(right)
        self.headings = lru_cache(maxsize=4)(self._headings)

    def active(self, moment: Moment) -> int | None:
        """The parameter to pick out, because it is its turn."""
        turns = self._run.turns
        return int(turns[self._run.turn(moment)][0]) if moment.staged and len(turns) > 1 else None

    def numbers(self, moment: Moment) -> list[Mark]:
        run, theme, words, row = (
            self._run,
            self._page.theme,
            self._page.words,
            self._run.row(moment),
        )
        texts, rates = self._columns(row), self._trace.rates_at(row)
        values, steps = list[Mark](), list[Mark]()
        for line, n in enumerate(self.shown, 1):
            values.append(self._cell(texts["value"][line - 1], "value", line, theme.model))
            if (update := run.update(moment, n)) is None:
                values.append(self._why_not(n, line, moment))
                continue
            cells = []
            if update.tangent >= NAMED_FROM:
                cells.append(("derivative", "", texts["derivative"][line - 1], theme.derivative))
            if update.arrow >= NAMED_FROM:
                step, is_frozen = texts["step"][line - 1], self._trace.is_frozen(row, n)
                times, equals = ("×", "=") if self._is_product and not is_frozen else ("", "")
                if rates is not None:
                    rate = words("readout.frozen") if is_frozen else words.number(rates[n])
                    cells.append(("rate", times, rate, theme.ink))
                cells += [
                    ("step", equals, step, theme.step),
                    ("less", "−", f"({step})" if step[0] == "−" else step, theme.step),
                    (
                        "new",
                        "=" if "less" in self._ends else "→",
                        texts["new"][line - 1],
                        theme.model,
                    ),
                ]
            for key, sign, text, colour in (cell for cell in cells if cell[0] in self._ends):
                steps.append(self._cell(text, key, line, colour))
                if sign:
                    x = self._ends[key] - self._width
                    steps.append(self._label(sign, x, line, theme.muted))
        return values + faded(steps, moment.opacity)

    def _columns(self, row: int) -> dict[str, list[str]]:
        trace, shown = self._trace, self.shown
        values = typeset_column(trace.values[row : row + 2, shown].ravel().tolist())
        return {
            "derivative": typeset_column(trace.derivatives[row, shown].tolist()),
            "step": typeset_column(trace.steps[row, shown].tolist()),
            "value": values[: len(shown)],
            "new": values[len(shown) :],
        }

    def _lay_out_columns(self, right: float) -> None:
        """Where there is little room, the step size is not written a second time."""
        setter, words, room = self._page.typesetter, self._page.words, right - self._left
        keys = ["derivative", "rate", "step", "value", "less", "new"]
        if self._trace.rates is None:
            keys.remove("rate")
        names = (with_meaning(self._trace, n, words)[-1] for n in self.shown)
        wanted = max(setter.width(name, _TEXT_SIZE) for name in names)
        self._names_room = max(_LEAST_FOR_NAMES, min(wanted, _NAMES_FRACTION * room))
        room -= self._names_room + _BETWEEN_SUMS
        if room < _NARROWEST_FULL_COLUMN * len(keys):
            keys.remove("less")
        self._width = min(_WIDEST_COLUMN, room / len(keys))
        self._ends, x = {}, self._left + self._names_room
        for key in keys:
            x += self._width + (_BETWEEN_SUMS if key == "value" else 0)
            self._ends[key] = x

    def _label(self, text: str, x: float, line: int, colour: str, align: float = CENTRE) -> Label:
        y = self.top + self._line_height * (line + 0.5)
        size = _TEXT_SIZE if line else _HEADING_SIZE
        return self._page.typesetter.label(text, x, y, size, colour, align)

    def _cell(self, text: str, key: str, line: int, colour: str) -> Label:
        label = self._label(text, self._ends[key] - self._width / 2, line, colour)
        label.role = f"{key} column" if line else "column heading"
        room = self._width - (_SIGN_ROOM if line else 3)
        return self._page.typesetter.fit(label, room, smallest=0.5)

    def _why_not(self, parameter: int, line: int, moment: Moment) -> Label:
        words, run = self._page.words, self._run
        text = words("readout.fixed")
        if self._trace.free[parameter]:
            other = in_a_sentence(self._trace, int(run.turns[run.turn(moment)][0]), words)
            text = words("readout.waits", other=other)
        left, right = self._ends["derivative"] - self._width, self._ends["step"]
        label = self._label(text, (left + right) / 2, line, self._page.theme.muted)
        return self._page.typesetter.fit(label, right - left)

    def _headings(self, active: int | None) -> list[Mark]:
        """With the parameters' names."""
        trace, theme, words, setter = (
            self._trace,
            self._page.theme,
            self._page.words,
            self._page.typesetter,
        )
        is_full = "less" in self._ends
        keys = {"less": "step"} | ({} if is_full else {"rate": "rate.short", "new": "less-step"})
        marks: list[Mark] = [
            self._cell(words(f"readout.{keys.get(key, key)}"), key, 0, theme.muted)
            for key in self._ends
        ]
        names = [with_meaning(trace, n, words)[-1] for n in self.shown]
        corner = ""
        if trace.settings.is_scaled and (
            max(setter.width(name, 0.85 * _TEXT_SIZE) for name in names) > self._names_room
            or trace.problem.scaled_as(0) == "other"
        ):
            names, corner = (
                [trace.problem.label(n, words) for n in self.shown],
                words("readout.scaled"),
            )
        if len(self.shown) < len(trace.parameters):
            some = words("readout.some", shown=len(self.shown), total=len(trace.parameters))
            corner = ", ".join(filter(None, [some, corner]))
        for line, (n, name) in enumerate(zip([None, *self.shown], [corner, *names], strict=True)):
            label = self._label(name, self._left, line, theme.ink if line else theme.muted, LEFT)
            if line and n == active:
                half = self._line_height / 2
                band = Box(self._left - 5, label.y - half, self._ends["new"], label.y + half)
                marks.append(Shape(band.corners, theme.grid, role="turn"))
            marks.append(setter.fit(label, self._names_room, 0.75))
        return marks
