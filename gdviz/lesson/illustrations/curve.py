"""Illustrations with the loss against one parameter beside the samples."""

from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from gdviz.lesson.illustrations.illustration import Spans, WithSamples
from gdviz.lesson.latex import DIGITS
from gdviz.lesson.slide import Slide
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Dots, Label, Line, Mark
from gdviz.scene.parts.map_penalty import unpenalised_ring
from gdviz.scene.parts.slice import Slice
from gdviz.scene.parts.slice_marks import SliceMarks
from gdviz.scene.parts.slice_view import loss_scale
from gdviz.scene.placement import beside, clearest, ink_of
from gdviz.scene.scales import Scale

_TRIES, _TRY_RADIUS, _FOOTPRINT_RADIUS, _GHOST = 9, 4, 3.2, 0.3
_FLAT = 1e-3
"""A tangent's gradient on the page."""
_FINE_POINTS, _KEPT = 401, 16
_NUDGE = 0.1
"""As a fraction of the way across the curve."""


class WithCurve(WithSamples):
    plots = 2
    has_own_curve = False
    """Whether it draws the curve in its own way, and not through `on_curve`."""

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        visual, self.cell = self.visual, self.contexts[1].cell
        self.cut = cut = Slice(self.trace.problem, visual.begin, visual.parameter, visual.batch)
        reach = float(self.trace.problem.typical_sizes()[visual.parameter])
        bottom = cut.lowest_nearby()
        stops = visual.stops or (cut.position, self.trace.values[visual.row + 1, visual.parameter])
        if self.trace.problem.penalty and not visual.stops:
            # Room for where the bottom would be with no penalty.
            alone = cut.unpenalised.lowest_nearby()
            stops = (*stops, bottom + 1.15 * (alone - bottom))
        half = max(abs(stop - bottom) for stop in stops) or reach
        self.bottom, self.ends = bottom, (bottom - half, bottom + half)
        if cut.position > bottom:
            self.ends = self.ends[::-1]
        self.plot_samples([visual.end, *(cut.moved_to(each).values for each in self.visited())])
        heights = cut.heights(np.linspace(*self.ends, 21))
        low = 0 if heights.min() < 0.5 * heights.max() or visual.kind == "pull" else heights.min()
        y = Scale.around([low, heights.max() + 0.06 * (heights.max() - low)], 0.15)
        self.axes = self.cell.axes(Scale.around(self.ends, 0.15), loss_scale(low, y.low, y.high))
        name, loss = self.trace.problem.label(visual.parameter, self.words), self.fit.loss_name
        if visual.batch is not None:
            loss = self.words("parabola.batch-loss", loss=loss)
        self.loss_name = loss
        x_name, problem = (
            self.fit.axis_name(visual.parameter, self.axes.box.width),
            self.trace.problem,
        )
        if (
            problem.is_weighted_sum
            and len(problem.parameters) > 2
            and not problem.is_intercept[visual.parameter]
        ):
            # Beside a plot of the feature itself, its bare name would be taken for that.
            if not self.words.has_symbols:
                x_name = self.words("axis.weight-of", feature=name)
            name = self.words.weight(visual.parameter + 1)
        self.static += self.cell.heading(self.words("parabola.heading", loss=loss, parameter=name))
        self.static += self.cell.rulers(self.axes, (x_name, loss))
        self.drawn = lru_cache(maxsize=_KEPT)(self._draw_at)

    def visited(self) -> tuple[float, ...]:
        """The parameter's extremes. Most slides share them, so that the plot keeps its scale."""
        return self.ends

    def _draw_at(self, position: float) -> SliceMarks:
        return SliceMarks(self.cut.moved_to(position), self.axes, self.cell)

    def on_curve(self, here: SliceMarks, *over: Mark) -> list[Mark]:
        """The curve, whatever goes over it, the dot and its loss."""
        curve = [] if self._parabola else [here.curve(self.theme.error)]
        return [*curve, *over, here.dot(self.theme.model), *self.loss_note(here)]

    def cached(self, progress: float) -> list[Mark]:
        return self._parabola

    @cached_property
    def _parabola(self) -> list[Mark]:
        """One serves every frame. Any other curve is drawn anew, to pass through the dot."""
        is_one = self.trace.problem.hessian is not None and not self.has_own_curve
        return [self.drawn(self.cut.position).curve(self.theme.error)] if is_one else []

    def loss_note(self, here: SliceMarks) -> list[Mark]:
        loss = self.words.amount(here.cut.height, DIGITS)
        text = self.words("slide.loss-note", loss=self.loss_name, value=loss)
        return self.cell.note(text, colour=self.theme.error, role="loss")


