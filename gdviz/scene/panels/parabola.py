"""The loss against one parameter, with the tangent and the step, on axes that never move."""

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene.axes import Axes
from gdviz.scene.context import PanelContext
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Mark
from gdviz.scene.naming import in_a_sentence
from gdviz.scene.panels.panel import Panel
from gdviz.scene.parts.inset import Inset, PlannedInset
from gdviz.scene.parts.slice_remarks import remarks
from gdviz.scene.parts.slice_story import SliceStory
from gdviz.scene.parts.slice_view import close_up, overview
from gdviz.scene.placement import ink_of
from gdviz.scene.run import Run
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_SLIVER = 0.05
"""Of the plot's height."""
_INSET_ABOVE, _INSET_BESIDE, _WIDE = (0.78, 0.59), (0.44, 1), 1.7
"""Fractions of the plot's width and height, and the shape from which the second is used."""
_ROOM_FOR_NUMBERS = 120, 110
"""In a smaller inset they would hide the curve, so they stand under its box."""


class ParabolaPanel(Panel):
    axes: Axes
    has_arrows = True

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self.parameter = parameter = self.runs[0].sliced_parameter(context.parameters)
        if self.trace.has_batches:
            self.loss_name = self.words("parabola.batch-loss", loss=self.loss_name)
        view = context.view or overview(context.framed, parameter, self.cell.body.height)
        self.axes = self.cell.axes(*view)
        self._stories = [SliceStory(run, parameter, self.axes, self.cell) for run in self.runs]
        self._close_up = self._plan_close_up()
        name = self.trace.problem.label(parameter, self.words)
        names = self.axis_name(parameter, self.axes.box.width), self.loss_name
        self.static = [
            *self.cell.heading(self.words("parabola.heading", loss=self.loss_name, parameter=name)),
            *self.cell.rulers(self.axes, names),
        ]

    def cached(self, moment: Moment) -> list[Mark]:
        has_ghosts = self.context.annotated and not (
            self.trace.has_batches or self.context.is_draft
        )
        return self._stories[0].ghosts.before(moment) if has_ghosts else []

    def dynamic(self, moment: Moment) -> list[Mark]:
        marks = list(self._what_is_held(moment.time))
        if not self.context.annotated:
            stories = (each.marks(each.run.own(moment), named=False) for each in self._stories)
            return marks + [mark for story in stories for mark in story]
        (story,), box = self._stories, self.axes.box
        is_close = self._close_up is not None and moment.time >= self._close_up.first
        marks += story.marks(moment, with_step=not is_close)
        is_cramped = False
        if self._close_up and is_close:
            _, inset, story = self._close_up
            box, plot = inset.beside(box), inset.axes.box
            is_cramped = plot.width < _ROOM_FOR_NUMBERS[0] or plot.height < _ROOM_FOR_NUMBERS[1]
            inside = story.marks(moment, named=not is_cramped)
            marks += inset.holding(story.ghosts.before(moment) + inside)
        lines, colour = self._remarks_at(story, Moment(moment.time, staged=moment.staged))
        if not lines and is_cramped and (update := story.update(moment)):
            return marks + story.drawn(moment).numbers_along(box, update)
        if not lines:
            return marks
        for at_top in (False,) if is_close else (True, False):
            banner = clear_of(marks, self.cell.banner(lines, box, colour, at_top=at_top))
            if len(banner) == len(lines):
                return [*marks, *banner]
        return marks

    @keeps_last
    def _remarks_at(self, story: SliceStory, moment: Moment) -> tuple[list[str], str]:
        """With their colour."""
        if not (drawn := story.drawn(moment)).is_in_view:
            return [self.words("tag.off-chart")], story.run.colour
        return remarks(story.run, drawn, moment, self.words), self.theme.ink

    def places(self, run: Run, rows: Indices) -> Floats:
        views = [(0, self.axes)]
        if self._close_up:
            views.append((self._close_up.first, self._close_up.inset.axes))
        places = []
        for first, axes in views:
            seen = np.maximum(rows, first)
            points = axes.at(run.trace.values[seen, self.parameter], run.trace.loss[seen])
            places.append(axes.box.clamp(points))
        return np.stack(places, axis=1)

    def _plan_close_up(self) -> PlannedInset[SliceStory] | None:
        if not self.context.annotated or self.trace.has_batches or self.context.view:
            return None
        (run,), parameter, axes = self.runs, self.parameter, self.axes
        first = run.enters_sliver(_SLIVER * axes.y.span)
        if first is None or not (view := close_up(run, parameter, first)):
            return None
        path = axes.at(run.values_in_view[:, parameter], run.trace.loss[run.kept_rows])
        ink = ink_of(path, within=axes.box)
        fractions = _INSET_BESIDE if axes.box.width > _WIDE * axes.box.height else _INSET_ABOVE
        if not (inset := Inset.placed(self.cell, axes, view, ink, fractions)):
            return None
        return PlannedInset(first, inset, SliceStory(run, parameter, inset.axes, self.cell, first))

    @keeps_last
    def _what_is_held(self, time: float) -> list[Mark]:
        trace, words = self.trace, self.words
        others = [n for n in range(len(trace.parameters)) if n != self.parameter]
        if not others:
            return []
        if len(others) > 1:
            held = words.plural("parabola.held", len(others))
            return self.cell.note(held, words("parabola.held.short"))
        if len(self.runs) > 1:
            other = trace.problem.label(others[0], words)
            return self.cell.note(words("parabola.held.current", other=other))
        moment = self.runs[0].own(Moment(time))
        shown = self._stories[0].moment_of_curve(moment)
        if shown != moment:
            return self.cell.note(
                words("parabola.earlier", iteration=round(shown.time * trace.stride))
            )
        value, key = words.number(self.runs[0].position(moment)[others[0]]), "parabola.held"
        if trace.settings.is_scaled:
            key += f".{trace.problem.scaled_as(others[0])}"
        return self.cell.note(words(key, other=in_a_sentence(trace, others[0], words), value=value))
