"""Two features and two labels: the samples, on a plane shaded by the model's probability."""

from dataclasses import replace

import numpy as np
from contourpy import contour_generator

from gdviz.arrays import Floats, Indices, Mask
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Label, Line, Mark, Shape
from gdviz.scene.panels.samples import SamplesPanel
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_MOST_ROWS, _LONGEST_LABEL = 600, 14
_CHANCES = np.array([0.02, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.98])
"""Where one shade gives way to the next."""
_LINES = (0.5, 0.1, 0.9)
_DEEPEST_SHADE, _SIDE_LINE = 0.3, 0.6
"""How much of the model's colour each has."""
_ALONG_THE_LINE, _PROBES = (0.03, 0.97, 0.97), 9


class BoundaryPanel(SamplesPanel):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, _MOST_ROWS)
        data = self.data
        self.axes = self.make_axes(*(Scale.around(column) for column in data.x.T))
        self._points = self.axes.at(*data.x[self.shown].T)
        self._is_one = data.y[self.shown] == 1
        self.static = [
            *self._titles(),
            *self.cell.rulers(self.axes, (data.features[0], data.features[1])),
        ]
        self._samples = self._labelled(np.ones(len(self.shown), bool), self.theme.ink)

    def dynamic(self, moment: Moment) -> list[Mark]:
        under, over = list[Mark](), list[Mark]()
        for run in self.runs:
            values = run.position(moment)
            if run not in self.context.annotated:
                under += self._lines(run, values, [0.5])[0.5]
                continue
            lines = self._lines(run, values, list(_LINES))
            under += self._shades(run, values) + [line for each in lines.values() for line in each]
            if (batch := self.batch(run, moment)) is not None:
                under.append(self.rings(self.axes.at(*self.data.x[batch].T), self.axes.box))
            scores = run.trace.problem.scores(values, self.data.x[self.shown])
            over += self._labelled(np.where(self._is_one, scores < 0, scores > 0), self.theme.error)
            over += self._chances(lines)
            if not np.ptp(scores):
                percent = f"{100 * run.predict(values, self.data.x[:1])[0]:.0f}"
                words = [self.words("boundary.none", percent=percent)]
                over += self.cell.banner(words, self.axes.box, run.colour)
        return [*under, self.cell.spines(self.axes), *self._samples, *over]

    def places(self, run: Run, rows: Indices) -> Floats:
        """A change of shade from one end of the range to the other counts as crossing the plot."""
        grid = self._grid(_PROBES).reshape(-1, 2)
        chances = np.array([run.predict(values, grid) for values in run.trace.values[rows]])
        return np.stack([self.axes.box.width * chances, np.zeros_like(chances)], axis=-1)

    def _grid(self, count: int) -> Floats:
        return np.stack(np.meshgrid(self.axes.x.spread(count), self.axes.y.spread(count)), axis=-1)

    def _scores(self, run: Run, values: Floats) -> tuple[Floats, Floats, Floats]:
        """Across, down and the log-odds, at the corners: in between, they are linear."""
        grid = self._grid(2)
        scores = run.trace.problem.scores(values, grid.reshape(-1, 2)).reshape(2, 2)
        points = self.axes.at(grid[..., 0], grid[..., 1])
        return points[..., 0], points[..., 1], scores

    def _shades(self, run: Run, values: Floats) -> list[Mark]:
        """From the palest up, each painted over the last."""
        tracer = contour_generator(*self._scores(run, values), fill_type="OuterCode")
        middles = (_CHANCES + np.append(_CHANCES[1:], 1)) / 2
        marks: list[Mark] = []
        for chance, middle in zip(_CHANCES, middles, strict=True):
            fill = self.theme.faint(run.colour, _DEEPEST_SHADE * middle)
            for points, codes in zip(*tracer.filled(_log_odds(chance), np.inf), strict=True):
                marks.append(Shape(np.asarray(points), fill, codes=np.asarray(codes), role="shade"))
        return marks

    def _lines(self, run: Run, values: Floats, chances: list[float]) -> dict[float, list[Line]]:
        """The boundary, and the lines that close in on it as the model grows sure."""
        tracer, lines = contour_generator(*self._scores(run, values), line_type="Separate"), {}
        for chance in chances:
            style = run.colour, run.style.model_width
            if chance != 0.5:
                style = self.theme.faint(run.colour, _SIDE_LINE), sizes.GHOST_WIDTH
            role = "model" if chance == 0.5 else "chance"
            lines[chance] = [
                Line(np.asarray(points), *style, role=role, clip=self.axes.box)
                for points in tracer.lines(_log_odds(chance))
            ]
        return lines

    def _chances(self, lines: dict[float, list[Line]]) -> list[Label]:
        tags = []
        for (chance, parts), along in zip(lines.items(), _ALONG_THE_LINE, strict=True):
            for line in parts:
                start, end = sorted(line.points[[0, -1]], key=lambda point: point[1])
                text = self.words("boundary.chance", percent=f"{100 * chance:.0f}")
                tag = self.cell.tag(text, start + along * (end - start), self.theme.model)
                tags.append(replace(tag, role="chance").inside(self.axes.box.grown(-4)))
        return clear_of([], tags)

    def _titles(self) -> list[Mark]:
        words, target = self.words, self.data.target
        title = words.plural("boundary.heading", len(self.runs))
        zero, one = (label[:_LONGEST_LABEL] for label in self.data.classes or "01")
        named = (words("boundary.label", target=target, label=each) for each in (one, zero))
        keys = [words("boundary.key", one=a, zero=b) for a, b in (tuple(named), (one, zero))]
        if self.rows_left_out:
            keys = [f"{key}    {self.rows_left_out}" for key in keys]
        if not self.context.annotated:
            return self.cell.heading(title) + self.cell.note(*keys)
        asides = words("boundary.wrong"), words("boundary.wrong.short")
        heading = self.cell.heading(title, *asides, colour=self.theme.error)
        shades = [words("boundary.shade", key=key) for key in keys]
        return heading + self.cell.note(
            *(words("boundary.sure", shade=e) for e in shades), *shades, keys[1]
        )

    def _labelled(self, which: Mask, colour: str) -> list[Mark]:
        """Discs for one label, and rings of about the same size for the other."""
        ones, zeros = self._points[which & self._is_one], self._points[which & ~self._is_one]
        radius = self.radius + 0.9
        return [
            Dots(ones, colour, radius, role="ones"),
            Dots(zeros, self.theme.background, radius - 1.2, colour, role="zeros"),
        ]


def _log_odds(chance: float) -> float:
    return float(np.log(chance / (1 - chance)))
