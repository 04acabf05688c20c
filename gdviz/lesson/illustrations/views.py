"""The bowl and its map as a lesson shows them: whole, and under their own headings."""

from dataclasses import replace

import numpy as np

from gdviz.scene.context import PanelContext
from gdviz.scene.marks import Mark
from gdviz.scene.panels.contour import ContourPanel
from gdviz.scene.panels.panel import Panel
from gdviz.scene.scales import Scale

_ROUND_THE_MINIMUM = np.array([1.7, 1.25])
"""How far the bowl reaches each way, in multiples of the distance from the start."""


def round_the_minimum(context: PanelContext) -> PanelContext:
    """With a view that has every side of the bowl, and not only the one that is descended."""
    trace = context.trace
    goal = trace.values[-1] if trace.minimum is None else trace.minimum
    typical, way = trace.problem.typical_sizes(), np.abs(trace.values[0] - goal)
    most = typical * (float((way / typical).max()) or 1.0)
    halves = _ROUND_THE_MINIMUM * np.maximum(way, most / 2)
    if trace.settings.is_scaled:
        halves = _ROUND_THE_MINIMUM.min() * most
    x, y = (Scale(middle - half, middle + half) for middle, half in zip(goal, halves, strict=True))
    return replace(context, view=(x, y))


def map_of(context: PanelContext) -> ContourPanel:
    """Of the whole bowl, which is drawn round if it is."""
    context = round_the_minimum(context)
    if context.view and context.trace.settings.is_scaled:
        axes = context.cell.axes(*context.view).with_units(np.ones(2))
        context = replace(context, view=(axes.x, axes.y))
    return ContourPanel(context, with_close_up=False)


def retitled(panel: Panel, key: str) -> list[Mark]:
    kept = [mark for mark in panel.static if mark.role not in ("heading", "aside")]
    return panel.cell.heading(panel.words(key)) + kept
