"""The loss against one parameter, with the tangent and the step."""

from functools import cache

import numpy as np

from gdviz.problems import Function
from gdviz.render.axes import Axes
from gdviz.render.labels import CENTRE, LEFT, RIGHT, Label, clear_of
from gdviz.render.marks import Arrow, Dots, Line, Mark
from gdviz.render.panels.panel import Panel, Stage
from gdviz.render.panels.slice import Slice
from gdviz.render.panels.zoom import Shot, Zoom, anchor
from gdviz.render.run import Run
from gdviz.render.scales import Scale, Ticks, tick_texts
from gdviz.render.timeline import Moment
from gdviz.wording import figure, rounded_down

_GOOD_DEPTH = 0.4
_TANGENT_REACH = 0.55
"""To each side of the dot, as a share of the plot's width or, when upright, its height."""


class ParabolaPanel(Panel):
    def __init__(self, stage: Stage, *, close_in: bool = True) -> None:
        super().__init__(stage)
        trace, problem = self.trace, self.trace.problem
        self.parameter = problem.index(stage.parameters[0]) if stage.parameters else int(trace.free.argmax())
        self._name = trace.parameters[self.parameter]
        self._loss_name = "batch " * bool(trace.settings.batch_size) + problem.loss_name
        self._points = int(np.clip(3e6 / problem.cost, 15, 90))
        close_in &= not (stage.is_race or trace.settings.batch_size or trace.status == "diverged")
        self._zoom = Zoom.plan(self.runs[0], self.parameter, *self._overview(), stage.timeline, close_in)
        self._ticks = [self._close_up_ticks(n) for n in range(1, len(self._zoom.views))]
        y_ticks = self.cell.y_ticks(self._zoom.y)
        self.overview = Axes(self.cell.plot(y_ticks, *(y for _, y in self._ticks)), self._zoom.x, self._zoom.y)
        self.still = [self.cell.heading(f"{self._loss_name} against {self._name}")]
        self._backdrop = cache(self._backdrop_for)

    def camera(self, moment: Moment) -> Shot:
        return self._zoom.shot(moment)

    def axes(self, moment: Moment) -> Axes:
        shot = self.camera(moment)
        if not shot.before + shot.after:
            return self.overview
        cut = Slice.at(self.runs[0], self.parameter, moment)
        middle = anchor(self.runs[0], cut)
        return Axes(self.overview.box, *self._zoom.scales(shot, middle, cut.heights([middle])[0]))

    def settled(self, moment: Moment) -> list[Mark]:
        shot = self.camera(moment)
        # The old ticks fade out and the new fade in, so two sets are never on top of each other.
        view = shot.after if shot.share > 0.5 else shot.before
        return self._backdrop(view, round(abs(2 * shot.share - 1) * 4) / 4)

    def moving(self, moment: Moment) -> list[Mark]:
        axes = self.axes(moment)
        marks: list[Mark] = []
        for run in self.runs:
            cut = Slice.at(run, self.parameter, moment)
            is_waiting = moment.staged and cut.step is None and not run.is_over(moment)
            if run.trace.status == "diverged":
                marks += self._hops(run, axes, moment)
            marks += self.marks_for(run, cut, axes, 0 if is_waiting else moment.tangent, moment.arrow)
        return marks

    def _hops(self, run: Run, axes: Axes, moment: Moment) -> list[Mark]:
        """Where a diverging run has been, which is all there is to see once it has left."""
        rows = run.kept_rows[run.kept_rows <= min(run.row(moment), run.framed + 1)][:40]
        points = axes.at(run.trace.values[rows, self.parameter], run.trace.loss[rows])
        colour = self.theme.faint(run.colour, 0.45)
        return [Line(points, colour, 1.2, clip=axes.box), Dots(points, colour, 2.5, clip=axes.box)]

    def curve(self, cut: Slice, axes: Axes, colour: str) -> Line:
        along = np.union1d(axes.x.spread(self._points), [np.clip(cut.position, axes.x.low, axes.x.high)])
        return Line(axes.at(along, cut.heights(along)), colour, 2.4, role="curve", clip=axes.box)

    def marks_for(self, run: Run, cut: Slice, axes: Axes, tangent: float, arrow: float) -> list[Mark]:
        theme, frame, is_race = self.theme, axes.box, self.stage.is_race
        dot = axes.at(cut.position, cut.heights([cut.position])[0])
        marks: list[Mark] = [self.curve(cut, axes, theme.faint(run.colour, 0.5) if is_race else theme.error)]
        if not frame.grown(1).holds(dot):
            gone = self.tag("off the chart", (frame.centre[0], frame.top + 10), run.colour)
            return marks if is_race else [*marks, gone.within(frame.width)]
        tags: list[Label] = []
        if tangent > 0 and np.isfinite(cut.derivative):
            marks += self._tangent(cut, axes, tangent, tags)
        if cut.step and arrow > 0:
            marks += self._step(cut, axes, arrow, tags)
        named = [] if is_race else clear_of([], (tag.inside(frame.grown(-2)) for tag in tags[::-1]))
        return [*marks, *named, self.dot(run, dot, frame)]

    def _tangent(self, cut: Slice, axes: Axes, share: float, tags: list[Label]) -> list[Mark]:
        frame = axes.box
        dot = axes.at(cut.position, cut.heights([cut.position])[0])
        rise = cut.derivative * (axes.x.span / frame.width) / (axes.y.span / frame.height)
        along = np.array([1, -rise]) / np.hypot(1, rise)
        reach = share * _TANGENT_REACH / np.hypot(along[0] / frame.width * 1.6, along[1] / frame.height)
        ends = dot + np.outer([-reach, reach], along)
        # The name goes under the downhill end, where the curve has bent away.
        downhill = along if rise < 0 else -along
        room = (frame.bottom - 14 - dot[1]) / max(downhill[1], 1e-9)
        place = dot + downhill * min(reach, room) + np.array([-7 if rise < 0 else 7, 4])
        align = RIGHT if rise < 0 else LEFT
        if abs(rise) < 0.35:
            place, align = dot + np.array([0, 17]), CENTRE
        if share > 0.6:
            tags.append(self.tag("tangent", place, self.theme.derivative, align))
        return [Line(ends, self.theme.derivative, 2.2, role="tangent", clip=frame)]

    def _step(self, cut: Slice, axes: Axes, share: float, tags: list[Label]) -> list[Mark]:
        assert cut.step
        theme, frame, (begin, end) = self.theme, axes.box, cut.step
        height, lower = cut.heights([begin, end])
        tail, tip, landing = axes.at([begin, begin + share * (end - begin), end], [height, height, lower])
        marks: list[Mark] = [Arrow(np.array([tail, tip]), theme.step, role="step", clip=frame)]
        if share == 1 and abs(tip[0] - tail[0]) > 7:
            marks.append(Line(np.array([tip, landing]), theme.step, 1.2, (2, 2), clip=frame))
            marks.append(Dots(landing, theme.background, 3, theme.model, role="landing", clip=frame))
        if share > 0.6:
            side = 1 if end > begin else -1
            place = (tail[0] + side * max(9, min(abs(tip[0] - tail[0]) + 5, 60)), tip[1] - 9)
            tags.append(self.tag("step", place, theme.step, LEFT if side > 0 else RIGHT))
        return marks

    def _overview(self) -> tuple[Scale, Scale]:
        problem, places, heights = self.trace.problem, [], []
        for run in self.runs:
            places += run.landmarks[:, self.parameter].tolist()
            heights += problem.loss(run.landmarks[:: len(run.landmarks) // 60 + 1]).tolist()
            for row in range(min(run.framed, run.trace.iterations, 40)):
                cut = Slice.at(run, self.parameter, Moment(row))
                heights += cut.heights([cut.position]).tolist()
                if (bottom := cut.bottom()) is not None:
                    # Enough of the far side to see that it is a bowl.
                    places += [bottom, bottom + 0.6 * (bottom - cut.position)]
        typical = float(problem.typical_sizes()[self.parameter])
        has_room = np.ptp(places) > 1e-6 * typical
        x = Scale.around(places, 0.13 if problem.curvature is not None else 0.35, 0 if has_room else typical)
        final = Slice(problem, self.runs[0].landmarks[-1], self.parameter)
        curve = final.heights(x.spread(30))
        curve = curve[np.isfinite(curve)]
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
        curvature, steps = self.trace.problem.curvature, self.trace.steps[:1, self.parameter]
        if curvature is None or not curvature[self.parameter, self.parameter]:
            return x
        bowl = np.sqrt(8 * _GOOD_DEPTH * y.span / curvature[self.parameter, self.parameter])
        return Scale.around([x.low, x.high], 0, min(bowl, max(2 * x.span, 15 * np.abs(steps).sum())))

    def _close_up_ticks(self, view: int) -> tuple[Ticks, Ticks]:
        x, y = self._zoom.scales(Shot(view, view), 0, 0)
        offset = rounded_down(0.8 * x.high, 1)
        left, right = tick_texts(np.array([-offset, offset]), offset)
        middle = "final" if self.trace.problem.curvature is None else "bottom"
        return Ticks([-offset, 0, offset], [left, middle, f"+{right}"]), Scale(0, y.high).ticks(3)

    def _backdrop_for(self, view: int, opacity: float) -> list[Mark]:
        name, others = self.axis_name(self.parameter), len(self.trace.parameters) - 1
        if not view:
            other = self.trace.parameters[1 - self.parameter] if others == 1 else "the others"
            held = (f"{other} held at the current value{'s' * (others > 1)}", f"{other} held")
            note = self.cell.note(*held) if others else []
            return note + self.cell.rulers(self.overview, (name, self._loss_name), opacity=opacity)
        times = self._zoom.views[0].half_width / self._zoom.views[view].half_width
        zoomed = f"zoomed in {figure(float(f'{times:.2g}'))}×"
        is_parabola = self.trace.problem.curvature is not None
        where = "the bottom" if is_parabola else "the final value"
        axes = Axes(self.overview.box, *self._zoom.scales(Shot(view, view), 0, 0))
        names = name, f"{self._loss_name} above {where}"
        wordings = (f"{zoomed}, following {where}", zoomed) if times > 1.5 else (f"following {where}",)
        note = self.cell.note(*wordings, colour=self.theme.ink)
        return note + self.cell.rulers(axes, names, self._ticks[view - 1], opacity=opacity)
