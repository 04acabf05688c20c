"""The loss against one parameter, with the tangent and the step."""

from dataclasses import replace
from functools import cache

import numpy as np

from gdviz import limits
from gdviz.problems import Function
from gdviz.scene.axes import Axes
from gdviz.scene.labels import Label, clear_of
from gdviz.scene.marks import Dots, Line, Mark
from gdviz.scene.panels.camera import CameraMove
from gdviz.scene.panels.panel import Panel, PanelContext
from gdviz.scene.panels.slice import Slice
from gdviz.scene.panels.slice_marks import SliceMarks
from gdviz.scene.panels.zoom import Zoom, anchor
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale, Ticks, tick_texts
from gdviz.scene.timeline import Moment
from gdviz.text import format_number, round_down

_GOOD_DEPTH = 0.4


class ParabolaPanel(Panel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        trace, problem = self.trace, self.trace.problem
        self.parameter = (
            problem.index(context.parameters[0]) if context.parameters else int(trace.free.argmax())
        )
        self._name = trace.parameters[self.parameter]
        self._loss_name = "batch " * bool(trace.settings.batch_size) + problem.loss_name
        self._zoom = Zoom(*self._overview(), context.timeline)
        if not (context.is_race or trace.settings.batch_size or trace.status == "diverged"):
            self._zoom.plan_close_ups(self.runs[0], self.parameter)
        self._ticks = [self._close_up_ticks(n) for n in range(1, len(self._zoom.views))]
        y_ticks = self.cell.y_ticks(self._zoom.y)
        self.overview = Axes(
            self.cell.plot(y_ticks, *(y for _, y in self._ticks)), self._zoom.x, self._zoom.y
        )
        self.static = [self.cell.heading(f"{self._loss_name} against {self._name}")]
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
            painter, is_race = SliceMarks(cut, axes, self.theme), self.context.is_race
            marks.append(
                painter.curve(self.theme.faint(run.colour, 0.5) if is_race else self.theme.error)
            )
            tangent = 0 if is_waiting else moment.tangent
            marks += painter.at_the_dot(run.colour, tangent, moment.arrow, named=not is_race)
            if is_waiting and not is_race and len(run.turns) == 2:
                marks += clear_of(marks, [self._whose_turn(run, moment)])
        return marks

    def _whose_turn(self, run: Run, moment: Moment) -> Label:
        """Why the dot has no step of its own just now."""
        box, name = self.overview.box, run.trace.parameters[run.turns[run.turn(moment)][0]]
        place = box.centre[0], box.top + 10
        return self.tag(f"{name}'s turn", place, self.theme.muted).within(box.width)

    def _hops(self, run: Run, axes: Axes, moment: Moment) -> list[Mark]:
        """Where a diverging run has been, which is all there is to see once it has left."""
        rows = run.kept_rows[run.kept_rows <= min(run.row(moment), run.framed + 1)][:40]
        points = axes.at(run.trace.values[rows, self.parameter], run.trace.loss[rows])
        colour = self.theme.faint(run.colour, 0.45)
        first = SliceMarks(Slice.at(run, self.parameter, Moment(0)), axes, self.theme)
        ghost = replace(first.curve(self.theme.faint(self.theme.error, 0.25)), role="")
        return [
            ghost,
            Line(points, colour, 1.2, clip=axes.box),
            Dots(points, colour, 2.5, role="hops", clip=axes.box),
        ]

    def _overview(self) -> tuple[Scale, Scale]:
        problem, places, heights = self.trace.problem, [], []
        for run in self.runs:
            places += run.framed_values[:, self.parameter].tolist()
            if not run.trace.settings.batch_size:
                heights += run.trace.loss[: run.framed : run.framed // 200 + 1].tolist()
            for row in range(min(run.framed, max(1, run.trace.iterations), 40)):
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
        final = Slice(problem, self.runs[0].framed_values[-1], self.parameter, self.trace.batch(0))
        curve = final.heights(x.spread(30))
        curve = np.append(curve[np.abs(curve) < limits.OVERFLOWING], heights[0])
        low, high = min(heights + curve.tolist()), max(heights)
        if high - low < 0.05 * (curve.max() - low) or self.trace.settings.batch_size:
            high = max(high, float(np.median(curve)))
        if not isinstance(problem, Function) and low < 0.5 * high:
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
        middle = "final" if self.trace.problem.hessian is None else "bottom"
        return Ticks([-offset, 0, offset], [left, middle, f"+{right}"]), Scale(0, y.high).ticks(3)

    def _backdrop_for(self, view: int, opacity: float) -> list[Mark]:
        name, others = self.axis_name(self.parameter), len(self.trace.parameters) - 1
        if not view:
            other = self.trace.parameters[1 - self.parameter] if others == 1 else "the others"
            held = (f"{other} held at the current value{'s' * (others > 1)}", f"{other} held")
            note = self.cell.note(*held) if others else []
            return note + self.cell.rulers(self.overview, (name, self._loss_name), opacity=opacity)
        times = self._zoom.views[0].half_width / self._zoom.views[view].half_width
        zoomed = f"zoomed in {format_number(float(f'{times:.2g}'))}×"
        is_parabola = self.trace.problem.hessian is not None
        where = "the bottom" if is_parabola else "the final value"
        axes = Axes(self.overview.box, *self._zoom.scales(CameraMove(view, view), 0, 0))
        names = f"{name}, from {where}", f"{self._loss_name} above {where}"
        wordings = (
            (f"{zoomed}, following {where}", zoomed) if times > 1.5 else (f"following {where}",)
        )
        note = self.cell.note(*wordings, colour=self.theme.ink)
        return note + self.cell.rulers(axes, names, self._ticks[view - 1], opacity=opacity)
