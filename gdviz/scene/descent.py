"""The scene of one or more descents: a header, panels and numbers on one timeline."""

from bisect import bisect_right
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from gdviz.options import PictureOptions
from gdviz.options.picture import Span
from gdviz.scene import sizes
from gdviz.scene.clicks import Beat, beats_at, row_of, usual_beats
from gdviz.scene.context import PanelContext
from gdviz.scene.keeping import keeps_last
from gdviz.scene.layout import Layout, LayoutRequest, PanelKey, Slot, lay_out
from gdviz.scene.marks import Dots, Drawing, Label, Mark
from gdviz.scene.naming import name_of
from gdviz.scene.pacing import Movement, rows_to_measure
from gdviz.scene.panels import PANEL_SPECS, Panel
from gdviz.scene.readout import Readout
from gdviz.scene.run import compared_runs, counts_epochs, single_run
from gdviz.scene.scales import View
from gdviz.scene.scene import Click, Scene, Stop
from gdviz.scene.theme import theme_for
from gdviz.scene.timeline import Moment, Timeline, rows_to_step_through
from gdviz.scene.typesetting import Measure, Typesetter
from gdviz.scene.update_table import tabled_parameters
from gdviz.text import PICTURE_WORDS, Words, format_number
from gdviz.text.inline_maths import with_dollars
from gdviz.trace import Trace, describe


