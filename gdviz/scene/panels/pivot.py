"""A standardised line's intercept is its height at the mean x, and so is marked there."""

import numpy as np

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, LEFT, RIGHT, Dots, Label, Line, Mark
from gdviz.scene.panels.model import ModelPanel
from gdviz.scene.timeline import Moment
from gdviz.scene.typesetting import clear_of

_RADIUS, _GAP, _CLEARANCE, _LEADER_WIDTH = 3, 13, 3, 1


class Pivot:
    def __init__(self, panel: ModelPanel, room: Box, ink: Floats, taken: list[Box]) -> None:
        """Its name follows it or, if samples would hide it there, stays clear of them and `ink`."""
        self._panel, self._run, self._mean_x = panel, panel.runs[0], float(panel.data.x.mean())
        first, last = self._run.values_in_view[[0, -1]]
        samples = panel.residual_ends(self._run, last, panel.shown, panel.axes)[0]
        is_hidden = any(
            tag.box.grown(panel.radius).holds(samples).any() for tag in self._beside(last)
        )
        ink = np.vstack([ink, samples])
        self._stays_at = self._clear_height(first, last, room, ink, taken) if is_hidden else None

    def at(self, moment: Moment, taken: list[Mark]) -> list[Mark]:
        values, theme, box = self._run.position(moment), self._panel.theme, self._panel.axes.box
        x, y = point = self._point(values)
        ring = Dots(point, theme.background, _RADIUS, theme.model, role="pivot", clip=box)
        height = self._stays_at
        tags = self._beside(values) if height is None else self._name(values, x, height, CENTRE)
        tags = [tag for tag in clear_of(taken, tags) if box.encloses(tag.box)]
        if len(tags) < 2 or self._panel.covered:
            return [ring]
        if height is None:
            return [ring, *tags]
        ends = np.array([point, (x, np.clip(y, tags[0].box.top, tags[1].box.bottom))])
        return [
            Line(ends, theme.model, _LEADER_WIDTH, (1, 2), role="leader", clip=box),
            ring,
            *tags,
        ]

    def _point(self, values: Floats) -> Floats:
        return self._panel.axes.point(self._mean_x, values[1])

    def _name(self, values: Floats, x: float, y: float, align: float) -> list[Label]:
        cell = self._panel.cell
        texts = cell.words.number(values[1]), cell.words("tag.pivot")
        places = (x, y), (x, y + sizes.TAG_LINE)
        return [
            cell.tag(text, place, cell.theme.model, align, "pivot", has_halo=False)
            for text, place in zip(texts, places, strict=True)
        ]

    def _beside(self, values: Floats) -> list[Label]:
        (x, y), (way, align) = self._point(values), (1, LEFT) if values[0] >= 0 else (-1, RIGHT)
        return self._name(values, x + way * _GAP, y + _GAP, align)

    def _clear_height(
        self, first: Floats, last: Floats, room: Box, ink: Floats, taken: list[Box]
    ) -> float | None:
        """The nearest of those that cover least, on the side that the line does not come from."""
        x, y = end = self._point(last)
        is_from_below = self._point(first)[1] > y
        edge = room.top if is_from_below else room.bottom - sizes.TAG_LINE
        step = -_CLEARANCE if is_from_below else _CLEARANCE
        covered = {}
        for height in np.arange(y, edge, step).tolist() if room.has(end) else ():
            boxes = [tag.box.grown(_CLEARANCE) for tag in self._name(last, x, height, CENTRE)]
            if not any(box.overlaps_any(taken) for box in boxes):
                covered[height] = sum(np.count_nonzero(box.holds(ink)) for box in boxes)
        return min(covered, key=covered.__getitem__, default=None)
