"""One feature: the samples, the model's curve through them, and the residuals."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Line, Mark, Shape, segments
from gdviz.scene.panels.fit_names import FitNames
from gdviz.scene.panels.model import ModelPanel
from gdviz.scene.parts.ghosts import Ghosts
from gdviz.scene.parts.guides import Guide, guides_for
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.ticks import probabilities
from gdviz.scene.timeline import Moment

_MOST_ROWS, _ALL_RESIDUALS, _CURVE_POINTS, _PROBES = 1500, 150, 90, 12
_CLOSER_PROBES = 40
"""A curve that overfits may bulge between two samples."""
_ALL_MISSES, _HELD_OUT_BAR = 40, 0.45
_GHOST, _OTHER_EXTREME, _SWEPT, _UNIT, _CROWDED_INK = 0.25, 0.45, 0.08, 0.5, 0.62
"""How much of its colour each keeps."""
_SWING_NAMED_AT, _SWING_NAMED_FROM = 0.55, 24
_SHRUNK = 0.95
_FAR_FROM_ZERO = 4
"""In widths of the plot."""
_MOST_UNITS, _ROOM_FOR_UNITS = 4, 0.3


class FitPanel(ModelPanel):
    def __init__(self, context: PanelContext, also: Sequence[Floats] = ()) -> None:
        """The model is kept in view at the values in `also`, as well as along the run."""
        super().__init__(context, _MOST_ROWS)
        problem, theme, self.x = self.trace.problem, self.theme, self.data.x[:, 0]
        self.bars = self.rows_with_bars(self.x, _ALL_RESIDUALS)
        is_crowded = len(self.bars) < len(self.shown)
        self._ink = theme.faint(theme.ink, _CROWDED_INK) if is_crowded else theme.ink
        x, layer = self._x_scale(), problem.wiring
        is_a_sum_of_few = layer and layer.sizes[-1] <= _MOST_UNITS and problem.has_squared_residuals
        self._has_units = bool(context.annotated and is_a_sum_of_few)
        self._mean_y = self.data.y.mean()
        # A curve may shoot off beyond the samples, so it is kept in view only among them.
        seen = x if problem.is_straight else Scale.around(self.x, 0)
        self.probes = seen.spread(_CLOSER_PROBES if self.held_out else _PROBES)[:, None]
        self.axes = self.cell.axes(*context.view or (x, self._y_scale_with_units(also)))
        has_room = problem.is_straight or (not layer and self._equation_fits(brief=True))
        self._has_equation = bool(context.annotated) and has_room
        self._is_brief = self._has_equation and not self._equation_fits(brief=False)
        self._has_guides = bool(self.held_out) or any(
            run.trace.problem.penalty for run in context.framed
        )
        self._ghosts = [
            Ghosts(
                run,
                lambda row: self._faint(row, _GHOST),
                self.axes.box,
                only_first=context.is_draft,
            )
            for run in self.runs
            if len(self.runs) == 1 and not (layer or run.swings or self._has_guides)
        ]
        self._with_bars = lru_cache(maxsize=2)(partial(self._dots, self.bars))
        self._guides = guides_for(context)
        self._later_guides = [(e.first, self._guide(e, self.axes)) for e in self._guides if e.first]
        self.static = [*self._titles(), *self._rulers(), *self.backdrop(self.axes)]
        if not also:
            self.plan_close_up()
        has_ghost = any(ghosts.before(Moment(1)) for ghosts in self._ghosts)
        self._names = FitNames(self, self._guides, has_ghost)

    def cached(self, moment: Moment) -> list[Mark]:
        now = self.runs[0].own(moment)
        ghosts = [line for ghosts in self._ghosts for line in ghosts.before(now)]
        return ghosts + [line for row, line in self._later_guides if now.time >= row]

    def marks(self, moment: Moment) -> list[Mark]:
        run, marks = self.runs[0], list[Mark]()
        now = run.own(moment)
        if len(self.runs) == 1 and (row := run.other_extreme(now)) is not None:
            marks += self._swing(row, run.position(now))
        marks += super().marks(moment)
        marks += self._names.at(now, marks)
        if self._has_guides and not self.covered:
            # The model passes through their names, and must not be cut by them.
            marks.sort(key=lambda mark: mark.role == "model")
        return [*marks, *self.equation(run.position(now))]

    def equation(self, values: Floats) -> list[Mark]:
        if not self._has_equation:
            return []
        text = self._equation(values, brief=self._is_brief)
        return self.cell.note(text, colour=self.theme.model, role="equation")

    def backdrop(self, axes: Axes) -> list[Mark]:
        samples = Dots(self._samples(self.shown, axes), self._ink, self.radius, role="samples")
        guides, held_out = [self._guide(each, axes) for each in self._guides if not each.first], []
        if self.held_out:
            points = axes.at(self.held_out.x[:, 0], self.held_out.y)
            held_out.append(self.diamonds(points, self.theme.ink, axes.box))
        return [*guides, samples, *held_out]

    def model(self, run: Run, values: Floats, axes: Axes) -> list[Mark]:
        return [self._curve(run, values, axes)]

    def residual_ends(self, run: Run, values: Floats, rows: Indices, axes: Axes) -> Floats:
        return np.array([self._samples(rows, axes), self._predictions(run, values, rows, axes)])

    def annotated(self, run: Run, values: Floats, batch: Indices | None, axes: Axes) -> list[Mark]:
        rows, box = self.bars if batch is None else batch, axes.box
        dots = self._with_bars(axes) if batch is None else self._dots(rows, axes)
        samples, predictions = dots.points, self._predictions(run, values, rows, axes)
        return [
            *self._hidden_units(run, values, axes),
            *self._misses(run, values, axes),
            self.residuals(samples, predictions, box),
            *([] if batch is None else [self.rings(samples, box)]),
            dots,
            self._curve(run, values, axes),
        ]

    def _misses(self, run: Run, values: Floats, axes: Axes) -> list[Mark]:
        """The residuals of the held-out samples, if they are few. They stop at each one's rim."""
        if not (held := self.held_out) or len(held) > _ALL_MISSES:
            return []
        samples, curve = axes.at(held.x[:, 0], [held.y, run.predict(values, held.x)])
        samples[:, 1] += np.clip(curve[:, 1] - samples[:, 1], -self.radius - 1, self.radius + 1)
        colour = self.theme.faint(self.theme.ink, _HELD_OUT_BAR)
        return [Line(segments(samples, curve), colour, 1.2, role="misses", clip=axes.box)]

    def _guide(self, guide: Guide, axes: Axes) -> Line:
        line = self.guide(
            self._curve(self.runs[0], guide.values, axes).points, guide.role, axes.box
        )
        return replace(line, dash=guide.dash, width=guide.width)

    def _samples(self, rows: Indices, axes: Axes) -> Floats:
        return axes.at(self.x[rows], self.data.y[rows])

    def _dots(self, rows: Indices, axes: Axes) -> Dots:
        """Drawn again, over the ends of their residuals."""
        return Dots(self._samples(rows, axes), self._ink, self.radius, clip=axes.box)

    def _predictions(self, run: Run, values: Floats, rows: Indices, axes: Axes) -> Floats:
        x = self.data.x.take(rows, axis=0)
        return axes.at(x[:, 0], run.predict(values, x))

    def _curve(self, run: Run, values: Floats, axes: Axes) -> Line:
        x = axes.x.spread(2 if run.trace.problem.is_straight else _CURVE_POINTS)
        points = axes.at(x, run.predict(values, x[:, None]))
        stroke = run.style.stroke(run.colour, run.style.model_width)
        return Line(points, *stroke, role="model", clip=axes.box)

    def _faint(self, row: int, strength: float) -> Line:
        run = self.runs[0]
        line = self._curve(run, run.trace.values[row], self.axes)
        colour = self.theme.faint(run.colour, strength)
        return replace(line, colour=colour, width=sizes.GHOST_WIDTH, role="ghost")

    def _swing(self, row: int, values: Floats) -> list[Mark]:
        """The model as it was at the other extreme, with its name, and all that it swept over."""
        run, box = self.runs[0], self.axes.box
        before = replace(self._faint(row, _OTHER_EXTREME), width=sizes.LINE_WIDTH)
        now = self._curve(run, values, self.axes).points
        swept = np.vstack([before.points, now[::-1]])
        marks = [Shape(swept, run.colour, role="swing", clip=box, opacity=_SWEPT), before]
        x = box.left + _SWING_NAMED_AT * box.width
        y, level = (np.interp(x, *line.T) for line in (before.points, now))
        tag = self.cell.tag(self.words("tag.step-before"), (x, y), run.colour, role="step before")
        is_clear = (
            abs(y - level) > _SWING_NAMED_FROM
            and box.grown(-_SWING_NAMED_FROM).has(np.array([x, y]))
            and box.encloses(tag.box)
        )
        return [*marks, tag] if is_clear else [*marks]

    def _hidden_units(self, run: Run, values: Floats, axes: Axes) -> list[Mark]:
        """Each is moved to the samples' mean. Where they really lie, they would squash the rest."""
        if not self._has_units:
            return []
        x, colour = axes.x.spread(_CURVE_POINTS), self.theme.faint(run.colour, _UNIT)
        curves = run.trace.problem.unit_curves(values, x[:, None])
        curves = curves - curves.mean(axis=1, keepdims=True) + self._mean_y
        style = colour, sizes.GHOST_WIDTH
        return [Line(each, *style, role="unit", clip=axes.box) for each in axes.at(x, curves)]

    def _y_scale_with_units(self, also: Sequence[Floats]) -> Scale:
        y = self.y_scale(also)
        return Scale.around([y.low, y.high], _ROOM_FOR_UNITS if self._has_units else 0)

    def _x_scale(self) -> Scale:
        every = self.with_held_out(lambda data: data.x[:, 0])
        low, high = every.min(), every.max()
        # The intercept is where the line meets x = 0, so that is shown if it is close.
        has_two = all(len(run.trace.parameters) == 2 for run in self.context.peers or self.runs[:1])
        if 0 < low < 0.3 * high and not self.data.dates and has_two:
            return Scale(0, high * 1.08)
        scale = Scale.around([low, high], 0.06)
        return replace(scale, kind="date") if self.data.dates else scale

    def _equation(self, values: Floats, *, brief: bool) -> str:
        return self.trace.problem.equation(values, self.words, brief=brief)

    def _equation_fits(self, *, brief: bool) -> bool:
        """All through the run, so that it keeps one wording."""
        values = self.runs[0].values_in_view
        texts = (
            self._equation(each, brief=brief)
            for each in values[[0, 1 % len(values), len(values) // 2, -1]]
        )
        widest = max(self.cell.typesetter.width(text, sizes.NOTE) for text in texts)
        return _SHRUNK * widest <= self.cell.box.width

    def _titles(self) -> list[Mark]:
        words, model_key = self.words, self.trace.problem.model_key
        title = words.plural(f"fit.heading.{model_key}", len(self.runs))
        key = "samples.residuals" if len(self.bars) == len(self.shown) else "samples.some-residuals"
        asides = [words("samples.batch" if self.trace.has_batches else key)]
        if self.rows_left_out:
            heading = self.cell.heading(title, self.rows_left_out)
        else:
            asides = asides if self.context.annotated else []
            heading = self.cell.heading(title, *asides, colour=self.theme.error)
        units = self.cell.note(words("fit.units"), words("fit.units.short"))
        return heading + units if self._has_units else heading

    def _rulers(self) -> list[Mark]:
        data, ticks, y_name = self.data, None, self.data.target
        if self.trace.problem.predicts_probability:
            ticks = self.cell.x_ticks(self.axes), probabilities(self.words)
        if self.trace.problem.predicts_probability and data.classes:
            y_name = self.words("equation.probability", target=data.target, label=data.classes[1])
        x_name, x = data.features[0], self.axes.x
        if (
            self._has_equation
            and not self.trace.settings.is_scaled
            and x.kind == "linear"
            and x.low > _FAR_FROM_ZERO * x.span
        ):
            # The line turns about x = 0, so here a change of slope looks like a lift.
            far = self.words("axis.far-from-zero", name=x_name)
            x_name = self.cell.typesetter.first_fitting(
                [far, x_name], sizes.AXIS_NAME, self.axes.box.width
            )
        return self.cell.rulers(self.axes, self.context.data_axes(x_name, y_name), ticks)
