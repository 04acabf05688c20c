"""How a page is divided among the header, the panels and the numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gdviz import limits
from gdviz.options import RATES, PictureOptions
from gdviz.options.picture import PanelChoice
from gdviz.scene.geometry import Box
from gdviz.scene.legend import Cards, Legend
from gdviz.scene.marks import Mark
from gdviz.scene.page import Page, best_grid
from gdviz.scene.panels import PANEL_SPECS
from gdviz.scene.panels.defaults import are_shown_apart, default_panels
from gdviz.scene.readout import Readout, spells_out_loss
from gdviz.scene.run import Run
from gdviz.scene.sizes import GAP
from gdviz.scene.typesetting import Typesetter
from gdviz.text import Words
from gdviz.trace import Trace, describe
from gdviz.trace.labels import differing_settings

_PAGE_SIZES = ((500, 335), (500, 540), (760, 540), (960, 540), (960, 760), (1280, 900))
"""Least design sizes, tried in turn until every panel has room."""
_ROOMY_CELL, _LEAST_CELL, _ROOMY_BARE_CELL, _LEAST_BARE_CELL = (
    (240, 190),
    (170, 150),
    (190, 150),
    (120, 100),
)
"""Default panels are left out until the rest are roomy. Any others only have to fit."""
_ABOVE_NUMBERS, _BELOW_CARD, _EQUATION_HEIGHT = 4, 8, 20


PanelKey = tuple[PanelChoice, int]
"""A panel, and which of its facets."""


class Slot(NamedTuple):
    choice: PanelChoice
    runs: Sequence[Run]
    box: Box


@dataclass(frozen=True)
class Layout:
    page: Page
    header: list[Mark]
    numbers: Readout | Cards
    slots: list[Slot]
    is_apart: bool = False
    """Whether each run has its own panels, under its card."""
    equation_at: float | None = None
    """The height of a line for the equation, if no panel has it."""

    @property
    def keys(self) -> list[PanelKey]:
        """One for each slot."""
        choices = [slot.choice for slot in self.slots]
        return [(choice, choices[:n].count(choice)) for n, choice in enumerate(choices)]


class LayoutRequest(NamedTuple):
    counter: str
    """The longest that the iteration's counter gets."""
    least_width: int = 0
    reserved: float = 0
    like: Layout | None = None
    has_remarks: bool = True


def lay_out(
    runs: Sequence[Run],
    options: PictureOptions,
    typesetter: Typesetter,
    words: Words,
    request: LayoutRequest,
) -> Layout:
    if request.like and (held := _like(request.like, runs, options, request)):
        return held
    traces = [run.trace for run in runs]
    is_apart = options.panels is None and are_shown_apart(traces)
    lists = [list(options.panels)] if options.panels else default_panels(traces)
    roomy, least = (_ROOMY_BARE_CELL, _LEAST_BARE_CELL) if is_apart else (_ROOMY_CELL, _LEAST_CELL)
    for size in (size for size in _PAGE_SIZES if size[0] >= request.least_width):
        page = replace(Page.of(options, size, typesetter, words), reserved=request.reserved)
        header, top = _header(runs, page, options, page.counter(request.counter).width)
        for choices in lists:
            if is_apart:
                layout = _apart(runs, choices, page, header, top)
            else:
                layout = _together(runs, choices, page, header, top, request.has_remarks)
            box, (width, height) = layout.slots[0].box, least if choices is lists[-1] else roomy
            if box.width >= width and box.height >= height:
                return layout
    return layout


def _like(
    like: Layout, runs: Sequence[Run], options: PictureOptions, request: LayoutRequest
) -> Layout | None:
    """Its panels in their places, unless these runs need other facets."""
    page, choices = like.page, list(dict.fromkeys(slot.choice for slot in like.slots))
    header, top = _header(runs, page, options, page.counter(request.counter).width)
    layout = _together(runs, choices, page, header, top, request.has_remarks, like.numbers.height)
    if layout.keys != like.keys:
        return None
    pairs = zip(layout.slots, like.slots, strict=True)
    return replace(layout, slots=[slot._replace(box=earlier.box) for slot, earlier in pairs])


