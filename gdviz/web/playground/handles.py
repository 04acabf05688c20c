"""What can be dragged on a picture: the start, and the samples of small data."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats
from gdviz.data.dates import as_date
from gdviz.errors import GdvizError
from gdviz.scene.axes import Axes
from gdviz.scene.descent import DescentScene
from gdviz.scene.layout import PanelKey
from gdviz.scene.panels.boundary import BoundaryPanel
from gdviz.scene.panels.contour import ContourPanel
from gdviz.scene.panels.fit import FitPanel
from gdviz.scene.panels.parabola import ParabolaPanel
from gdviz.scene.scales import View
from gdviz.web.playground.state import State

_FEWEST_SAMPLES = 2
_AT_THE_EDGE = 6
"""In design pixels. What is left this near a plot's edge was wanted further out."""


class Handles:
    """Of the scene's last run. Points are in design pixels."""

    def __init__(self, scene: DescentScene, state: State) -> None:
        self._scene, self._words, self._trace = scene, scene.page.words, scene.runs[-1].trace
        panels = [panel for panel in scene.panels if scene.runs[-1] in panel.runs]
        planes: list[tuple[ContourPanel | ParabolaPanel, list[int]]]
        planes = [(e, e.plane.pair) for e in panels if isinstance(e, ContourPanel)]
        planes += [(e, [e.parameter]) for e in panels if isinstance(e, ParabolaPanel)]
        self._start = next(iter(planes), None)
        """The panel, and the parameters along its axes."""
        plots = (e for e in panels if isinstance(e, FitPanel | BoundaryPanel))
        self._plot = next(plots, None) if state.can_edit_samples else None

    @property
    def has_two_labels(self) -> bool:
        """Whether a new sample needs a label that its place does not give."""
        return isinstance(self._plot, BoundaryPanel)

    def described(self) -> dict[str, Any]:
        """For `handles.js`."""
        areas = {"start": self._start and self._start[0], "sample": self._plot}
        return {
            "areas": {kind: panel.axes.box for kind, panel in areas.items() if panel},
            "handles": [*self._handles()],
        }

    def _handles(self) -> Iterator[dict[str, Any]]:
        if self._start and self._start[0].axes.box.grown(1).holds(at := self._start_at()):
            yield {"kind": "start", "point": at.tolist(), "label": self._words("playground.start")}
        if self._plot:
            places = self._samples[:, :2]
            points = self._plot.axes.at(*places.T).round(1).tolist()
            for index, (point, place) in enumerate(zip(points, places.tolist(), strict=True)):
                x, y = map(self._words.typed, place)
                x = as_date(place[0]) if self._plot.data.features[0] in self._plot.data.dates else x
                label = self._words("playground.sample", number=index + 1, x=x, y=y)
                yield {"kind": "sample", "index": index, "point": point, "label": label}

    def views(self) -> dict[PanelKey, View]:
        """Of the plots that have handles."""
        return {key: (axes.x, axes.y) for key, axes, _ in self._contents()}

    def outgrown(self) -> list[PanelKey]:
        """Those that no longer hold all that they should."""
        return [
            key
            for key, axes, points in self._contents()
            if not axes.box.grown(-_AT_THE_EDGE).holds(points).all()
        ]

    def _contents(self) -> Iterator[tuple[PanelKey, Axes, Floats]]:
        keys = dict(zip(self._scene.panels, self._scene.layout.keys, strict=True))
        if self._plot:
            yield keys[self._plot], self._plot.axes, self._plot.axes.at(*self._samples.T[:2])
        if self._start and isinstance(panel := self._start[0], ContourPanel):
            paths = (run.values_in_view[:, panel.plane.pair] for run in panel.runs)
            yield (
                keys[panel],
                panel.axes,
                panel.axes.at(*np.vstack([*paths, panel.plane.minima]).T),
            )

    # The start.

    def _start_at(self) -> Floats:
        assert self._start
        (panel, parameters), trace = self._start, self._trace
        return panel.axes.at(*np.append(trace.values[0, parameters], trace.loss[0])[:2])

    def with_start(self, state: State, point: Floats) -> State:
        """In the fewest digits that put it on that pixel."""
        if not self._start:
            return state
        (panel, parameters), trace = self._start, self._trace
        problem, axes, count = trace.problem, panel.axes, len(parameters)
        wanted = trace.values[0].copy()
        wanted[parameters] = axes.data_at(axes.box.clamp(point))[:count]
        wanted = np.where(trace.free, wanted, trace.values[0])
        allowed = np.full(len(wanted), 1e-9) * problem.typical_sizes()
        allowed[parameters] = np.where(
            trace.free[parameters], 1 / axes.pixels_per_unit[:count], np.inf
        )
        exact = problem.to_data_units(wanted)
        for places in range(1, 18):
            raw = np.array([float(f"{each:.{places}g}") for each in exact])
            if (np.abs(problem.from_data_units(raw) - wanted) <= allowed).all():
                break
        usual = problem.to_data_units(problem.default_start(trace.settings.seed))
        is_given = trace.free & ((exact != usual) | np.isin(range(len(raw)), parameters))
        start = {trace.parameters[n]: float(raw[n]) for n in np.flatnonzero(is_given)}
        return state.with_settings(start=start)

    # The samples.

    @property
    def _samples(self) -> Floats:
        assert self._trace.data is not None
        return self._trace.data.samples

    def with_sample(self, state: State, index: int | None, point: Floats, label: int) -> State:
        """Moved there, or with no index a new one. `label` is 0 for the lower of two, or else 1."""
        if not self._plot:
            return state
        rows = self._samples
        if index is None:
            limits.refuse_above(limits.EDITED_SAMPLES, len(rows) + 1, "samples")
            rows, index = np.vstack([rows, rows[-1]]), len(rows)
            rows[index, -1] = rows[:, -1].max() if label else rows[:, -1].min()
        rows[index, :2] = self._rounded_place(self._plot.axes, point)
        return replace(state, samples=rows)

    def without_sample(self, state: State, index: int) -> State:
        if len(rows := self._samples) <= _FEWEST_SAMPLES:
            raise GdvizError(self._words("playground.too-few", count=_FEWEST_SAMPLES))
        return replace(state, samples=np.delete(rows, index, axis=0)) if self._plot else state

    def _rounded_place(self, axes: Axes, point: Floats) -> list[float]:
        """To about a pixel; a date to a day; and the height of a label to 0 or 1."""
        data = self._trace.data
        assert data is not None
        place = axes.data_at(axes.box.clamp(point)).tolist()
        decimals = [math.ceil(math.log10(each) - 0.3) for each in axes.pixels_per_unit]
        for n, feature in enumerate(data.features):
            decimals[n] = min(decimals[n], 0) if feature in data.dates else decimals[n]
        if data.classes and len(data.features) == 1:
            return [round(place[0], decimals[0]) + 0.0, float(place[1] > 0.5)]
        return [round(*each) + 0.0 for each in zip(place, decimals, strict=True)]
