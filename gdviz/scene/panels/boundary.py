"""Two features and two labels: the samples, on a plane shaded by the model's probability."""

from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Floats, Indices, Mask
from gdviz.problems.fit import UNDECIDED
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Dots, Label, Line, Mark
from gdviz.scene.panels.samples import SamplesPanel
from gdviz.scene.parts.guides import Guide, guides_for
from gdviz.scene.parts.shading import Squares, feature_view, grid_over
from gdviz.scene.placement import beside, clearest, ink_of, round_the_edge
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_MOST_ROWS, _LONGEST_LABEL, _SAMPLE_WEIGHT = 600, 14, 3
_CHANCES = np.array([0.02, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.98])
"""Where one shade gives way to the next."""
_MIDDLES = ((_CHANCES + np.append(_CHANCES[1:], 1)) / 2).tolist()
_LINES = (0.5, 0.1, 0.9)
_DEEPEST_SHADE, _SIDE_LINE = 0.3, 0.6
"""How much of the model's colour each has."""
_ALONG_THE_LINE, _PROBES, _PLACES, _CURVED_GRID = (0.03, 0.97, 0.97), 9, 16, 64


Lines = dict[float, list[Floats]]
"""For each chance, the parts of the line along which it is predicted."""


class BoundaryPanel(SamplesPanel):
    axes: Axes

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, _MOST_ROWS)
        data, problems = self.data, [run.trace.problem for run in self.runs]
        self.axes = self.make_axes(*feature_view(data))
        self._is_curved = any(each.has_powers or each.wiring for each in problems)
        # Between the corners, a straight boundary's scores are linear.
        count = _CURVED_GRID if self._is_curved else 2
        self._grid = grid_over((self.axes.x, self.axes.y), count)
        self._plot = Squares([self.axes.box], count)
        self._zero, self._one = 0.0, 1.0
        if not problems[0].predicts_probability:
            self._zero, self._one = float(data.y.min()), float(data.y.max())
        self._drawn = data.only(self.shown)
        self._x = np.vstack([each.x for each in (self._drawn, self.held_out) if each])
        self._y = np.concatenate([each.y for each in (self._drawn, self.held_out) if each])
        self._points = self.axes.at(*self._x.T)
        """Of those that are drawn, with the held-out ones last."""
        self._levels = {chance: self._level(chance) for chance in _CHANCES.tolist()}
        self.static = [
            *self._titles(),
            *self.cell.rulers(self.axes, self.context.data_axes(*data.features)),
        ]
        self._samples = self._labelled(np.ones(len(self._y), bool), self.theme.ink)
        self._spines = self.cell.spines(self.axes)
        self._key = self._key_on_plot()
        # A straight boundary is much the same for any of them; only its sureness differs.
        guides = [e for e in guides_for(context) if e.role != "best fit" and self._is_curved]
        self._guides = [(each.first, self._guide(each)) for each in guides[:1]]

    def marks(self, moment: Moment) -> list[Mark]:
        marks: list[Mark] = []
        for run in self.runs:
            now = run.own(moment)
            values = run.position(now)
            if run in self.context.annotated:
                marks += self.annotated(run, values, self.batch(run, now), self.axes)
            else:
                marks += self.model(run, values, self.axes)
        if not self.context.annotated:
            marks += [self._spines, *self._samples, *self._key]
        time = self.runs[0].own(moment).time
        for guide in (each for first, each in self._guides if time >= first):
            marks += [e for e in guide if not isinstance(e, Label) or clear_of(marks, [e])]
        return marks

    def annotated(self, run: Run, values: Floats, batch: Indices | None, axes: Axes) -> list[Mark]:
        """The model at any values, with its mistakes."""
        marks, lines = self._plane(run, values, _LINES[:1] if self._is_curved else _LINES)
        # On a boundary that bends and splits, a number would only hop about.
        tags = [] if self._is_curved else self._chances(lines)
        if batch is not None:
            marks.append(self.rings(axes.at(*self.data.x[batch].T), axes.box))
        marks += [self._spines, *self._samples]
        scores = run.trace.problem.scores(values, self._x)
        above = scores - self._levels[0.5]
        is_wrong = np.where(self._y == self._one, above < -UNDECIDED, above > UNDECIDED)
        marks += [*self._mistakes(is_wrong.tobytes()), *tags]
        is_level = (scores[: len(self._drawn)] == scores[0]).all()
        if is_level and run.trace.problem.predicts_probability:
            percent = f"{100 * run.predict(values, self.data.x[:1])[0]:.0f}"
            words = [self.words("boundary.none", percent=percent)]
            marks += self.cell.banner(words, axes.box, run.colour)
        return marks

    def residual_ends(self, run: Run, values: Floats, rows: Indices, axes: Axes) -> Floats:
        """Seen from above, a residual is only its sample."""
        return np.array([axes.at(*self.data.x[rows].T)] * 2)

    def equation(self, values: Floats) -> list[Mark]:
        return []

    def model(self, run: Run, values: Floats, axes: Axes) -> list[Mark]:
        return self._plane(run, values, _LINES[:1])[0]

    def places(self, run: Run, rows: Indices) -> Floats:
        """A change of shade from one end of the range to the other counts as crossing the plot."""
        grid = grid_over((self.axes.x, self.axes.y), _PROBES)
        predicted = run.predictions(rows, grid)
        chances = np.clip((predicted - self._zero) / (self._one - self._zero), 0, 1)
        return np.stack([self.axes.box.width * chances, np.zeros_like(chances)], axis=-1)

    def _level(self, chance: float) -> float:
        """The score that predicts it."""
        if self.trace.problem.predicts_probability:
            return float(np.log(chance / (1 - chance)))
        return self._zero + chance * (self._one - self._zero)

    @keeps_last
    def _mistakes(self, is_wrong: bytes) -> list[Mark]:
        return self._labelled(np.frombuffer(is_wrong, bool), self.theme.error)

    def _plane(
        self, run: Run, values: Floats, chances: Sequence[float]
    ) -> tuple[list[Mark], Lines]:
        """The shades of a run that is alone, the boundary, and any lines that close in on it."""
        shading = self._plot.shading(run.trace.problem.scores(values, self._grid))
        marks: list[Mark] = []
        if len(self.runs) == 1:
            fills = (self.theme.faint(run.colour, _DEEPEST_SHADE * each) for each in _MIDDLES)
            marks += shading.bands(self._levels.values(), fills, "shade")
        lines = {chance: shading.lines(self._levels[chance]) for chance in chances}
        for chance, parts in lines.items():
            style, role = run.style.stroke(run.colour, run.style.model_width), "model"
            if chance != 0.5:
                style = self.theme.faint(run.colour, _SIDE_LINE), sizes.GHOST_WIDTH
                role = "chance"
            marks += [Line(points, *style, role=role, clip=self.axes.box) for points in parts]
        return marks, lines

    def _guide(self, guide: Guide) -> list[Mark]:
        """Another model's boundary, and its name."""
        box, heights = self.axes.box, self.trace.problem.scores(guide.values, self._grid)
        if not (parts := self._plot.shading(heights).lines(self._levels[0.5])):
            return []
        style = self.theme.ink, guide.width, guide.dash
        lines: list[Mark] = [Line(points, *style, role=guide.role, clip=box) for points in parts]
        along = ink_of(*parts, within=box)
        tags = (
            self.cell.tag(self.words.of(guide.name), at, self.theme.ink, has_halo=False)
            for at in along[:: len(along) // _PLACES + 1]
        )
        places = (each for tag in tags for each in beside(tag, 5))
        samples = self.axes.at(*self._drawn.x.T).repeat(_SAMPLE_WEIGHT, axis=0)
        return [*lines, *clearest(places, box, np.vstack([along, samples]))]

    def _chances(self, lines: Lines) -> list[Label]:
        tags = []
        for (chance, parts), along in zip(lines.items(), _ALONG_THE_LINE, strict=True):
            for points in parts:
                start, end = sorted(points[[0, -1]], key=lambda point: point[1])
                text = self.words("boundary.chance", percent=f"{100 * chance:.0f}")
                place = start + along * (end - start)
                tag = self.cell.tag(text, place, self.theme.model, role="chance")
                tags.append(tag.inside(self.axes.box.grown(-4)))
        return clear_of([], tags)

    def _keys(self) -> list[str]:
        """What each kind of dot is, in a long wording and a short one."""
        words, target = self.words, self.data.target
        labels = self.data.classes or map(words.number, (self._zero, self._one))
        zero, one = (label[:_LONGEST_LABEL] for label in labels)
        named = (words("boundary.label", target=target, label=each) for each in (one, zero))
        keys = [words("boundary.key", one=a, zero=b) for a, b in (tuple(named), (one, zero))]
        if self.held_out:
            keys = [words("boundary.held-out", key=key) for key in keys]
        return [f"{key}    {self.rows_left_out}".rstrip() for key in keys]

    def _key_on_plot(self) -> list[Label]:
        """For the first of several bare panels, which have no note."""
        if not (self.cell.is_bare and self.runs[0] is self.context.framed[0]):
            return []
        box = self.axes.box
        tag = self.cell.tag(self._keys()[-1], box.centre, self.theme.ink, role="key")
        return clearest(round_the_edge(tag, box), box, self.axes.at(*self._drawn.x.T))

    def _titles(self) -> list[Mark]:
        words = self.words
        title = words.plural("boundary.heading", len(self.runs))
        keys = self._keys()
        if not self.context.annotated:
            return self.cell.heading(title) + self.cell.note(*keys)
        asides = words("boundary.wrong"), words("boundary.wrong.short")
        heading = self.cell.heading(title, *asides, colour=self.theme.error)
        shade = (
            "boundary.shade" if self.trace.problem.predicts_probability else "boundary.predicted"
        )
        shades = [words(shade, key=key) for key in keys]
        return heading + self.cell.note(
            *(words("boundary.sure", shade=e) for e in shades), *shades, keys[1]
        )

    def _labelled(self, chosen: Mask, colour: str) -> list[Mark]:
        """Discs for one label, and rings of about the same size for the other."""
        is_held_out = np.arange(len(chosen)) >= len(self._drawn)

        def by_label(among: Mask) -> list[Floats]:
            return [self._points[chosen & among & (self._y == y)] for y in (self._one, self._zero)]

        (ones, zeros), radius, box = by_label(~is_held_out), self.radius + 0.9, self.axes.box
        marks: list[Mark] = [
            Dots(ones, colour, radius, role="ones"),
            Dots(zeros, self.theme.background, radius - 1.2, colour, role="zeros"),
        ]
        if self.held_out:
            ones, zeros = by_label(is_held_out)
            marks += [
                self.diamonds(ones, colour, box, is_filled=True),
                self.diamonds(zeros, colour, box),
            ]
        return marks
