"""The names on the plot of the samples: the best fit, the first guess, and a scaled intercept."""

from collections.abc import Iterable

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.geometry import Box
from gdviz.scene.marks import Label, Mark, segments
from gdviz.scene.panels.model import ModelPanel
from gdviz.scene.panels.pivot import Pivot
from gdviz.scene.parts.guides import Guide
from gdviz.scene.placement import beside, clearest, ink_of, round_the_edge
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of
from gdviz.text import Phrase, phrase

_ROUND_A_DOT = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
_PLACES, _CURVE_POINTS, _FOR_BANNERS = 14, 40, 24
_FIRST_GUESS_STRENGTH, _CLEARLY_NEARER, _SAMPLE_WEIGHT = 0.7, 14, 8


class FitNames:
    def __init__(self, panel: ModelPanel, guides: list[Guide], has_ghost: bool) -> None:
        """`has_ghost` is whether the first guess stays behind."""
        self._panel, self._run, self._axes = panel, panel.runs[0], panel.axes
        trace, context = panel.trace, panel.context
        samples = panel.residual_ends(self._run, trace.values[0], panel.shown[:300], panel.axes)[0]
        self._rims = (samples[:, None] + panel.radius * _ROUND_A_DOT).reshape(-1, 2)
        if held_out := panel.held_out:
            points = panel.axes.at(held_out.x[:300, 0], held_out.y[:300])
            self._rims = np.vstack([self._rims, *(points[:, None] + panel.radius * _ROUND_A_DOT)])
        ends = [guide.values for guide in guides] + [
            run.values_in_view[-1] for run in panel.runs[:1]
        ]
        self._lines = [self._along(values, _CURVE_POINTS) for values in ends]
        ink = np.vstack([ink_of(*self._lines, within=panel.axes.box), self._rims])
        self._names = [(0, key) for key in panel.held_out_key(panel.axes.box, ink, panel.covered)]
        """Each with the row from which it is shown."""
        # Of runs that stand apart, one name will do for a guide that they all have.
        is_repeated = any(
            run.goal == self._run.goal for run in context.framed[: context.framed.index(self._run)]
        )
        for guide in () if is_repeated else guides:
            is_tangled = not trace.problem.is_straight and (
                len(guides) > 1 or guide.role != "best fit"
            )
            labels = self._key_for(guide, ink) if is_tangled else self._name_of(guide, guides)
            self._names += [(guide.first, each) for each in labels]
        has_guess = has_ghost and context.annotated and trace.status != "diverged"
        self._guess = self._first_guess() if has_guess else []
        is_at_mean = trace.settings.is_scaled and trace.problem.scaled_as(1) == "at-mean"
        has_pivot = is_at_mean and trace.problem.is_straight and context.annotated
        boxes = [label.box for _, label in self._names]
        self._pivot = Pivot(panel, self._room, ink, boxes) if has_pivot else None

    def at(self, moment: Moment, taken: list[Mark]) -> list[Mark]:
        shown = [label for first, label in self._names if moment.time >= first]
        names = clear_of(taken, shown + self._guess if moment.time > 1 else shown)
        return [*names, *(self._pivot.at(moment, [*taken, *names]) if self._pivot else [])]

    @property
    def _room(self) -> Box:
        box = self._axes.box
        return box._replace(top=box.top + _FOR_BANNERS, bottom=box.bottom - _FOR_BANNERS)

    def _along(self, values: Floats, count: int) -> Floats:
        """Points of the model, from the right."""
        x = self._axes.x.spread(count)[::-1]
        return self._axes.at(x, self._run.predict(values, x[:, None]))

    def _places(
        self, name: Phrase, values: Floats, colour: str, gap: float, *sides: str
    ) -> Iterable[Label]:
        cell, points = self._panel.cell, self._along(values, _PLACES)[1:-1]
        tags = (cell.tag(cell.words.of(name), point, colour) for point in points)
        return (each for tag in tags for each in beside(tag, gap, sides))

    def _key_for(self, guide: Guide, ink: Floats) -> list[Label]:
        """Curves cross each other, so a name beside one could be any other's."""
        cell, box = self._panel.cell, self._axes.box
        text = cell.words(
            "key.dashed" if guide.dash == sizes.GUIDE_DASH else "key.dotted", name=guide.name
        )
        places = round_the_edge(cell.tag(text, box.centre, cell.theme.muted), box)
        taken = [label.box.grown(sizes.TAG) for _, label in self._names]
        return clearest(places, box, ink, taken + self._panel.covered)

    def _name_of(self, guide: Guide, guides: list[Guide]) -> list[Label]:
        """Clear of the samples and the other guides, and of the side that the model comes from."""
        panel, box, room, minimum = self._panel, self._axes.box, self._room, guide.values
        best, first = (self._along(e, _CURVE_POINTS) for e in (minimum, panel.trace.values[0]))
        bars = segments(*panel.residual_ends(self._run, minimum, panel.bars, self._axes))
        away = "above" if first[:, 1].mean() > best[:, 1].mean() else "below"
        sides: tuple[str, ...] = f"{away} left", f"{away} right", away
        if has_company := len(guides) > 1:
            sides += ("below right", "below left", "below", "above right", "above left", "above")
        places = self._places(guide.name, minimum, panel.theme.muted, 6, *sides)
        lines = self._lines if has_company else [best]
        ink = np.vstack([ink_of(*lines, bars, within=box), self._rims])
        if has_company:
            ink = np.vstack([ink, self._rims.repeat(_SAMPLE_WEIGHT, axis=0)])
            # Where two lines run together, a name would seem to be the other's.
            places = list(places)
            places = [each for each in places if room.holds(np.array(each.box.centre))] or places
            leads = [_lead(each, best, lines) for each in places]
            wanted = max(min(_CLEARLY_NEARER, 0.7 * max(leads)), -1)
            places = [each for each, lead in zip(places, leads, strict=True) if lead >= wanted]
        return clearest(places, room, ink, [label.box for _, label in self._names])

    def _first_guess(self) -> list[Label]:
        """It says what the ghosts are."""
        run, box = self._run, self._axes.box
        colour = self._panel.theme.faint(run.colour, _FIRST_GUESS_STRENGTH)
        lines = [self._along(values, _CURVE_POINTS) for values in run.values_in_view[[0, -1]]]
        places = self._places(
            phrase("tag.first-guess"), run.trace.values[0], colour, 4, "below", "above"
        )
        taken = [label.box for _, label in self._names] + self._panel.covered
        return clearest(places, box, np.vstack([ink_of(*lines, within=box), self._rims]), taken)


def _lead(label: Label, own: Floats, lines: list[Floats]) -> float:
    """By how much its own line is nearer to it than any other is."""
    x, y = label.box.centre
    mine, *gaps = (float(abs(np.interp(x, *line[::-1].T) - y)) for line in (own, *lines))
    others = (gap for gap, line in zip(gaps, lines, strict=True) if np.abs(line - own).max() > 1)
    return min(others, default=np.inf) - mine
