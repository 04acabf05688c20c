"""One run's way down a slice of the loss, on one pair of axes."""

from functools import cached_property, lru_cache

import numpy as np

from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.cell import Cell
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Label, Line, Mark
from gdviz.scene.parts.ghosts import Ghosts
from gdviz.scene.parts.slice import Slice
from gdviz.scene.parts.slice_marks import SliceMarks
from gdviz.scene.parts.trail import Trail
from gdviz.scene.run import Run, Update
from gdviz.scene.timeline import Moment

_GHOST, _FOOTPRINTS, _THREAD = 0.32, 0.75, 0.4
"""How much of its colour each keeps."""
_SHIFT_TO_PALE = 10
"""In design pixels."""


class SliceStory:
    def __init__(self, run: Run, parameter: int, axes: Axes, cell: Cell, first: int = 0) -> None:
        """`first` is the row from which the run is within these axes."""
        self.run, self._parameter, self.axes, self._cell = run, parameter, axes, cell
        self._first = first
        trace, theme, rows = run.trace, cell.theme, run.path_rows
        # A batch's curve is gone at the next step, and so is any place on it.
        rows = rows[:0] if trace.has_batches else rows[rows >= first]
        self._trail = None
        if len(rows):
            points = axes.at(trace.values[rows, parameter], trace.loss[rows])
            # A thread to a point very far away would only go straight up.
            points[1:][~axes.box.grown(3 * axes.box.height).holds(points[1:])] = np.nan
            colour = theme.faint(run.colour, _FOOTPRINTS)
            self._trail = Trail(points, rows.astype(float), colour, axes.box)
        self._drawn_at = lru_cache(maxsize=4)(self._draw_at)
        self._ghost_colour = theme.faint(theme.error, _GHOST)

    @cached_property
    def ghosts(self) -> Ghosts:
        return Ghosts(
            self.run,
            lambda row: self.drawn(Moment(row)).ghost(self._ghost_colour),
            self.axes.box,
            self._first,
        )

    def drawn(self, moment: Moment) -> SliceMarks:
        return self._drawn_at(float(moment.time))

    def _draw_at(self, time: float) -> SliceMarks:
        return SliceMarks(Slice.at(self.run, self._parameter, Moment(time)), self.axes, self._cell)

    def update(self, moment: Moment) -> Update | None:
        """That which is on show. A staged one gives way to the next parameter's."""
        update = self.run.update(moment, self._parameter)
        return None if update and update.is_done and moment.staged else update

    def moment_of_curve(self, moment: Moment) -> Moment:
        """Once a diverging run has left, the last curve that it was seen on stays."""
        last = self.run.rows_in_view - 1
        return moment if moment.time <= last or self.drawn(moment).is_in_view else Moment(last)

    def marks(self, moment: Moment, *, with_step: bool = True, named: bool = True) -> list[Mark]:
        run, now = self.run, self.drawn(moment)
        (under, over), numbers = self._thread_and_footprints(moment.time), list[Label]()
        if with_step and (run.is_over(moment) or not run.trace.free[self._parameter]):
            over = over + now.tangent(now.cut.derivative)
        elif with_step:
            behind, step, numbers = self._step(moment, now, named)
            under, over = under + behind, over + step
        shown = now if now.is_in_view else self.drawn(self.moment_of_curve(moment))
        curve, dot = shown.curve(run.style.slice_colour), now.dot(run.colour, run.style.dot_radius)
        return [*under, curve, *over, *numbers, dot]

    @keeps_last
    def _thread_and_footprints(self, time: float) -> tuple[list[Mark], list[Mark]]:
        if not self._trail:
            return [], []
        now, colour = self.drawn(Moment(time)), self._cell.theme.faint(self.run.colour, _THREAD)
        points = self._trail.until(time, now.point if now.is_in_view else None)
        thread = Line(points, colour, sizes.GUIDE_WIDTH, role="path", clip=self.axes.box)
        return [thread], [self._trail.footprints(time)]

    @keeps_last
    def _shift_between(self, then: SliceMarks, now: SliceMarks) -> float:
        """How far the curve has risen or sunk under the dot, in design pixels."""
        if then is now:
            return 0
        earlier = then.cut.moved_to(now.cut.position)
        if earlier.values.tolist() == now.cut.values.tolist():
            return 0
        return float(abs(earlier.height - now.cut.height) * self.axes.pixels_per_unit[1])

    def _step(
        self, moment: Moment, now: SliceMarks, named: bool
    ) -> tuple[list[Mark], list[Mark], list[Label]]:
        """What goes under the curve, what goes over it, and the numbers.

        The tangent and the arrow stay where the step was worked out. As the curve shifts away, the
        tangent pales with the ghost that it touches, so that it is not seen to cut the new curve.
        """
        run, update = self.run, self.update(moment)
        if update is None:
            return [], [], []
        then, move = self._drawn_at(update.time), -update.step
        shift, behind, numbers = self._shift_between(then, now), list[Mark](), []
        if named:
            end = self._drawn_at(update.time + 1 / len(run.turns))
            numbers = then.numbers(update.derivative, move, update.tangent, update.arrow, end)
            behind = [then.ghost(self._ghost_colour)] if shift else []
        opacity = max(_GHOST, 1 - shift / _SHIFT_TO_PALE)
        tangent = then.tangent(update.derivative, update.tangent, opacity)
        return (
            behind,
            tangent + then.step(move, update.arrow, lands=len(run.turns[0]) == 1),
            numbers,
        )
