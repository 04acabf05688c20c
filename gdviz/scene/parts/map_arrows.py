"""A run's arrows on the contours: its step and, for an optimizer, the way straight downhill."""

import math

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.cell import Cell
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Arrow, Label, Mark, arrow_in
from gdviz.scene.naming import move_text
from gdviz.scene.placement import beside
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.text import round_down

_GRADIENT_LENGTH, _GRADIENT_WIDTH = 38, 2
_SHORTEST_PLAIN_STEP, _SHORTEST_MAGNIFIED_STEP, _GOOD_STEP_LENGTH = 10, 3, 60
_LEAST_MAGNIFIED = 2
_ALONG_THE_ARROW = (0.5, 0.3, 0.7, 0.15, 0.85)


class MapArrows:
    def __init__(self, run: Run, pair: list[int], axes: Axes, cell: Cell) -> None:
        self._run, self._pair, self._axes, self._cell = run, pair, axes, cell
        self._has_gradient = not run.trace.settings.is_plain
        self._factor, self._last_row = 1.0, run.rows_in_view - 1
        if not self._has_gradient:
            return
        across, up = (run.trace.steps[: run.rows_in_view, n] for n in pair)
        lengths = np.hypot(across * axes.pixels_per_unit[0], up * axes.pixels_per_unit[1])
        if 0 < (longest := lengths.max(initial=0)) < _GOOD_STEP_LENGTH / _LEAST_MAGNIFIED:
            self._factor = round_down(min(_GOOD_STEP_LENGTH / longest, 1000), 1)
        # After this row the arrows would only flicker.
        visible = np.flatnonzero(lengths * self._factor > _SHORTEST_MAGNIFIED_STEP)
        self._last_row = int(visible.max(initial=0))

    @property
    def key(self) -> list[tuple[str, str]]:
        """The words for each arrow, and its colour. A plain step needs none."""
        words, theme = self._cell.words, self._cell.theme
        step = words("tag.step")
        if self._factor > 1:
            step = words("tag.magnified-step", factor=words.number(self._factor))
        both = [(words("tag.gradient"), theme.derivative), (step, theme.step)]
        return both if self._has_gradient else []

    def marks(self, moment: Moment) -> list[Mark]:
        if self._run.is_over(moment) or self._run.row(moment) > self._last_row:
            return []
        time = self._run.start_of_turn(moment)
        if self._has_gradient:
            return self._gradient_and_step(Moment(time, moment.tangent, moment.arrow))
        return self._step(Moment(time, arrow=moment.arrow))

    def distance(self, moment: Moment, shown_elsewhere: list[int]) -> list[Label]:
        """Places for the number of a step that one parameter takes alone."""
        moving = self._run.turns[self._run.turn(moment)].tolist()
        if len(moving) > 1 or moving[0] not in set(self._pair) - set(shown_elsewhere):
            return []
        step = self._run.trace.steps[self._run.row(moment), moving[0]]
        text = move_text(-step, self._cell.words)
        tail, tip = self._axes.box.clamp(self._ends(moment))
        points, colour = tail + np.outer(_ALONG_THE_ARROW, tip - tail), self._cell.theme.step
        sides = ["above", "below"] if moving[0] == self._pair[0] else ["right", "left"]
        tags = (self._cell.tag(text, at, colour, role="move", has_halo=False) for at in points)
        return [each for tag in tags for each in beside(tag, 10, sides)]

    def _in_pixels(self, changes: Floats) -> Floats:
        return np.asarray(changes[..., self._pair] * self._axes.pixels_per_unit * [1, -1])

    def _ends(self, moment: Moment) -> Floats:
        row, turn = self._run.row(moment), self._run.turn(moment)
        (x, y), ends = self._pair, (self._run.before_turn(row, each) for each in (turn, turn + 1))
        return np.array([self._axes.point(values[x], values[y]) for values in ends])

    @keeps_last
    def _step(self, moment: Moment) -> list[Mark]:
        tail, tip = self._ends(moment)
        if not (moment.arrow and math.dist(tail, tip) > _SHORTEST_PLAIN_STEP):
            return []
        step = np.array([tail, tail + moment.arrow * (tip - tail)])
        return arrow_in(self._axes.box, step, self._cell.theme.step, "step")

    @keeps_last
    def _gradient_and_step(self, moment: Moment) -> list[Mark]:
        trace, theme, box = self._run.trace, self._cell.theme, self._axes.box
        row = self._run.row(moment)
        tail = self._axes.point(*trace.values[row, self._pair])
        step = self._in_pixels(-moment.arrow * self._factor * trace.steps[row])
        # The gradient has no length in these units, so its arrow shows only a direction.
        downhill = self._in_pixels(np.where(trace.free, -trace.derivatives[row], 0))
        downhill *= moment.tangent * _GRADIENT_LENGTH / (np.hypot(*downhill) or 1)
        gradient, ends = np.array([tail, tail + downhill]), np.array([tail, tail + step])
        return [
            Arrow(gradient, theme.derivative, _GRADIENT_WIDTH, role="gradient", clip=box),
            Arrow(ends, theme.step, sizes.ARROW_WIDTH, role="step", clip=box),
        ]