class Sweep(WithCurve):
    seconds = 5.0
    moves = ((0.2, 0.9),)
    has_own_curve = True

    def marks(self, progress: float) -> list[Mark]:
        theme, (first, last), (fraction,) = self.theme, self.ends, self.fractions(progress)
        here = self.drawn(position := first + fraction * (last - first))
        return [
            *self.model(here.cut.values),
            *self.loss_note(here),
            here.curve(theme.faint(theme.error, 0.6), (min(first, position), max(first, position))),
            self._tries(int(fraction * (_TRIES - 1) + 1e-9) + 1),
            here.dot(theme.model),
        ]

    @keeps_last
    def _tries(self, count: int) -> Dots:
        tried = np.linspace(*self.ends, _TRIES)[:count]
        points = self.axes.at(tried, self.cut.heights(tried))
        return Dots(points, self.theme.error, _TRY_RADIUS, role="tries", clip=self.axes.box)


class Tangent(WithCurve):
    seconds, still_at = 6.0, 0.2
    moves = ((0.1, 0.33), (0.6, 0.83))

    def marks(self, progress: float) -> list[Mark]:
        # It pauses at the bottom, where it is flat.
        fraction = sum(self.fractions(progress)) / 2
        here = self.drawn(self.ends[0] + fraction * (self.ends[1] - self.ends[0]))
        is_flat = fraction == 0.5 and abs(here.gradient_on_page(here.cut.derivative)) < _FLAT
        derivative = 0 if is_flat else here.cut.derivative
        marks = self.on_curve(here, *here.tangent(derivative))
        return [*self.model(here.cut.values), *marks, *here.numbers(derivative, None)]


class Nudge(WithCurve):
    """The parameter moves a little, and so do the predictions and the loss."""

    seconds = 6.0
    moves = ((0.05, 0.13), (0.3, 0.38), (0.55, 0.63), (0.8, 0.88))

    def marks(self, progress: float) -> list[Mark]:
        swing = np.dot(self.fractions(progress), [1, -1, 1, -1])
        here = self.drawn(self.cut.position + swing * _NUDGE * (self.ends[1] - self.ends[0]))
        return self.model(here.cut.values) + self.on_curve(here)


class Terms(WithCurve):
    """Each residual lights up with its term, and the tangent comes with their total."""

    @classmethod
    def spans(cls, slide: Slide) -> Spans:
        return [(1 - 1 / len(slide.formulas), 1 - 0.5 / len(slide.formulas))]

    def marks(self, progress: float) -> list[Mark]:
        here, (grown,) = self.drawn(self.cut.position), self.fractions(progress)
        derivative = self.trace.derivatives[self.visual.row, self.visual.parameter]
        marks = self.on_curve(here, *here.tangent(derivative, grown))
        numbers = here.numbers(derivative, None, grown)
        return [*self.lit_model(self.visual.begin, progress), *marks, *numbers]


class FitTerms(WithCurve):
    """The same with no tangent, because the penalty's term is still to come."""

    def marks(self, progress: float) -> list[Mark]:
        here = self.drawn(self.cut.position)
        return [*self.lit_model(self.visual.begin, progress), *self.on_curve(here)]


class Pull(WithCurve):
    """The penalty is added to the curve bit by bit, and the bottom slides towards 0."""

    seconds = 6.0
    moves = ((0.25, 0.75),)
    has_own_curve = True

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        super().__init__(slide, context)
        self._alone = self.cut.unpenalised
        self._along = self.axes.x.spread(_FINE_POINTS)
        self._fit = self._alone.heights(self._along)
        self._penalty = self.cut.heights(self._along) - self._fit

    def marks(self, progress: float) -> list[Mark]:
        (fraction,), theme, box = self.fractions(progress), self.theme, self.axes.box
        heights = self._fit + fraction * self._penalty
        points, lowest = self.axes.at(self._along, heights), int(heights.argmin())
        alone, penalty = (self.axes.at(self._along, each) for each in (self._fit, self._penalty))
        lines: list[Mark] = [
            Line(
                alone,
                theme.muted,
                sizes.GHOST_WIDTH,
                sizes.GUIDE_DASH,
                role="unpenalised",
                clip=box,
            ),
            Line(penalty, theme.ink, sizes.GHOST_WIDTH, (1.6, 2.6), role="penalty", clip=box),
            Line(points, theme.error, sizes.CURVE_WIDTH, role="curve", clip=box),
            unpenalised_ring(alone[self._fit.argmin()], theme, box),
            Dots(points[lowest], theme.model, sizes.DOT_RADIUS, theme.background, role="dot"),
        ]
        key = self.words("slide.pull.key", loss=self._alone.problem.loss_name)
        return [
            *self.model(self.cut.moved_to(self._along[lowest]).values),
            *lines,
            *self.cell.note(key),
        ]