class DescentScene(Scene):
    def __init__(
        self,
        traces: Sequence[Trace],
        labels: Sequence[str],
        options: PictureOptions,
        measure: Measure,
        words: Words = PICTURE_WORDS,
        *,
        first_row: int = 0,
        least_width: int = 0,
        reserved: float = 0,
        views: Mapping[PanelKey, View] | None = None,
        like: Layout | None = None,
        has_remarks: bool = True,
    ) -> None:
        """`views` fixes what a panel shows. Any other chooses its own.

        `like` is the layout of a scene of as many runs, whose panels stay where they are. It
        makes this one a draft.
        `has_remarks` is whether the outcome comes with its diagnosis.
        """
        theme, self._words, self._options = theme_for(options), words, options
        self._theme = theme if len(traces) == 1 else theme.for_comparison()
        if len(traces) == 1:
            self.runs = [single_run(traces[0], theme)]
        else:
            self.runs = compared_runs(traces, labels, self._theme)
        self.colours = tuple(run.colour for run in self.runs)
        self._iterations = max(run.end for run in self.runs)
        self._stride = traces[0].stride
        self.title = with_dollars(describe.title(traces[0], words, options.title))
        names = [name_of(run, words) for run in self.runs]
        self.description = with_dollars(describe.alt_text(traces, names, words))
        self._counts_epochs = counts_epochs(self.runs)
        counter = self._counter(self._iterations)
        self._first_row, self._is_draft = first_row, like is not None
        request = LayoutRequest(counter, least_width, reserved, like, has_remarks)
        with np.errstate(all="ignore"):
            layout = lay_out(self.runs, options, Typesetter(measure), words, request)
            self.layout, self.page, self.numbers = layout, layout.page, layout.numbers
            slots = zip(layout.slots, layout.keys, strict=True)
            self.panels = [self._panel(slot, (views or {}).get(key)) for slot, key in slots]
        self._static = layout.header + self.numbers.static
        if isinstance(self.numbers, Readout):
            is_unseen = has_remarks and not (first_row or self._movement.is_visible)
            self.numbers.conclude(is_unseen=is_unseen)

    @property
    def views(self) -> dict[PanelKey, View]:
        """For another scene to keep."""
        panels = zip(self.layout.keys, self.panels, strict=True)
        return {key: view for key, panel in panels if (view := panel.view)}

    @property
    def end(self) -> Moment:
        return Moment(self._iterations)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self._movement, self._options)

    @property
    def length(self) -> int:
        return len(self.timeline.moments)

    @property
    def fps(self) -> float:
        return self.timeline.fps

    def _panel(self, slot: Slot, view: View | None) -> Panel:
        layout, runs = self.layout, self.runs
        slices = (each.choice for each in layout.slots if each.choice.name == "parabola")
        is_one_surface = len({(r.trace.problem.surface_key, r.fixed) for r in runs}) == 1
        is_one_surface &= slot.choice.name == "contour"
        context = PanelContext(
            replace(self.page.cell(slot.box), theme=self._theme, is_bare=layout.is_apart),
            slot.runs,
            runs if len(runs) == 1 else [],
            self._options,
            slot.choice.parameters,
            has_every_run=len(slot.runs) == len(runs),
            view=view,
            peers=runs if layout.is_apart or is_one_surface else (),
            cuts=[runs[0].sliced_parameter(each.parameters) for each in slices],
            tabled=tabled_parameters(runs[0], is_small=self.page.is_small)
            if len(runs) == 1
            else (),
            counts_epochs=self._counts_epochs,
            is_draft=self._is_draft,
        )
        return PANEL_SPECS[slot.choice.name].make(context)

    @cached_property
    @np.errstate(all="ignore")
    def _movement(self) -> Movement:
        """How far the panels' marks travel, each panel's points counting as one."""
        is_noisy = any(run.trace.has_batches for run in self.runs)
        rows = rows_to_measure(self._first_row, self._iterations, is_noisy=is_noisy)
        pixels = np.zeros(len(rows) - 1)
        for panel in self.panels:
            for run in panel.runs:
                # A diverging run is followed out of the frame, and no further.
                places = panel.places(run, np.minimum(run.own_rows(rows), run.path_rows[-1]))
                pixels += np.nan_to_num(np.linalg.norm(np.diff(places, axis=0), axis=-1)).mean(
                    axis=1
                )
        return Movement(
            rows,
            pixels,
            turns=len(self.runs[0].turns) if len(self.runs) == 1 else 1,
            has_arrows=len(self.runs) == 1 and any(panel.has_arrows for panel in self.panels),
            swings=any(run.swings for run in self.runs if run.pace == 1),
            is_noisy=is_noisy,
            explains_steps=not all(run.trace.is_only_reported for run in self.runs),
            overshoots=cache(
                lambda row: any(run.overshoots(row) for run in self.runs if run.pace == 1)
            ),
        )

    def at(self, moment: Moment) -> Drawing:
        drawing = self._marks_at(moment)
        if moment.preview:
            drawn = {_signature(mark) for mark in drawing.dynamic}
            to_come = (mark for mark in self._first_step if _signature(mark) not in drawn)
            drawing.dynamic += [_preview(mark, moment.preview) for mark in to_come]
        return drawing

    @cached_property
    def _first_step(self) -> list[Mark]:
        """What the poster has that the moment before the first tangent has not."""
        before = {_signature(mark) for mark in self._marks_at(Moment(0, 0, 0)).dynamic}
        return [
            mark for mark in self._marks_at(Moment(0)).dynamic if _signature(mark) not in before
        ]

    def _marks_at(self, moment: Moment) -> Drawing:
        numbers, counter = self.numbers, self._counter_label(int(moment.time))
        with np.errstate(all="ignore"):
            own = [counter, *numbers.dynamic(moment), *self._equation(moment.time)]
            drawing = Drawing(self._static, numbers.cached(moment), own)
            return sum((panel.drawing(moment) for panel in self.panels), drawing)

    def _equation(self, time: float) -> list[Mark]:
        if (y := self.layout.equation_at) is None:
            return []
        run, page = self.runs[0], self.page
        text = run.trace.problem.equation(run.position(Moment(time)), self._words)
        label = page.typesetter.label(
            text, page.inner.left, y, sizes.NOTE, run.colour, role="equation"
        )
        return [page.typesetter.fit(label, page.inner.width)]

    def key(self, frame: int) -> Moment:
        return self.timeline.moments[frame]

    def caption(self, moment: Moment) -> str:
        with np.errstate(all="ignore"):
            return with_dollars(f"{self._counter(int(moment.time))}\n{self.numbers.text(moment)}")

    def stops(self) -> list[Stop]:
        """Each iteration with its tangent and its step; of a long run, only some later ones."""
        times, last = [each.time for each in self.timeline.moments], self._iterations
        rows = [row for row in rows_to_step_through(last) if row >= self._first_row]
        return [Stop(bisect_right(times, row), Moment(row), row * self._stride) for row in rows]

    def still(self, iteration: int | None) -> Drawing:
        return self.at(Moment(row_of(iteration, self._iterations, self._stride)))

    def clicks(self, at: Sequence[Span] | None = None) -> list[Click]:
        return [self.click(beat) for beat in self.beats(at)]

    def beats(self, at: Sequence[Span] | None) -> list[Beat]:
        if at is not None:
            return beats_at(at, self._iterations, self._stride)
        return [e for e in usual_beats(self._movement) if e.phase != "move" or self._is_seen(e)]

    def _is_seen(self, move: Beat) -> bool:
        """Whether it changes a number as far as that is written, or moves a dot by a pixel."""
        run = self.runs[0]

        def look(moment: Moment) -> list[Hashable]:
            values = run.trace.problem.to_data_units(run.position(moment))
            numbers = (*run.position(moment), *values, run.loss(moment))
            dots = (e for e in self.at(moment).dynamic if isinstance(e, Dots) and e.role == "dot")
            return [*map(format_number, numbers), *(dot.points.round().tobytes() for dot in dots)]

        return look(move.moment._replace(time=run.start_of_turn(move.moment))) != look(move.moment)

    def click(self, beat: Beat) -> Click:
        from gdviz.scene.narration import Narrator

        if beat.phase == "tangent" and all(e.role != "tangent" for e in self.at(beat.moment).marks):
            beat = beat._replace(phase="derivative")
        with np.errstate(all="ignore"):
            texts = Narrator(self.runs, self._words, self.title).about(beat)
        return Click(partial(self.at, beat.moment), *map(with_dollars, texts))

    def storyboard(self, count: int) -> list[Drawing]:
        """The first steps, then ever longer jumps to the end."""
        last = self._iterations
        rows: list[int] = []
        for wanted in np.geomspace(1, last + 1, min(count, last + 1)) - 1:
            rows.append(max(round(wanted), rows[-1] + 1 if rows else 0))
        return [self.at(Moment(row)) for row in rows]

    @keeps_last
    def _counter_label(self, row: int) -> Label:
        return self.page.counter(self._counter(row))

    def _counter(self, row: int) -> str:
        stride, whole = self._stride, self._words.whole
        total = self._iterations * stride
        if self._counts_epochs:
            per_epoch = max(run.trace.iterations_per_epoch for run in self.runs)
            epochs = -(-total // per_epoch)
            # The one under way, or the last.
            counts = {"epoch": whole(min(row // per_epoch + 1, epochs)), "total": whole(epochs)}
            is_shared = all(run.pace == 1 for run in self.runs)
            key = "counter.both" if is_shared else "counter.epochs"
            return self._words(key, iteration=whole(row), **counts)
        return self._words("counter", iteration=whole(row * stride), total=whole(total))


@lru_cache(maxsize=32)
def _preview(mark: Mark, opacity: float) -> Mark:
    return replace(mark, opacity=opacity, role="preview")


def _signature(mark: Mark) -> Hashable:
    """Equal for marks that show the same thing in the same place."""
    if isinstance(mark, Label):
        return mark.text, mark.x, mark.y
    return mark.role, np.asarray(getattr(mark, "points", ())).tobytes()
