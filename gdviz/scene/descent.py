"""A descent or a race, composed: header, panels and numbers on one timeline."""

from collections.abc import Hashable, Sequence

import numpy as np

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options import PictureOptions
from gdviz.scene.axes import Cell
from gdviz.scene.geometry import Box
from gdviz.scene.labels import signed
from gdviz.scene.legend import Legend
from gdviz.scene.marks import Drawing
from gdviz.scene.page import Page, cells
from gdviz.scene.panels import BY_NAME, default_panels, facets
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.readout import Readout
from gdviz.scene.run import Run
from gdviz.scene.scene import FrameInfo, Scene
from gdviz.scene.theme import THEMES
from gdviz.scene.timeline import Moment, Timeline
from gdviz.text import one_line
from gdviz.trace import Trace, describe

_ROOMS = ((500, 375), (500, 540), (760, 540), (960, 540), (960, 760), (1280, 900))
"""Least design sizes, tried in turn until every panel has room."""


class DescentScene(Scene):
    def __init__(
        self,
        traces: Sequence[Trace],
        labels: Sequence[str],
        options: PictureOptions,
        first: int = 0,
        least_width: int = 0,
    ) -> None:
        is_race = len(traces) > 1
        choices = options.panels or default_panels(traces)
        theme = THEMES[options.theme]
        theme = theme.for_race() if is_race else theme
        self.colours = theme.runs[: len(traces)]
        self.runs = [
            Run(*each, overshoot=2 if is_race else 9)
            for each in zip(traces, labels, self.colours, strict=True)
        ]
        iterations = max(trace.iterations for trace in traces)
        turns = min(len(run.turns) for run in self.runs)
        half_way = float(np.median([run.half_way for run in self.runs]))
        self.timeline = Timeline(iterations, turns, half_way, options, first)
        self.length, self.fps = len(self.timeline.moments), self.timeline.fps
        self.title = one_line(describe.title(traces[0]) if options.title is None else options.title)
        self.description = describe.alt_text(traces, labels)
        parts = [(choice, runs) for choice in choices for runs in facets(choice.name, self.runs)]
        limits.refuse_above(
            2 * limits.PANELS, len(parts), "panels, with one for each loss surface,"
        )
        for least in (room for room in _ROOMS if room[0] >= least_width):
            self.page = Page.of(options, least)
            boxes = self._lay_out(traces, len(parts))
            if boxes[0].width >= 170 and boxes[0].height >= 150:
                break
        with np.errstate(all="ignore"):
            self.panels = [
                BY_NAME[choice.name](
                    PanelContext(
                        Cell(box, theme),
                        runs,
                        self.timeline,
                        options,
                        choice.parameters,
                        is_race,
                        len(runs) < len(traces),
                    )
                )
                for (choice, runs), box in zip(parts, boxes, strict=True)
            ]

    def _lay_out(self, traces: Sequence[Trace], count: int) -> list[Box]:
        page = self.page
        subtitle = signed(describe.subtitle(traces))
        counter = page.counter(self._counter(self.timeline.iterations))
        self._header, top = page.header(self.title, subtitle, counter.width)
        self.numbers = Legend(self.runs, page) if len(traces) > 1 else Readout(self.runs[0], page)
        return cells(page.inner._replace(top=top, bottom=self.numbers.box.top - 7), count)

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
        total = f"{self.timeline.iterations * stride:,}"
        return f"iteration {row * stride:,} of {total}"
