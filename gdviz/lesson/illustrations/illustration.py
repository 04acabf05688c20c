"""What every illustration must do, and the plot of the samples that most of them have."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.lesson.slide import Slide
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import ease
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Dots, Drawing, Label, Line, Mark, segments
from gdviz.scene.panels.defaults import has_boundary
from gdviz.scene.panels.registry import fit_panel
from gdviz.scene.placement import beside, clearest, ink_of

_LIT_WIDTH, _DIMMED, _HALO, _HALO_OPACITY = 5, 0.3, 6, 0.4
_ALONG_A_BAR, _DOT_WEIGHT = (0.5, 0.75, 0.25), 20
"""Where a number may stand; and how much worse it is to cover a sample than a bit of a line."""

Spans = Sequence[tuple[float, float]]


def formulas_up(slide: Slide, progress: float) -> int:
    """The first is there from the start, and the rest come at even intervals."""
    return min(1 + int(progress * len(slide.formulas) + 1e-9), len(slide.formulas))


def sample_in_hand(slide: Slide, progress: float) -> int | None:
    """The one that the newest formula is about."""
    is_going = slide.formulas and progress < 1
    return slide.formulas[formulas_up(slide, progress) - 1].sample if is_going else None


class Illustration(ABC):
    seconds = 1.5
    """The least time that it needs."""
    moves: Spans = ()
    """When each begins and ends, as fractions of its time."""
    still_at = 1.0
    """The progress at which one picture of it says most."""
    plots = 1

    def __init__(self, slide: Slide, context: PanelContext) -> None:
        """The context's cell is the room for the whole illustration."""
        self.slide, self.visual, self._spans = slide, slide.visual, self.spans(slide)
        self.run, self.trace, cell = context.runs[0], context.trace, context.cell
        self.theme, self.words = cell.theme, cell.words
        columns = self.plots if cell.box.width > 0.9 * cell.box.height else 1
        boxes = cell.box.grid(self.plots, columns, sizes.GAP)
        self.contexts = [replace(context, cell=replace(cell, box=box)) for box in boxes]
        self.static: list[Mark] = []

    @classmethod
    def spans(cls, slide: Slide) -> Spans:
        return cls.moves

    @classmethod
    def settled(cls, slide: Slide, spans: Spans, progress: float) -> float:
        """One progress for all that look like this one, so that equal frames are drawn once."""
        shown = formulas_up(slide, progress)
        is_still = shown == len(slide.formulas) and all(end <= progress for _, end in spans)
        if is_still and sample_in_hand(slide, progress) is None:
            return 1
        beat = (shown - 1) / len(slide.formulas) if slide.formulas else 0
        return max([beat, *(min(progress, end) for begin, end in spans if begin < progress)])

    def fractions(self, progress: float) -> list[float]:
        """How far each of its moves has got, starting and stopping gently."""
        return [ease((progress - begin) / (end - begin)) for begin, end in self._spans]

    @abstractmethod
    def marks(self, progress: float) -> list[Mark]: ...

    def cached(self, progress: float) -> list[Mark]:
        """Under its other marks. These seldom change, and are not drawn again when those do."""
        return []

    def at(self, progress: float) -> Drawing:
        return Drawing(self.static, self.cached(progress), self.marks(progress))


