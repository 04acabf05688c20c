"""The words and numbers on the contours, each placed clear of the paths and of those before it."""

from collections.abc import Iterable, Sequence

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import CENTRE, LEFT, RIGHT, Label
from gdviz.scene.naming import name_of
from gdviz.scene.parts.map import Map
from gdviz.scene.placement import beside, clearest, ink_of
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment

_GAPS, _PATH_GAP, _MARGIN = (9, 20), 5, 3
_MOST_NAMED, _ANCHOR_SPACING, _MOST_ANCHORS = 6, 14, 10
_CLEAR_OF_A_POINT = 26
"""A contour's number any nearer would be read as the start's, the end's or the minimum's."""
_WELL_SHORT = 40


class MapNames:
    def __init__(self, plot: Map, context: PanelContext, covered: list[Box]) -> None:
        self._map, self._context, self._cell, self._taken = plot, context, context.cell, covered
        self._box = plot.axes.box.grown(-_MARGIN)
        cuts = [cut for end in (0, context.iterations) for cut in plot.cuts(Moment(end))]
        lines = [each.points for each in (*plot.crosses, *cuts)]
        lines += [trail.points for trail in plot.trails.values()]
        self.way_to_go = self._way_to_go()
        """From the end of a run that stops well short, to the minimum."""
        lines += [] if self.way_to_go is None else [self.way_to_go]
        lines += [] if plot.pull is None else [plot.pull]
        self._ink = ink_of(*lines, within=plot.axes.box)
        self._key, minimum = self._arrows_key(), self._minimum()
        minimum += [] if plot.pull is None else self._name("tag.unpenalised", plot.pull[0])
        start = self._name("tag.start", plot.starts[0]) if len(plot.starts) == 1 else []
        self._to_go = (
            [] if self.way_to_go is None else self._name("tag.to-go", self.way_to_go.mean(axis=0))
        )
        named = context.runs if 1 < len(context.runs) <= _MOST_NAMED else ()
        self._paths = [each for run in named for each in self._path(run)]
        self.static = [*minimum, *start, *self._levels(minimum)]

    def at(self, moment: Moment) -> list[Label]:
        labels = [label for time, label in self._paths if moment.time >= time]
        labels += self._to_go if self._context.runs[0].is_over(moment) else self._key
        if self._map.arrows and moment.staged and moment.arrow >= sizes.NAMED_FROM:
            labels += self._distance(self._context.runs[0].start_of_turn(moment))
        return labels

    @keeps_last
    def _distance(self, time: float) -> list[Label]:
        places = self._map.arrows[0].distance(Moment(time), list(self._context.cuts))
        return clearest(places, self._box, taken=self._taken)

    def _tag(
        self, text: str, point: Sequence[float] | Floats, colour: str, align: float = CENTRE
    ) -> Label:
        return self._cell.tag(text, point, colour, align, has_halo=False)

    def _place(self, candidates: Iterable[Label]) -> list[Label]:
        found = clearest(candidates, self._box, self._ink, self._taken)
        self._taken += [label.box for label in found]
        return found

    def _name(self, key: str, point: Floats) -> list[Label]:
        tag = self._tag(self._cell.words(key), point, self._cell.theme.ink)
        is_in_view = self._map.axes.box.has(point)
        return self._place(e for gap in _GAPS for e in beside(tag, gap)) if is_in_view else []

    def _way_to_go(self) -> Floats | None:
        trace, minima = self._context.trace, self._map.minima
        if not self._context.annotated or trace.status == "diverged" or len(minima) != 1:
            return None
        ends = np.array([self._map.at(trace.values[-1]), minima[0]])
        return ends if np.hypot(*(ends[1] - ends[0])) > _WELL_SHORT else None

    def _minimum(self) -> list[Label]:
        """The one that the run ends nearest."""
        minima, end = self._map.minima, self._map.at(self._context.runs[0].values_in_view[-1])
        nearest = minima[np.argsort(np.hypot(*(minima - end).T))[:1]]
        return [label for point in nearest for label in self._name("tag.minimum", point)]

    def _levels(self, minimum: list[Label]) -> list[Label]:
        if self._cell.is_bare:
            return []
        points, runs = [*self._map.minima, *self._map.starts], self._context.runs
        if not self._context.trace.problem.can_evaluate:
            # No minimum is marked, so the eye goes to where each path ends.
            points += [self._map.at(run.values_in_view[-1]) for run in runs]
        near = [Box.around(point[None]) for point in points] + [e.box for e in minimum]
        taken = self._taken + [box.grown(_CLEAR_OF_A_POINT) for box in near]
        labels = self._map.contours.numbers(self._ink, taken)
        self._taken += [label.box for label in labels]
        return labels

    def _arrows_key(self) -> list[Label]:
        """What the arrows are, in whichever corner is clearest."""
        box, labels = self._box.grown(-_MARGIN), list[Label]()
        tops = box.top + sizes.TAG / 2, box.bottom - sizes.TAG_LINE - sizes.TAG / 2
        corners = [
            (x, y, align) for y in tops for x, align in ((box.left, LEFT), (box.right, RIGHT))
        ]
        for text, colour in (entry for arrows in self._map.arrows for entry in arrows.key):
            labels += self._place(self._tag(text, (x, y), colour, way) for x, y, way in corners)
            corners = [(e.x, e.y + sizes.TAG_LINE + 1, e.align) for e in labels[-1:]]
        return labels

    def _path(self, run: Run) -> list[tuple[float, Label]]:
        """Its name, where it stands furthest from the others, and the time when it gets there."""
        rows = run.path_rows[:: len(run.path_rows) // 200 + 1]
        points = self._map.at(run.trace.values[rows])
        others = [trail.points for each, trail in self._map.trails.items() if each is not run]
        ink = ink_of(*others, within=self._box)[::3]
        gaps = np.linalg.norm(points[:, None] - ink, axis=-1).min(axis=1, initial=np.inf)
        gaps = np.where(self._box.holds(points), gaps, -1)
        # Of the points in each small square, one is enough to try.
        apart = np.unique(points // _ANCHOR_SPACING, axis=0, return_index=True)[1]
        anchors = points[apart[np.argsort(-gaps[apart], kind="stable")][:_MOST_ANCHORS]]
        tags = (self._tag(name_of(run, self._cell.words), at, run.colour) for at in anchors)
        found = self._place(each for tag in tags for each in beside(tag, _PATH_GAP))
        return [
            (float(rows[np.hypot(*(points - e.box.centre).T).argmin()] / run.pace), e)
            for e in found
        ]
