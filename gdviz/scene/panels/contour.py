"""The path across the loss's contours."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.geometry import Box
from gdviz.scene.marks import LEFT, Dots, Label, Mark
from gdviz.scene.naming import name_of
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.inset import Inset
from gdviz.scene.parts.map import Map
from gdviz.scene.parts.map_close_up import close_up
from gdviz.scene.parts.plane import Plane
from gdviz.scene.placement import beside, clearest, ink_of
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_INSET_FRACTIONS, _ROOM_FOR_INSET = (0.72, 0.44), 0.45
"""Of the plot; and by how much the view grows if the inset would otherwise hide the path."""
_ANCHOR_SPACING, _MOST_ANCHORS = 14, 10
_CLEAR_OF_THE_MINIMUM, _START_RADIUS = 22, 2.5
_TAG_GAP, _MOST_NAMED, _FAR_FROM_THE_END = 9, 6, 40


class ContourPanel(Panel):
    def __init__(self, context: PanelContext, *, with_close_up: bool = True) -> None:
        super().__init__(context)
        self._plane = plane = Plane(context)
        self.axes, self._close_up = self._plan(with_close_up and bool(context.annotated))
        self.map, box = Map(plane, self.axes), self.axes.box
        self.has_arrows = any(arrows.marks(Moment(0)) for arrows in self.map.arrows)
        landmarks = [mark.points for mark in self.map.crosses]
        paths = [trail.points for trail in self.map.trails.values()]
        cuts = [
            line.points for end in (0, context.iterations) for line in self.map.cuts(Moment(end))
        ]
        self._ink = ink_of(*paths, *landmarks, *cuts, within=box)
        self._taken = [self._close_up[1].card, self._close_up[1].box] if self._close_up else []
        x, y = plane.pair
        names = self.axis_name(x, box.width), self.axis_name(y, box.height)
        self._starts = np.unique([path[0] for path in paths], axis=0)
        self._arrow_key, tags = self._key(), self._landmark_tags()
        self._run_tags, self._way_left = self._name_the_paths(), self._way_to_go()
        self.static = [
            *self._titles(),
            *self.map.bands,
            *self.cell.rulers(self.axes, names),
            *self._levels(),
            Dots(self._starts, self.theme.muted, _START_RADIUS, role="start", clip=box),
            *self.map.crosses,
            *tags,
        ]

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks = self._way_left if self.runs[0].is_over(moment) else []
        marks = marks + self.map.marks(moment)
        marks += [tag for time, tag in self._run_tags if moment.time >= time]
        if self._close_up and moment.time >= self._close_up[0]:
            _, inset, close = self._close_up
            marks += inset.holding([*close.bands, *close.marks(moment), *close.crosses])
        for arrows in self.map.arrows:
            marks += [] if self.runs[0].is_over(moment) else self._arrow_key
            if places := arrows.distance(moment, list(self.context.cuts)):
                taken = [mark.box for mark in self.static if isinstance(mark, Label)] + self._taken
                marks += clearest(map(_bare, places), self.axes.box, np.empty((0, 2)), taken)
        return marks

    def places(self, run: Run, rows: Indices) -> Floats:
        places = [self.map.places(run, rows)]
        if self._close_up:
            first, _, close = self._close_up
            places.append(close.places(run, np.maximum(rows, first)))
        return np.stack(places, axis=1)

    def _fitted_axes(self, x: Scale, y: Scale) -> Axes:
        """With one scale for both, if that was asked for or will show a round bowl as round."""
        axes, traces = self.make_axes(x, y), [r.trace for r in self.runs]
        is_round = all(each.settings.is_scaled and each.problem.is_weighted_sum for each in traces)
        if self.context.view or not (self.context.options.equal_axes or is_round):
            return axes
        # Twice, because new ticks can change the room that is left.
        once = axes.with_units(np.ones(2))
        return replace(axes, box=self.cell.axes(once.x, once.y).box).with_units(np.ones(2))

    def _titles(self) -> list[Mark]:
        words, cell, loss = self.words, self.cell, self.loss_name
        title = words.plural("contour.heading", len(self.runs))
        if self.map.cuts(Moment(0)) and len(self.trace.parameters) == 2:
            cut = words(
                "contour.curve" if self.trace.problem.hessian is None else "contour.parabola"
            )
            heading = cell.heading(title, words("contour.aside", loss=loss))
            return heading + cell.note(cut, colour=self.theme.error)
        notes = (words(f"contour.note{form}", loss=loss) for form in ("", ".short"))
        return cell.heading(title) + cell.note(*self._plane.remarks(*notes))

    def _levels(self) -> list[Label]:
        """None near the minimum, where a number would be read as its own."""
        near = [Box.around(each[None]).grown(_CLEAR_OF_THE_MINIMUM) for each in self.map.minima]
        taken = self._taken + near + self._by_the_minimum
        return [] if self.cell.is_bare else self.map.contours.numbers(self._ink, taken)

    def _plan(self, with_close_up: bool) -> tuple[Axes, tuple[int, Inset, Map] | None]:
        """The axes and, if there is an inset, the row from which it is shown and what is in it."""
        plane, (x, y) = self._plane, self._plane.scales(0.1)
        more, plans = _ROOM_FOR_INSET * y.span, []
        plain = self._fitted_axes(x, y)
        if not (with_close_up and (close := close_up(self.runs[0], plane.pair, plain))):
            return plain, None
        for taller in (y, replace(y, high=y.high + more), replace(y, low=y.low - more)):
            axes = self._fitted_axes(x, taller)
            path, minima = axes.at(*self.runs[0].path(*plane.pair)[0].T), axes.at(*plane.minima.T)
            ink = ink_of(path, minima, within=axes.box)
            inset = Inset.placed(
                self.cell, axes, close.view, ink, _INSET_FRACTIONS, keep_shape=True
            )
            if inset:
                plans.append((np.count_nonzero(inset.card.holds(ink)), axes, inset))
        if not plans:
            return plain, None
        _, axes, inset = min(plans, key=lambda plan: plan[0])
        return axes, (close.first, inset, Map(plane, inset.axes))

    def _place(self, candidates: list[Label]) -> list[Label]:
        found = clearest(map(_bare, candidates), self.axes.box.grown(-3), self._ink, self._taken)
        self._taken += [label.box for label in found]
        return found

    def _name(self, text: str, point: Floats, colour: str) -> list[Label]:
        tag = self.cell.tag(text, point, colour)
        return self._place(beside(tag, _TAG_GAP) + beside(tag, 2.2 * _TAG_GAP))

    def _landmark_tags(self) -> list[Label]:
        """For the minimum that the run ends nearest, and for the start if there is only one."""
        minima, ink, tags = self.map.minima, self.theme.ink, list[Label]()
        if len(minima):
            gaps = np.hypot(*(minima - self.map.at(self.runs[0].values_in_view[-1])).T)
            tags += self._name(self.words("tag.minimum"), minima[gaps.argmin()], ink)
        self._by_the_minimum = [tag.box.grown(_CLEAR_OF_THE_MINIMUM) for tag in tags]
        if len(self._starts) == 1 and self.axes.box.holds(self._starts[0]):
            tags += self._name(self.words("tag.start"), self._starts[0], ink)
        return tags

    def _key(self) -> list[Label]:
        """What the arrows are, in whichever corner is clearest."""
        box, tags = self.axes.box.grown(-6), list[Label]()
        for text, colour in (entry for arrows in self.map.arrows for entry in arrows.key):
            corners = [
                (x, y) for y in (box.top + 5, box.bottom - 21) for x in (box.left, box.right)
            ]
            if tags:
                corners = [(tags[0].x, tags[0].y + sizes.TAG_LINE + 1)]
            aligned = ((corner, LEFT if corner[0] == box.left else 1.0) for corner in corners)
            tags += self._place([self.cell.tag(text, at, colour, align) for at, align in aligned])
        return tags

    def _name_the_paths(self) -> list[tuple[float, Label]]:
        """Each where it stands furthest from the others, with the time at which it gets there."""
        tags = []
        for run in self.runs if 1 < len(self.runs) <= _MOST_NAMED else ():
            rows = run.path_rows[:: len(run.path_rows) // 200 + 1]
            points = self.map.at(run.trace.values[rows])
            others = [trail.points for each, trail in self.map.trails.items() if each is not run]
            ink = ink_of(*others, within=self.axes.box)[::3]
            gaps = np.linalg.norm(points[:, None] - ink, axis=-1).min(axis=1, initial=1e9)
            gaps = np.where(self.axes.box.holds(points), gaps, -1)
            # Of the points in each small square, one is enough to try.
            apart = np.unique(points // _ANCHOR_SPACING, axis=0, return_index=True)[1]
            anchors = apart[np.argsort(-gaps[apart], kind="stable")][:_MOST_ANCHORS]
            name = name_of(run, self.words)
            tries = (self.cell.tag(name, points[n], run.colour) for n in anchors)
            for tag in self._place([each for tried in tries for each in beside(tried, 5)]):
                nearest = np.hypot(*(points - tag.box.centre).T).argmin()
                tags.append((float(rows[nearest]), tag))
        return tags

    def _way_to_go(self) -> list[Mark]:
        """From the end of a run that stops well short, to the minimum."""
        trace = self.trace
        if not self.context.annotated or trace.status == "diverged" or len(self.map.minima) != 1:
            return []
        ends = np.array([self.map.at(trace.values[-1]), self.map.minima[0]])
        if np.hypot(*(ends[1] - ends[0])) < _FAR_FROM_THE_END:
            return []
        self._ink = np.vstack([self._ink, ink_of(ends, within=self.axes.box)])
        name = self._name(self.words("tag.to-go"), ends.mean(axis=0), self.theme.muted)
        return [self.guide(ends, "to go", self.axes.box), *name]


def _bare(label: Label) -> Label:
    """A halo in the page's colour would show as a blot on the contours' fill."""
    return replace(label, halo=None)
