"""The loss against one parameter, with the tangent and the step."""

from dataclasses import replace
from functools import cache

import numpy as np

from gdviz import limits
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Label, Line, Mark
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.camera import CameraMove
from gdviz.scene.parts.slice import Slice
from gdviz.scene.parts.slice_marks import SliceMarks
from gdviz.scene.parts.zoom import Zoom, anchor
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale, View
from gdviz.scene.ticks import Ticks, tick_texts, ticks_for
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of
from gdviz.text import format_number, round_down

_GOOD_DEPTH = 0.4
"""The fraction of the plot's height that a parabola should fill."""
_MOST_HOPS, _HOP_RADIUS = 40, 2.5


class ParabolaPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        trace, problem = self.trace, self.trace.problem
        self.parameter = (
            problem.index(context.parameters[0]) if context.parameters else int(trace.free.argmax())
        )
        self._name = trace.parameters[self.parameter]
        if trace.has_batches:
            self.loss_name = self.words("parabola.batch-loss", loss=self.loss_name)
        self._zoom = Zoom(*context.view or self._overview(), context.timeline)
        if not (context.view or trace.has_batches or trace.status == "diverged"):
            for run in context.annotated:
                self._zoom.plan_close_ups(run, self.parameter)
        self._ticks = [self._close_up_ticks(n) for n in range(1, len(self._zoom.views))]
        y_ticks = self.cell.y_ticks(self._zoom.y)
        self.overview = Axes(
            self.cell.plot(y_ticks, *(y for _, y in self._ticks)), self._zoom.x, self._zoom.y
        )
        self.static = [
            self.cell.heading(
                self.words("parabola.heading", loss=self.loss_name, parameter=self._name)
            )
        ]
        self._backdrop = cache(self._backdrop_for)

    def camera(self, moment: Moment) -> CameraMove:
        return self._zoom.move(moment)

    def axes_at(self, moment: Moment) -> Axes:
        move = self.camera(moment)
        if not move.before + move.after:
            return self.overview
        cut = Slice.at(self.runs[0], self.parameter, moment)
        middle = anchor(self.runs[0], cut)
        return Axes(self.overview.box, *self._zoom.scales(move, middle, cut.heights([middle])[0]))

    def cached(self, moment: Moment) -> list[Mark]:
        move = self.camera(moment)
        # The old ticks fade out and the new fade in, so two sets are never on top of each other.
        view = move.after if move.fraction > 0.5 else move.before
        return self._backdrop(view, round(abs(2 * move.fraction - 1) * 4) / 4)

    def dynamic(self, moment: Moment) -> list[Mark]:
        axes = self.axes_at(moment)
        marks: list[Mark] = []
        for run in self.runs:
            cut = Slice.at(run, self.parameter, moment)
            is_waiting = moment.staged and cut.step is None and not run.is_over(moment)
            if run.trace.status == "diverged":
                marks += self._hops(run, axes, moment)
            drawn, is_annotated = SliceMarks(cut, axes, self.cell), run in self.context.annotated
            marks.append(drawn.curve(run.style.slice_colour))
            tangent = 0 if is_waiting else moment.tangent
            marks += drawn.at_the_dot(run.colour, tangent, moment.arrow, named=is_annotated)
            if is_waiting and is_annotated and len(run.turns) == 2:
                marks += clear_of(marks, [self._whose_turn(run, moment)])
        return marks

    def _whose_turn(self, run: Run, moment: Moment) -> Label:
        """Why the dot has no step of its own just now."""
        name = run.trace.parameters[run.turns[run.turn(moment)][0]]
        return self.cell.banner(
            self.words("tag.turn", parameter=name), self.overview.box, self.theme.muted
        )

    def _hops(self, run: Run, axes: Axes, moment: Moment) -> list[Mark]:
        """Where a diverging run has been, which is all there is to see once it has left."""
        rows = run.kept_rows[run.kept_rows <= min(run.row(moment), run.rows_in_view + 1)][
            :_MOST_HOPS
        ]
        points = axes.at(run.trace.values[rows, self.parameter], run.trace.loss[rows])
        colour = self.theme.faint(run.colour, 0.45)
        first = SliceMarks(Slice.at(run, self.parameter, Moment(0)), axes, self.cell)
        ghost = replace(first.curve(self.theme.faint(self.theme.error, 0.25)), role="")
        return [
            ghost,
            Line(points, colour, sizes.GUIDE_WIDTH, clip=axes.box),
            Dots(points, colour, _HOP_RADIUS, role="hops", clip=axes.box),
        ]

    def _overview(self) -> View:
        """Holds every position in view, and the bottom of the curve through each early one."""
        problem, places, heights = self.trace.problem, [], []
        for run in self.runs:
            places += run.values_in_view[:, self.parameter].tolist()
            if not run.trace.has_batches:
                heights += run.trace.loss[: run.rows_in_view : run.rows_in_view // 200 + 1].tolist()
            for row in range(min(run.rows_in_view, max(1, run.trace.iterations), 40)):
                cut = Slice.at(run, self.parameter, Moment(row))
                heights += cut.heights([cut.position]).tolist()
                if (bottom := cut.bottom()) is not None:
                    # Enough of the far side to see that it is a bowl.
                    places += [bottom, bottom + 0.6 * (bottom - cut.position)]
        typical = float(problem.typical_sizes()[self.parameter])
        has_room = np.ptp(places) > 1e-6 * typical
        x = Scale.around(
            places, 0.13 if problem.hessian is not None else 0.35, 0 if has_room else typical
        )
        final = Slice(problem, self.runs[0].values_in_view[-1], self.parameter, self.trace.batch(0))
        curve = final.heights(x.spread(30))
        curve = np.append(curve[np.abs(curve) < limits.OVERFLOWING], heights[0])
        low, high = min(heights + curve.tolist()), max(heights)
        if high - low < 0.05 * (curve.max() - low) or self.trace.has_batches:
            high = max(high, float(np.median(curve)))
        if problem.is_bounded_below and 0 <= low < 0.5 * high:
            low = 0
        span = (high - low) or abs(high) or 1.0
        y = Scale(low - 0.09 * span, low + 1.2 * span)
        return self._deepened(x, y), y

    def _deepened(self, x: Scale, y: Scale) -> Scale:
        """Wider if the parabola would look flat, but not so wide that the first step is lost."""
        hessian, steps = self.trace.problem.hessian, self.trace.steps[:1, self.parameter]
        if hessian is None or not hessian[self.parameter, self.parameter]:
            return x
        bowl = np.sqrt(8 * _GOOD_DEPTH * y.span / hessian[self.parameter, self.parameter])
        return Scale.around([x.low, x.high], 0, min(bowl, 10 * np.abs(steps).sum()))

    def _close_up_ticks(self, view: int) -> tuple[Ticks, Ticks]:
        x, y = self._zoom.scales(CameraMove(view, view), 0, 0)
        offset = round_down(0.8 * x.high, 1)
        left, right = tick_texts(np.array([-offset, offset]), offset)
        texts = [left, self.words(f"{self._anchor_key}.short"), f"+{right}"]
        return Ticks([-offset, 0, offset], texts), ticks_for(Scale(0, y.high), 3, self.words)

    @property
    def _anchor_key(self) -> str:
        return "zoom.final" if self.trace.problem.hessian is None else "zoom.bottom"

    def _backdrop_for(self, view: int, opacity: float) -> list[Mark]:
        words, name = self.words, self.axis_name(self._name)
        if not view:
            rulers = self.cell.rulers(self.overview, (name, self.loss_name), opacity=opacity)
            return self._what_is_held() + rulers
        times = self._zoom.views[0].half_width / self._zoom.views[view].half_width
        zoomed = words("zoom.times", times=format_number(float(f"{times:.2g}")))
        where = words(self._anchor_key)
        following = words("zoom.following", anchor=where)
        wordings = (f"{zoomed}, {following}", zoomed) if times > 1.5 else (following,)
        axes = Axes(self.overview.box, *self._zoom.scales(CameraMove(view, view), 0, 0))
        names = (
            words("zoom.x", parameter=name, anchor=where),
            words("zoom.y", loss=self.loss_name, anchor=where),
        )
        note = self.cell.note(*wordings, colour=self.theme.ink)
        return note + self.cell.rulers(axes, names, self._ticks[view - 1], opacity=opacity)

    def _what_is_held(self) -> list[Mark]:
        others = [name for name in self.trace.parameters if name != self._name]
        if not others:
            return []
        keys = "parabola.held", "parabola.held.short"
        return self.cell.note(
            *(self.words.plural(key, len(others), other=others[0]) for key in keys)
        )