class Step(WithCurve):
    seconds = 5.0
    moves = ((0.25, 0.38), (0.75, 0.95))

    def marks(self, progress: float) -> list[Mark]:
        place = self.visual.row, self.visual.parameter
        derivative, move = self.trace.derivatives[place], -self.trace.steps[place]
        arrow, moved = self.fractions(progress)
        then, now = self.drawn(self.cut.position), self.drawn(self.cut.position + moved * move)
        marks = self.on_curve(now, *then.tangent(derivative), *then.step(move, arrow))
        model, numbers = self.model(now.cut.values), then.numbers(derivative, move, 1, arrow)
        return [*model, *marks, *numbers, *(self._plain_landing(numbers) if arrow == 1 else [])]

    def _plain_landing(self, taken: list[Label]) -> list[Mark]:
        """Where the derivative alone would have led, if momentum takes it visibly elsewhere."""
        row, parameter, rates = (
            self.visual.row,
            self.visual.parameter,
            self.trace.rates_at(self.visual.row),
        )
        if rates is None or not self.trace.settings.has_velocity:
            return []
        plain = self.drawn(
            self.cut.position - rates[parameter] * self.trace.derivatives[row, parameter]
        )
        end = self.drawn(self.visual.end[parameter])
        if abs(plain.point[0] - end.point[0]) < 2 * sizes.DOT_RADIUS or not plain.is_in_view:
            return []
        tag = self.cell.tag(self.words("tag.no-momentum"), plain.point, self.theme.muted)
        ink = ink_of(plain.curve(self.theme.error).points, within=self.axes.box)
        ring = Dots(plain.point, self.theme.background, 2.5, self.theme.muted, role="plain step")
        return [ring, *clearest(beside(tag, 8), self.axes.box, ink, [each.box for each in taken])]


class Shrinking(WithCurve):
    """One step after another along the same curve."""

    seconds = 8.0
    arrow_and_move: Spans = (0.2, 0.5), (0.65, 1)
    """As fractions of a step's time."""

    @classmethod
    def spans(cls, slide: Slide) -> Spans:
        """Each move lands as its formula comes. The first formula is the rate."""
        steps, count = range(1, len(slide.visual.stops)), len(slide.formulas)
        return [((n + a) / count, (n + b) / count) for n in steps for a, b in cls.arrow_and_move]

    def time(self, moves: list[float]) -> float:
        return sum(moves)

    def marks(self, progress: float) -> list[Mark]:
        stops, fractions = self.visual.stops, self.fractions(progress)
        time = self.time(fractions[1::2])
        last, (earlier, footprints) = self.drawn(stops[int(time)]), self._left_behind(int(time) + 1)
        over = list(last.tangent(last.cut.derivative))
        for (stop, following), grown in zip(pairwise(stops), fractions[::2], strict=True):
            over += self.drawn(stop).step(following - stop, grown)
        now = self.drawn(float(np.interp(time, range(len(stops)), stops)))
        return [*earlier, *self.model(now.cut.values), *self.on_curve(now, *over, footprints)]

    @keeps_last
    def _left_behind(self, count: int) -> tuple[list[Line], Dots]:
        """The model and the dot at the first stops."""
        theme, reached = self.theme, np.array(self.visual.stops[:count])
        points = self.axes.at(reached, self.cut.heights(reached))
        earlier = [
            Line(mark.points, theme.faint(theme.model, _GHOST), sizes.GHOST_WIDTH, clip=mark.clip)
            for stop in reached
            for mark in self.fit.model(self.run, self.cut.moved_to(stop).values, self.fit.axes)
            if isinstance(mark, Line)
        ]
        return earlier, Dots(points, theme.model, _FOOTPRINT_RADIUS, role="footprints")


class Overshoot(Shrinking):
    """The dot jumps. Rolling through the bottom, it would seem to find the answer and coast on."""

    arrow_and_move = (0.2, 0.7), (0.99, 1)

    def visited(self) -> tuple[float, ...]:
        return self.visual.stops

    def time(self, moves: list[float]) -> float:
        return sum(map(round, moves))
