"""A signed bar for each weight."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import LEFT, RIGHT, Arrow, Label, Line, Mark, Rules, Shape, segments
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.map_penalty import unpenalised_ring
from gdviz.scene.placement import beside
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.sizes import SHORTEST_ARROW
from gdviz.scene.ticks import Ticks
from gdviz.scene.timeline import Moment

_WIDEST_NAMES = 0.45
"""Of the panel. Longer names stand over their bars, so that they stay whole."""
_LEAST_ROW, _NAME_HEIGHT, _NAME_GAP, _THICKEST, _FILLED = 17, 16, 8, 26, 0.62
_LEVEL = 0.01
"""A loss that changes by less than this fraction of itself counts as level."""
_FURTHEST_PULL, _OFF_SCALE_ARROW = 5, 12
"""In lengths of the longest bar; and in design pixels."""
_TOWERING = 4
"""An intercept this many times the largest weight, as near the mean of y, would flatten them."""


class WeightsPanel(Panel):
    axes: Axes

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        setter, problem = self.cell.typesetter, self.trace.problem
        values = np.vstack([run.values_in_view for run in context.framed])
        largest = self._by_size(np.abs(values).max(axis=0))
        plot = self.cell.axes(Scale(0, 1), Scale(0, 1)).box
        names = {n: problem.label(n, self.words) for n in largest[: int(plot.height / _LEAST_ROW)]}
        widest = max(setter.width(name, sizes.TICK) for name in names.values())
        has_room = plot.height >= len(names) * (_LEAST_ROW + _NAME_HEIGHT)
        is_wide = widest > _WIDEST_NAMES * self.cell.box.width
        self._name_height = _NAME_HEIGHT if has_room or is_wide else 0
        most = max(1, int(plot.height / (_LEAST_ROW + self._name_height)))
        self.drawn = sorted(largest[:most])
        left = self.cell.box.left + (0 if self._name_height else round(widest) + _NAME_GAP)
        best, reached = self._best_values(), values[:, self.drawn]
        # A far best fit would leave the bars too short to see. So they are, if the loss is level.
        has_learnt = any(np.ptp(r.trace.loss) > _LEVEL * abs(r.trace.loss[0]) for r in self.runs)
        is_far = np.abs(best).max(initial=0) > _TOWERING * np.abs(reached).max()
        self._is_best_far = bool(has_learnt and is_far)
        best = best[:0] if self._is_best_far else best
        x = self._with_room_for_pull(np.concatenate([reached.ravel(), best, [0]]))
        view = context.view or (x, Scale(len(self.drawn), 0))
        self.axes = Axes(plot._replace(left=left), *view)
        self._zero = float(self._across(0))
        pitch = plot.height / len(self.drawn)
        self._thickness = min(_THICKEST, _FILLED * (pitch - self._name_height))
        self._middles = (
            plot.top + pitch * (np.arange(len(self.drawn)) + 0.5) + self._name_height / 2
        )
        self._best = self._best_marks(best) if len(best) else []
        self._pull, self._rings = self._pull_marks()
        self.has_arrows = any(self._steps(run, Moment(0)) for run in context.annotated)
        self.static = [
            *self.cell.heading(self.words("weights.heading")),
            *self.cell.note(self._note(len(largest))),
            *self._rulers(),
            *(self._name(names[n], y) for n, y in zip(self.drawn, self._middles, strict=True)),
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks = self._bars(moment.time)
        steps = [arrow for run in self.context.annotated for arrow in self._steps(run, moment)]
        return [*self._pull, *marks, *self._best, *self._rings, *steps, *self._zeros(moment)]

    def places(self, run: Run, rows: Indices) -> Floats:
        ends = self.axes.at(run.trace.values[rows][:, self.drawn], 0)
        return self.axes.box.clamp(ends)

    def _across(self, values: Floats | float) -> Floats:
        return np.asarray(self.axes.at(values, 0)[..., 0])

    @keeps_last
    def _bars(self, time: float) -> list[Mark]:
        bars, thickness = list[Mark](), self._thickness / len(self.runs)
        for order, run in enumerate(self.runs):
            tops = self._middles - self._thickness / 2 + order * thickness
            ends = self._across(run.position(run.own(Moment(time)))[self.drawn])
            for top, end in zip(tops.tolist(), ends.tolist(), strict=True):
                corners = Box(self._zero, top, end, top + thickness).corners
                bars.append(Shape(corners, run.colour, role="bar", clip=self.axes.box))
        return bars

    def _by_size(self, magnitudes: Floats) -> list[int]:
        """The parameters from the largest down, less an intercept that is no fair match."""
        order: list[int] = np.argsort(-magnitudes, kind="stable").tolist()
        problem = self.trace.problem
        weights = [n for n in order if not problem.is_intercept[n]]
        if len(weights) < 2:
            return order
        # Beside weights per standard deviation, it is in other units.
        is_apart = self.trace.settings.is_scaled and problem.is_weighted_sum
        return (
            weights if is_apart or magnitudes.max() > _TOWERING * magnitudes[weights[0]] else order
        )

    def _with_room_for_pull(self, values: Floats) -> Scale:
        """Holds the weights as they would be with no penalty, unless that flattens the bars."""
        others = (run.trace.unpenalised_minimum for run in self.context.framed)
        reach = _FURTHEST_PULL * (np.abs(values).max() or np.inf)
        pulled_from = [each[self.drawn] for each in others if each is not None]
        near = [each[np.abs(each) <= reach] for each in pulled_from]
        return Scale.around(np.concatenate([values, *near]), 0.08)

    def _pull_marks(self) -> tuple[list[Mark], list[Mark]]:
        """A ring where each would be with no penalty, or an arrow if that is off the scale."""
        values, box = self.trace.unpenalised_minimum, self.axes.box
        if values is None or len({run.goal for run in self.runs}) > 1:
            return [], []
        rings = np.column_stack([self._across(values[self.drawn]), self._middles])
        roots = np.column_stack([np.full(len(rings), self._zero), self._middles])
        colour, is_off = self.theme.faint(self.theme.muted, 0.6), ~box.holds(rings)
        marks: list[Mark] = [
            Line(segments(roots, box.clamp(rings)), colour, 1, (2, 3), role="pull")
        ]
        for root, tip in zip(roots[is_off], box.clamp(rings[is_off]), strict=True):
            tail = tip + np.sign(root - tip) * _OFF_SCALE_ARROW
            marks.append(Arrow(np.array([tail, tip]), self.theme.ink, 2, role="far pull"))
        return marks, [unpenalised_ring(rings, self.theme, box)]

    def _zeros(self, moment: Moment) -> list[Mark]:
        """Words for each weight that an L1 penalty holds at 0, since it has no bar."""
        run, box = self.runs[0], self.axes.box
        if len(self.runs) > 1 or not run.trace.problem.has_l1 or (now := run.own(moment)).time < 1:
            return []
        zero, weights = self._zero, run.position(now)[self.drawn]
        side, text = "right" if zero <= box.centre[0] else "left", self.words("weights.zero")
        is_held = (weights == 0) & (run.trace.problem.corner_slopes() > 0)[self.drawn]
        tags = []
        for parameter, y in zip(np.array(self.drawn)[is_held], self._middles[is_held], strict=True):
            tag = self.cell.tag(text, (zero, y), run.colour, role="zero", size=sizes.TICK)
            # Away from its ring, if there is room.
            far = run.trace.unpenalised_minimum
            sides = [side] if far is None else ["left", "right"][:: 1 if far[parameter] > 0 else -1]
            tags += [
                e for e in beside(tag, 6, sides) if box.holds(e.box.corners[[0, 1]] + [0, 7]).all()
            ][:1]
        return [*tags]

    def _steps(self, run: Run, moment: Moment) -> list[Mark]:
        """From the end of each bar, what is left of its step."""
        updates = (run.update(moment, parameter) for parameter in self.drawn)
        steps = [each.arrow * each.step if each and each.arrow else np.nan for each in updates]
        goals = run.trace.values[run.row(moment), self.drawn] - steps
        tails, tips = self._across(np.array([run.position(moment)[self.drawn], goals])).tolist()
        return [
            Arrow(np.array([[tail, y], [tip, y]]), self.theme.step, role="step", clip=self.axes.box)
            for tail, tip, y in zip(tails, tips, self._middles, strict=True)
            if abs(tip - tail) >= SHORTEST_ARROW
        ]

    def _best_values(self) -> Floats:
        """None, unless every run has the same single minimum."""
        trace = self.trace
        minima = trace.problem.isolated_minima(trace.minimum, trace.free)
        is_known = len(minima) == 1 and len({run.goal for run in self.runs}) == 1
        return minima[0, self.drawn] if is_known else np.empty(0)

    def _best_marks(self, best: Floats) -> list[Mark]:
        middles = np.column_stack([self._across(best), self._middles])
        half = np.array([0, self._thickness / 2 + 2])
        ticks = segments(middles - half, middles + half)
        return [Line(ticks, self.theme.ink, sizes.GHOST_WIDTH, role="best", clip=self.axes.box)]

    def _note(self, count: int) -> str:
        if len(self.drawn) < count:
            return self.words("weights.largest", count=len(self.drawn), total=count)
        if self._rings:
            return self.words("weights.pull")
        if self._is_best_far:
            return self.words("weights.best-far")
        return self.words("weights.best") if self._best else ""

    def _rulers(self) -> list[Mark]:
        name, problem, box = self.words("weights.name"), self.trace.problem, self.axes.box
        if self.trace.settings.is_scaled:
            name = self.words(f"axis.{problem.scaled_as(self.drawn[0])}", name=name)
        ticks = self.cell.x_ticks(self.axes), Ticks([], [])
        marks = self.cell.rulers(self.axes, (name, ""), ticks)
        zero = self._zero
        ends = [(zero, box.top, zero, box.bottom), (box.left, box.bottom, box.right, box.bottom)]
        return [*(mark for mark in marks if mark.role != "spines"), Rules(ends, self.theme.axis)]

    def _name(self, text: str, middle: float) -> Label:
        box, cell = self.axes.box, self.cell
        place, align = (box.left - _NAME_GAP, middle), RIGHT
        if self._name_height:
            # On the side of zero that has more room, so that it stands over its bar's root.
            zero, y = self._zero, middle - (self._thickness + self._name_height) / 2 - 2
            place, align = (
                ((zero + 5, y), LEFT) if zero <= box.centre[0] else ((zero - 5, y), RIGHT)
            )
        label = cell.typesetter.label(
            text, *place, sizes.TICK, self.theme.ink, align, halo=self.theme.background, role="name"
        )
        return cell.typesetter.fit(label, cell.box.width).inside(cell.box)