class WithSamples(Illustration):
    """Its first plot has the samples and the model."""

    has_numbers = True
    """Whether a residual that is lit also has its number."""

    def plot_samples(self, in_view: Sequence[Floats]) -> None:
        """The model stays in the plot at each of these values, and at any between them."""
        self.fit = fit_panel(self.contexts[0], in_view)
        self.static += self.fit.static
        if self.trace.has_batches and self.visual.batch is None:
            self.static = [mark for mark in self.static if mark.role != "aside"]

    def model(self, values: Floats) -> list[Mark]:
        return list(self._model(*values.tolist()))

    @keeps_last
    def _model(self, *parameters: float) -> list[Mark]:
        values = np.array(parameters)
        marks = self.fit.annotated(self.run, values, self.visual.batch, self.fit.axes)
        trace, words = self.trace, self.words
        is_a_line = trace.problem.is_straight or trace.problem.predicts_probability
        if not (trace.settings.is_scaled and is_a_line and len(values) == 2):
            return marks + self.fit.equation(values)
        # The arithmetic is in z, and a second slope in the data's units would contradict it.
        line = words.sum([f"{words.number(values[0])} × z", words.number(values[1])])
        text = words("slide.z-equation", target=self.fit.data.target, line=line)
        if trace.problem.predicts_probability:
            text = words("slide.z-equation", target=words("term.score"), line=line)
        return marks + self.fit.cell.note(text, colour=self.theme.model, role="equation")

    def dimmed(self, marks: list[Mark], strength: float) -> list[Mark]:
        """With fainter residuals."""
        colour = self.theme.faint(self.theme.error, strength)
        return [
            replace(e, colour=colour) if isinstance(e, Line) and e.role == "residuals" else e
            for e in marks
        ]

    def lit_model(self, values: Floats, progress: float) -> list[Mark]:
        """With a number on each residual whose formula is up, and the newest picked out."""
        is_in_hand = sample_in_hand(self.slide, progress) is not None
        return list(self._lit(values.tolist(), formulas_up(self.slide, progress), is_in_hand))

    @keeps_last
    def _lit(self, parameters: list[float], formulas: int, is_in_hand: bool) -> list[Mark]:
        values = np.array(parameters)
        marks, theme, box = self.model(values), self.theme, self.fit.axes.box
        samples = (each.sample for each in self.slide.formulas[:formulas])
        if not len(rows := np.array([each for each in samples if each is not None], int)):
            return marks
        ends = self.fit.residual_ends(self.run, values, rows, self.fit.axes)
        lit = ends[:, -1:] if is_in_hand else ends
        marks = self.dimmed(marks, _DIMMED)
        width = _LIT_WIDTH if is_in_hand else sizes.CURVE_WIDTH
        if has_boundary(self.trace):
            marks.append(Dots(lit[0], theme.error, self.fit.radius + _HALO, opacity=_HALO_OPACITY))
        else:
            marks.append(Line(segments(*lit), theme.error, width, role="lit residual", clip=box))
            marks.append(Dots(lit[0], theme.ink, self.fit.radius + 1, theme.background))
        if not self.has_numbers:
            return marks
        return [*marks, *self._numbers(values, rows, ends, marks)]

    def _numbers(
        self, values: Floats, rows: Indices, ends: Floats, marks: list[Mark]
    ) -> list[Label]:
        data, box, labels = self.fit.data, self.fit.axes.box, list[Label]()
        residuals = data.y[rows] - self.run.predict(values, data.x[rows])
        lines = [mark.points for mark in marks if mark.role == "model" and isinstance(mark, Line)]
        # All of them, and not only those that are lit so far, or a number would change sides.
        every = np.array([each.sample for each in self.slide.formulas if each.sample is not None])
        bars = self.fit.residual_ends(self.run, values, every, self.fit.axes)
        ink = np.vstack(
            [ink_of(segments(*bars), *lines, within=box), bars[0].repeat(_DOT_WEIGHT, axis=0)]
        )
        for residual, sample, prediction in zip(residuals, *ends, strict=True):
            # As in the formula, a whole number keeps all its digits.
            digits = len(f"{abs(residual):.0f}") if 1e5 <= abs(residual) < 1e7 else 5
            text, cell = self.words.number(residual, digits), self.fit.cell
            points = prediction + np.outer(_ALONG_A_BAR, sample - prediction)
            tags = (cell.tag(text, point, self.theme.error, role="residual") for point in points)
            places = [each for tag in tags for each in beside(tag, 7, ["right", "left"])]
            taken = [each.box for each in (*marks, *labels) if isinstance(each, Label)]
            labels += clearest(places, box, ink, taken)
        return labels
