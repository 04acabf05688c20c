"""The scene of one or more descents: a header, panels and numbers on one timeline."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options import PictureOptions
from gdviz.scene.geometry import Box
from gdviz.scene.legend import Legend
from gdviz.scene.marks import Drawing
from gdviz.scene.page import Page, best_grid
from gdviz.scene.panels import PANEL_SPECS, PanelContext, default_panels
from gdviz.scene.readout import Readout
from gdviz.scene.run import compared_runs, single_run
from gdviz.scene.scales import View
from gdviz.scene.scene import FrameInfo, Scene
from gdviz.scene.theme import THEMES
from gdviz.scene.timeline import Moment, Timeline
from gdviz.scene.typesetting import Measure, Typesetter
from gdviz.text import COMMAND_WORDS, Words, with_minus_signs
from gdviz.trace import Trace, describe

_PAGE_SIZES = ((500, 375), (500, 540), (760, 540), (960, 540), (960, 760), (1280, 900))
"""Least design sizes, tried in turn until every panel has room."""
_LEAST_CELL_WIDTH, _LEAST_CELL_HEIGHT = 170, 150
_ABOVE_NUMBERS = 7


class DescentScene(Scene):
    def __init__(
        self,
        traces: Sequence[Trace],
        labels: Sequence[str],
        options: PictureOptions,
        measure: Measure,
        words: Words = COMMAND_WORDS,
        *,
        first_row: int = 0,
        least_width: int = 0,
        views: Mapping[str, View] | None = None,
    ) -> None:
        """`views` fixes what a panel shows, by its name. Any other chooses its own."""
        theme = THEMES[options.theme]
        self._numbers_class: type[Readout | Legend]
        if len(traces) == 1:
            self.runs = annotated = [single_run(traces[0], theme)]
            self._numbers_class = Readout
        else:
            theme = theme.for_comparison()
            self.runs, annotated = compared_runs(traces, labels, theme), []
            self._numbers_class = Legend
        self.colours = tuple(run.colour for run in self.runs)
        self.timeline = self._timeline(options, first_row)
        self.length, self.fps = len(self.timeline.moments), self.timeline.fps
        self.title = describe.title(traces[0], words, options.title)
        self.description = describe.alt_text(traces, labels, words)
        facets = [
            (choice, runs)
            for choice in options.panels or default_panels(traces)
            for runs in PANEL_SPECS[choice.name].facets(self.runs)
        ]
        limits.refuse_above(
            2 * limits.PANELS, len(facets), "panels, with one for each loss surface,"
        )
        for least in (size for size in _PAGE_SIZES if size[0] >= least_width):
            self.page = Page.of(options, least, Typesetter(measure), words)
            boxes = self._lay_out(len(facets))
            if boxes[0].width >= _LEAST_CELL_WIDTH and boxes[0].height >= _LEAST_CELL_HEIGHT:
                break
        self.panels = []
        for (choice, runs), box in zip(facets, boxes, strict=True):
            context = PanelContext(
                replace(self.page.cell(box), theme=theme),
                runs,
                annotated,
                self.timeline,
                options,
                choice.parameters,
                has_every_run=len(runs) == len(traces),
                view=(views or {}).get(choice.name),
            )
            with np.errstate(all="ignore"):
                self.panels.append(PANEL_SPECS[choice.name].make(context))

    def _timeline(self, options: PictureOptions, first_row: int) -> Timeline:
        iterations = max(run.trace.iterations for run in self.runs)
        turns = min(len(run.turns) for run in self.runs)
        half_way = float(np.median([run.half_way for run in self.runs]))
        return Timeline(iterations, turns, half_way, options, first_row)

    def _lay_out(self, count: int) -> list[Box]:
        """Make the header and the numbers, and divide what is left among the panels."""
        page = self.page
        subtitle = with_minus_signs(describe.subtitle([run.trace for run in self.runs], page.words))
        widest_counter = page.counter(self._counter(self.timeline.iterations))
        self._header, top = page.header(self.title, subtitle, widest_counter.width)
        self.numbers = self._numbers_class(self.runs, page)
        bottom = self.numbers.box.top - _ABOVE_NUMBERS
        return best_grid(page.inner._replace(top=top, bottom=bottom), count)

    def at(self, moment: Moment) -> Drawing:
        numbers = self.numbers
        drawing = Drawing(
            self._header + numbers.static,
            numbers.cached(moment),
            [self.page.counter(self._counter(int(moment.time))), *numbers.dynamic(moment)],
        )
        with np.errstate(all="ignore"):
            return sum((panel.drawing(moment) for panel in self.panels), drawing)

    def drawing(self, frame: int) -> Drawing:
        return self.at(self.timeline.moments[frame])

    def key(self, frame: int) -> Hashable:
        moment = self.timeline.moments[frame]
        return moment, *(panel.camera(moment) for panel in self.panels)

    def frame_info(self, frame: int) -> FrameInfo:
        moment = self.timeline.moments[frame]
        return FrameInfo(
            int(moment.time), f"{self._counter(int(moment.time))}\n{self.numbers.text(moment)}"
        )

    def still(self, iteration: int | None) -> Drawing:
        last, stride = self.timeline.iterations, self.runs[0].trace.stride
        row = last if iteration is None else iteration // stride
        if row > last:
            raise GdvizError(f"--at {iteration} is past the last iteration, {last * stride:,}.")
        return self.at(Moment(row, ending=float(row == last)))

    def storyboard(self, count: int) -> list[Drawing]:
        """The first steps, then ever longer jumps to the end."""
        last, stride = self.timeline.iterations, self.runs[0].trace.stride
        rows: list[int] = []
        for wanted in np.geomspace(1, last + 1, min(count, last + 1)) - 1:
            rows.append(max(round(wanted), rows[-1] + 1 if rows else 0))
        return [self.still(row * stride) for row in rows]

    def _counter(self, row: int) -> str:
        stride = self.runs[0].trace.stride
        total = self.timeline.iterations * stride
        return self.page.words("counter", iteration=f"{row * stride:,}", total=f"{total:,}")
