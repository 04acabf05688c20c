"""The path across the loss's contours."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene import sizes
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Dots, Label, Mark
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.inset import Inset, PlannedInset
from gdviz.scene.parts.map import Map
from gdviz.scene.parts.map_close_up import close_up
from gdviz.scene.parts.map_names import MapNames
from gdviz.scene.parts.plane import Plane
from gdviz.scene.placement import clearest, ink_of
from gdviz.scene.run import Run
from gdviz.scene.scales import Scale
from gdviz.scene.timeline import Moment

_INSET, _LARGE_INSET = ((0.72, 0.44), 0.45), ((1, 0.6), 1.2)
"""Its fractions of the plot; and by how much the view grows if it would otherwise hide the path."""
_START_RADIUS, _CAPTION_GAP, _PREVIEW = 2.5, 10, 0.18


class ContourPanel(Panel):
    axes: Axes

    def __init__(self, context: PanelContext, *, with_close_up: bool = True) -> None:
        super().__init__(context)
        self.plane = plane = Plane(context)
        is_worth_one = bool(context.annotated or (len(self.runs) == 1 and context.is_about_calming))
        # A grid that was sampled for the whole view says nothing of a speck of it.
        is_worth_one &= self.trace.problem.grid is None and context.view is None
        self.axes, self._close_up = self._plan(with_close_up and is_worth_one)
        self.map, box = Map(plane, self.axes), self.axes.box
        self.has_arrows = any(arrows.marks(Moment(0)) for arrows in self.map.arrows)
        covered = [self._close_up.inset.card, self._close_up.inset.box] if self._close_up else []
        caption = self._caption_labels()
        covered += [label.box for label in caption]
        self._names, (x, y) = MapNames(self.map, context, covered), plane.pair
        self.static = [
            *self.titles(),
            *self.map.bands,
            *self._previews(),
            *self.cell.rulers(
                self.axes, (self.axis_name(x, box.width), self.axis_name(y, box.height))
            ),
            Dots(self.map.starts, self.theme.muted, _START_RADIUS, role="start", clip=box),
            *self.map.crosses,
            *self._names.static,
            *caption,
        ]

    def _previews(self) -> list[Mark]:
        """With no contours, the whole path, faintly, so that the first frame says something."""
        if self.trace.problem.can_evaluate or self.trace.problem.grid:
            return []
        lines = (trail.line(np.inf) for trail in self.map.trails.values())
        return [
            replace(e, colour=self.theme.faint(e.colour, _PREVIEW), role="preview") for e in lines
        ]

    def caption(self) -> list[str]:
        """What must be said on the plot itself, in wordings from long to short."""
        return []

    def _caption_labels(self) -> list[Label]:
        box, setter = self.axes.box, self.cell.typesetter
        if not (wordings := self.caption()):
            return []
        text = setter.first_fitting(wordings, sizes.TAG, box.width - _CAPTION_GAP)
        ink = ink_of(*(trail.points for trail in self.map.trails.values()), within=box)
        places = (self.cell.banner([text], box, self.theme.ink, at_top=e) for e in (False, True))
        return clearest((replace(label, halo=None) for (label,) in places), box, ink)

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks = self.map.marks(moment)
        if self._names.way_to_go is not None and self.runs[0].is_over(moment):
            marks.insert(0, self.guide(self._names.way_to_go, "to go", self.axes.box))
        if self._close_up and moment.time >= self._close_up.first:
            _, inset, close = self._close_up
            marks += inset.holding([*close.bands, *close.marks(moment), *close.crosses])
        return [*marks, *self._names.at(moment)]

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
        is_round &= not any(run.trace.problem.penalty for run in self.context.framed)
        if self.context.view or not (self.context.options.equal_axes or is_round):
            return axes
        # Twice, because new ticks can change the room that is left.
        once = axes.with_units(np.ones(2))
        return replace(axes, box=self.cell.axes(once.x, once.y).box).with_units(np.ones(2))

    def titles(self) -> list[Mark]:
        words, cell, loss = self.words, self.cell, self.loss_name
        diverges = all(run.trace.status == "diverged" for run in self.runs)
        may_climb = diverges or not self.trace.reported_loss
        title = words.plural(
            "contour.heading.diverged" if may_climb else "contour.heading", len(self.runs)
        )
        if self.map.cuts(Moment(0)) and len(self.trace.parameters) == 2 and not diverges:
            key = "contour.curve" if self.trace.problem.hessian is None else "contour.parabola"
            cut = words(key if self.theme.is_error_orange else f"{key}.any-colour")
            heading = cell.heading(title, words("contour.aside", loss=loss))
            return heading + cell.note(cut, colour=self.theme.error)
        notes = (words(f"contour.note{form}", loss=loss) for form in ("", ".short"))
        return cell.heading(title) + cell.note(*self.plane.remarks(*notes))

    def _plan(self, with_close_up: bool) -> tuple[Axes, PlannedInset[Map] | None]:
        """The axes, which may grow to make room for an inset, and the inset."""
        plane, (x, y) = self.plane, self.plane.scales(0.1)
        is_large = self.context.is_about_calming
        fractions, room = _LARGE_INSET if is_large else _INSET
        more, plans = room * y.span, []
        plain = self._fitted_axes(x, y)
        # Runs that stand apart share the widest, so that their jitter can be compared.
        found = (
            close_up(run, plane.pair, plain, is_about_calming=is_large)
            for run in self.context.framed
            if with_close_up
        )
        if not (close := max(filter(None, found), key=lambda e: e.view[0].span, default=None)):
            return plain, None
        for taller in (y, replace(y, high=y.high + more), replace(y, low=y.low - more)):
            axes = self._fitted_axes(x, taller)
            paths = (axes.at(*run.path(*plane.pair)[0].T) for run in self.context.framed)
            ink = ink_of(*paths, axes.at(*plane.minima.T), within=axes.box)
            inset = Inset.placed(self.cell, axes, close.view, ink, fractions, keep_shape=True)
            if inset:
                plans.append((np.count_nonzero(inset.card.holds(ink)), axes, inset))
        if not plans:
            return plain, None
        _, axes, inset = min(plans, key=lambda plan: plan[0])
        return axes, PlannedInset(close.first, inset, Map(plane, inset.axes, is_close_up=True))