def _header(
    runs: Sequence[Run], page: Page, options: PictureOptions, counter_width: float
) -> tuple[list[Mark], float]:
    traces, problem = [run.trace for run in runs], runs[0].trace.problem
    # A lone run's loss is spelled out above its number, if there is room.
    is_spelled_out = len(runs) == 1 and problem.data is not None and spells_out_loss(page)
    is_spelled_out &= problem.penalty is None
    parts = describe.method(traces, page.words, with_loss=not (problem.latex or is_spelled_out))
    if {"optimizer", "batch_size"} & set(differing_settings(traces)) and all(
        set(t.chosen) & set(RATES) for t in traces
    ):
        parts.append(page.words("method.own-rates"))
    if are_shown_apart(traces) and set(differing_settings(traces)) <= set(RATES):
        parts.insert(0, page.words("method.rates", count=len(traces)))
    if len(shapes := {_shape(each, page.words) for each in traces}) == 1:
        parts[:0] = filter(None, shapes)
    brief = describe.method(traces, page.words, with_loss=False)
    subtitles = [", ".join(each) for each in (parts, brief if problem.data else parts)]
    title = describe.title(traces[0], page.words, options.title)
    latex = problem.latex and page.words.localised_latex(problem.latex)
    return page.header(title, subtitles, counter_width, latex)


def _shape(trace: Trace, words: Words) -> str:
    """How much freedom the model has, where the picture does not spell it out."""
    if (wiring := trace.problem.wiring) and trace.data and len(trace.data.features) > 1:
        key = "shape.unit" if sum(wiring.sizes) == 1 else "shape.layers"
        layers = words.listed([str(size) for size in wiring.sizes])
        return words(key, layers=layers, activation=words.name("function", wiring.activation.name))
    return words("shape.degree", degree=trace.settings.degree) if trace.problem.has_powers else ""


def _together(
    runs: Sequence[Run],
    choices: list[PanelChoice],
    page: Page,
    header: list[Mark],
    top: float,
    has_remarks: bool,
    numbers_height: float | None = None,
) -> Layout:
    facets = [(each, group) for each in choices for group in PANEL_SPECS[each.name].facets(runs)]
    limits.refuse_above(2 * limits.PANELS, len(facets), "panels, with one for each loss surface,")
    numbers = (
        Readout(runs[0], page, numbers_height, has_remarks=has_remarks)
        if len(runs) == 1
        else Legend(runs, page)
    )
    trace, equation_at = runs[0].trace, None
    is_a_line = len(runs) == 1 and trace.problem.is_straight and len(trace.parameters) == 2
    if is_a_line and all(choice.name != "fit" for choice in choices):
        equation_at, top = top + 2, top + _EQUATION_HEIGHT
    area = page.inner._replace(top=top, bottom=numbers.box.top - _ABOVE_NUMBERS)
    boxes = best_grid(area, len(facets))
    slots = [Slot(*facet, box) for facet, box in zip(facets, boxes, strict=True)]
    return Layout(page, header, numbers, slots, equation_at=equation_at)


def _apart(
    runs: Sequence[Run], choices: list[PanelChoice], page: Page, header: list[Mark], top: float
) -> Layout:
    """In one row if there is room, or else in as many as gives the largest plots."""
    area, count = page.inner._replace(top=top), len(runs)

    def in_columns(columns: int) -> Layout:
        blocks = area.grid(math.ceil(count / columns) * columns, columns, GAP)[:count]
        cards, slots = Cards(runs, page, blocks[0].width), []
        cards.boxes = blocks
        for run, block in zip(runs, blocks, strict=True):
            below = block._replace(top=block.top + cards.height + _BELOW_CARD)
            boxes = best_grid(below, len(choices), GAP / 2)
            slots += [Slot(each, [run], box) for each, box in zip(choices, boxes, strict=True)]
        return Layout(page, header, cards, slots, is_apart=True)

    # Side by side, they read from the smallest rate to the largest.
    side_by_side, *others = map(in_columns, range(count, 0, -1))
    if side_by_side.slots[0].box.width >= _ROOMY_BARE_CELL[0]:
        return side_by_side
    return max([side_by_side, *others], key=lambda each: _side(each.slots[0].box))


def _side(box: Box) -> float:
    return min(box.width, 1.3 * box.height)
