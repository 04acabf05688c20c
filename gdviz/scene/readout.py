"""The numbers under the panels: always one recorded row, and on the last frame the outcome."""

from functools import lru_cache

import numpy as np

from gdviz.scene.geometry import Box
from gdviz.scene.labels import RIGHT, Label, signed, width_of
from gdviz.scene.marks import Mark, Rules, Shape
from gdviz.scene.page import Page
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.text import format_for_column, format_number
from gdviz.trace import describe

_SIZE = 13.5
_WIDEST = "−000000.0000"


class Readout:
    """For one run: each parameter's value, derivative, rate and step, and the loss."""

    def __init__(self, run: Run, page: Page) -> None:
        self._run, self._theme, trace = run, page.theme, run.trace
        inner = page.inner
        most = 2 if page.is_small else 5 if len(trace.parameters) <= 5 else 3
        self._shown = sorted(np.argsort(-run.movement, kind="stable")[:most].tolist())
        self._line = 17 if page.is_small or len(self._shown) > 3 else 20
        self._loss_size = 24 if inner.width > 700 else 16
        self._right = inner.right - width_of(_WIDEST[2:], self._loss_size) - 14
        outcome = self._outcome(inner.left, 2 if page.is_small else 3 if inner.width > 700 else 6)
        height = max(self._line * (max(2, len(self._shown)) + 1), outcome[-1].y + 8) + 6
        self.box = Box(inner.left, inner.bottom - height, inner.right, inner.bottom)
        for label in outcome:
            label.y += self.box.top + 6
        self._ending: list[Mark] = [*outcome]
        self._columns = self._column_ends()
        self.static: list[Mark] = [
            Rules([(inner.left, self.box.top, inner.right, self.box.top)], page.theme.grid),
            self._label(trace.problem.loss_name, inner.right, 0, page.theme.muted).within(
                inner.right - self._right - 8
            ),
        ]
        self._frames = lru_cache(maxsize=4)(self._frame)
        self._numbers = lru_cache(maxsize=2)(self._numbers_of)

    def cached(self, moment: Moment) -> list[Mark]:
        if self._run.is_over(moment):
            return self._ending
        takes_turns = moment.staged and len(self._run.turns) > 1
        return self._frames(
            int(self._run.turns[self._run.turn(moment)][0]) if takes_turns else None
        )

    def dynamic(self, moment: Moment) -> list[Mark]:
        return self._numbers(self._run.row(moment))

    def text(self, moment: Moment) -> str:
        trace, row = self._run.trace, self._run.row(moment)
        if self._run.is_over(moment):
            return trace.summary()
        lines = [
            f"{trace.parameters[n]} {format_number(trace.values[row, n], 6)}, "
            f"derivative {format_number(trace.derivatives[row, n], 6)}, step "
            f"{format_number(trace.steps[row, n], 6)}"
            for n in (range(len(trace.parameters)) if len(trace.parameters) <= 8 else self._shown)
        ]
        return "\n".join([*lines, f"{trace.problem.loss_name} {format_number(trace.loss[row], 6)}"])

    def _label(self, text: str, x: float, line: int, colour: str, align: float = RIGHT) -> Label:
        y = self.box.top + 6 + self._line * (line + 0.5)
        return Label(text, x, y, _SIZE if line else 12.5, colour, align)

    def _column_ends(self) -> dict[str, float]:
        has_rate = self._run.trace.rates is not None and self.box.width > 600
        names = ["value", "derivative", *["rate"] * has_rate, "step"]
        width = min(140, (self._right - self.box.left - 70) / len(names))
        longest = max(width_of(self._run.trace.parameters[n], _SIZE) for n in self._shown)
        first = min(
            self.box.left + max(longest, 110) + width, self._right - width * (len(names) - 1)
        )
        self._column_width = width
        return {name: first + n * width for n, name in enumerate(names)}

    def _frame(self, active: int | None) -> list[Mark]:
        """The names and headings, with the parameter whose turn it is picked out."""
        trace, theme, ends = self._run.trace, self._theme, self._columns
        is_product = trace.settings.optimizer == "gd" and "rate" in ends
        headings = {
            "value": "scaled value" if trace.settings.scale == "standard" else "value",
            "derivative": "derivative",
            "rate": "× rate" if is_product else "rate",
            "step": "= step size" if is_product else "step size",
        }
        marks: list[Mark] = [
            self._label(headings[name], x, 0, theme.muted) for name, x in ends.items()
        ]
        room = ends["value"] - self._column_width - self.box.left
        if len(self._shown) < len(trace.parameters):
            fraction = f"{len(self._shown)} of {len(trace.parameters)}"
            marks.append(self._label(fraction, self.box.left, 0, theme.muted, 0).within(room))
        for line, n in enumerate(self._shown, 1):
            name = self._label(trace.parameters[n], self.box.left, line, theme.ink, 0).within(room)
            if n == active:
                band = Box(
                    self.box.left - 5,
                    name.y - self._line / 2,
                    ends["step"] + 6,
                    name.y + self._line / 2,
                )
                marks.append(Shape(band.corners, theme.grid, role="turn"))
            marks.append(name)
            if trace.rates is not None and "rate" in ends:
                rate = signed(format_number(trace.rates[n])) if trace.free[n] else "fixed"
                marks.append(self._label(rate, ends["rate"], line, theme.ink))
        return marks

    def _numbers_of(self, row: int) -> list[Mark]:
        trace, theme = self._run.trace, self._theme
        y = self.box.top + 6 + self._line * 2 - 2
        loss = Label(
            signed(format_for_column(trace.loss[row])),
            self.box.right,
            y,
            self._loss_size,
            theme.error,
            RIGHT,
            role="loss",
        )
        marks: list[Mark] = [loss.within(self.box.right - self._right - 8, 0.6)]
        if row == trace.iterations:
            return marks
        for name, table, colour in (
            ("value", trace.values, theme.model),
            ("derivative", trace.derivatives, theme.derivative),
            ("step", trace.steps, theme.step),
        ):
            for line, n in enumerate(self._shown, 1):
                label = self._label(
                    signed(format_for_column(table[row, n])), self._columns[name], line, colour
                )
                label.role = f"{name} column"
                marks.append(label.within(self._column_width - 5, 0.6))
        return marks

    def _outcome(self, left: float, most_lines: int) -> list[Label]:
        """From a top of 0."""
        trace, theme, room = self._run.trace, self._theme, self._right - left
        small = most_lines == 2
        status = Label(
            describe.outcome(trace), left, 9, 14 if small else 15, theme.ink, bold=True
        ).within(room)
        equation = Label(
            signed(trace.equation), left, 30, 14 if small else 16, theme.model, role="equation"
        )
        if 0.8 * equation.width > room:
            equation.size = 13
            lines = equation.wrapped(room, 1 if small else 2 if room > 500 else 3, 1.25)
        else:
            lines = [equation.within(room, 0.8)]
        remark = trace.diagnosis or (describe.distance(trace) + ".") * (
            trace.minimum is not None and not small
        )
        note = Label(
            remark,
            left,
            lines[-1].y + 19,
            11.5 if small else 13,
            theme.ink if trace.diagnosis else theme.muted,
        )
        return [status, *lines, *(note.wrapped(room, most_lines + small, 1.28) if remark else [])]
