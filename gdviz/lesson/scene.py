"""A lesson as an animation: its beats, then the rest of the descent."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdviz.lesson.illustration import SECONDS, Illustration
from gdviz.lesson.script import Slide
from gdviz.options import PictureOptions
from gdviz.scene.axes import Cell
from gdviz.scene.descent import DescentScene
from gdviz.scene.geometry import Box
from gdviz.scene.labels import Label, signed
from gdviz.scene.marks import Drawing, Mark, Rules
from gdviz.scene.page import Page
from gdviz.scene.panels.panel import PanelContext
from gdviz.scene.scene import FrameInfo, Scene
from gdviz.scene.timeline import frame_count
from gdviz.trace import Trace, describe

_WORDS_A_SECOND, _SECONDS_A_FORMULA, _LEAD_IN, _REST = 3.3, 1.1, 1.0, 8.0
_CAPTION_SIZE, _FORMULA_SIZE = 18, 19


class LessonScene(Scene):
    def __init__(
        self, trace: Trace, slides: Sequence[Slide], steps: int, options: PictureOptions
    ) -> None:
        self._trace, self._slides, self._options = trace, slides, options
        lengths = [_seconds(slide) for slide in slides]
        self._starts = np.cumsum([0, *lengths])
        total = float(self._starts[-1]) + _REST
        self.length, self.fps = frame_count(options, total)
        rest = max(1, round(self.length * _REST / total))
        self._told = self.length - rest
        """How many frames the beats take."""
        ending = replace(options, frames=rest, duration=None)
        self._scene = DescentScene(
            [trace], [""], ending, first=min(steps, trace.iterations), least_width=760
        )
        self.page, self.title = self._scene.page, self._scene.title
        self.description = f"A worked lesson. {self._scene.description}"
        self._chapters = list(dict.fromkeys(slide.chapter for slide in slides))
        self._layouts = lru_cache(maxsize=2)(self._layout)

    def drawing(self, frame: int) -> Drawing:
        if frame >= self._told:
            return self._scene.drawing(frame - self._told)
        return self._slide_drawing(*self._state(frame))

    def key(self, frame: int) -> Hashable:
        return self._scene.key(frame - self._told) if frame >= self._told else self._state(frame)

    def frame_info(self, frame: int) -> FrameInfo:
        if frame >= self._told:
            step, caption, _ = self._scene.frame_info(frame - self._told)
            return FrameInfo(len(self._slides) + step, caption, self._chapters[-1])
        slide = self._slides[number := self._state(frame)[0]]
        return FrameInfo(
            number,
            "\n".join([slide.caption, *(each.plain for each in slide.formulas)]),
            slide.chapter,
        )

    def still(self, iteration: int | None) -> Drawing:
        return self._scene.still(iteration)

    def storyboard(self, count: int) -> list[Drawing]:
        numbers = np.unique(np.linspace(0, len(self._slides) - 2, count - 1).round().astype(int))
        return [*(self._slide_drawing(n, 1, None) for n in numbers), self.still(None)]

    def figure(self, number: int) -> tuple[Drawing, Page]:
        """A beat's illustration alone, for a document."""
        page = Page(
            (round(720 * self.page.scale), round(380 * self.page.scale)),
            self.page.scale,
            self.page.theme,
        )
        visual = self._slides[number].visual
        return self._illustration(number, page.inner).at(
            0.15 if visual.kind == "tangent" else 1
        ), page

    def _state(self, frame: int) -> tuple[int, float, int]:
        """The beat, how far its illustration has moved, and how many formulas are up."""
        seconds = frame / self._told * self._starts[-1]
        number = int(np.searchsorted(self._starts, seconds, side="right")) - 1
        slide, since = self._slides[number], seconds - self._starts[number] - _LEAD_IN
        visual = slide.visual
        is_still = visual.kind in ("guess", "residuals", "derivative") and np.array_equal(
            visual.begin, visual.end
        )
        progress = 1.0 if is_still else float(np.clip(since / SECONDS.get(visual.kind, 1.5), 0, 1))
        # The first frame is the poster, so it is complete.
        shown = int(since / _SECONDS_A_FORMULA + 2) if number else len(slide.formulas)
        return number, progress, min(shown, len(slide.formulas))

    def _slide_drawing(self, number: int, progress: float, shown: int | None) -> Drawing:
        words, illustration, formulas = self._layouts(number)
        with np.errstate(all="ignore"):
            return Drawing(words, formulas[:shown]) + illustration.at(progress)

    def _illustration(self, number: int, box: Box) -> Illustration:
        context = PanelContext(
            Cell(box, self.page.theme), self._scene.runs, self._scene.timeline, self._options
        )
        with np.errstate(all="ignore"):
            return Illustration(self._slides[number].visual, context)

    def _layout(self, number: int) -> tuple[list[Mark], Illustration, list[Mark]]:
        page, slide, theme = self.page, self._slides[number], self.page.theme
        inner = page.inner
        counter = page.counter(
            f"{self._chapters.index(slide.chapter) + 1} of {len(self._chapters)}: {slide.chapter}"
        )
        header, top = page.header(self.title, describe.subtitle([self._trace]), counter.width)
        floor = inner.bottom - 84
        caption = Label(signed(slide.caption), inner.left, floor + 22, _CAPTION_SIZE, theme.ink)
        caption.size = min(caption.size, caption.size * 2.8 * inner.width / caption.width)
        words = [*header, counter, Rules([(inner.left, floor, inner.right, floor)], theme.grid)]
        picture = board = inner._replace(top=top, bottom=floor - 8)
        if slide.formulas and picture.width > picture.height:
            picture = picture._replace(right=round(picture.left + 0.56 * picture.width))
            board = board._replace(left=picture.right + 30)
        elif slide.formulas:
            picture = picture._replace(bottom=round(picture.top + 0.58 * picture.height))
            board = board._replace(top=picture.bottom + 12)
        words += caption.wrapped(inner.width, 3, 1.32)
        return words, self._illustration(number, picture), self._formulas(slide, board)

    def _formulas(self, slide: Slide, board: Box) -> list[Mark]:
        labels = [
            Label(
                each.latex,
                board.left,
                0,
                _FORMULA_SIZE,
                getattr(self.page.theme, each.idea),
                maths=True,
            )
            for each in slide.formulas
        ]
        if not labels:
            return []
        ems = np.array(
            [3.2 if "frac" in each.text or "sum" in each.text else 2.0 for each in labels]
        )
        size = min(
            _FORMULA_SIZE * min(1, board.width / max(each.width for each in labels)),
            board.height / ems.sum(),
        )
        middles = board.centre[1] + size * (np.cumsum(ems) - ems / 2 - ems.sum() / 2)
        return [replace(label, size=size, y=y) for label, y in zip(labels, middles, strict=True)]


def _seconds(slide: Slide) -> float:
    reading = len(slide.caption.split()) / _WORDS_A_SECOND + 0.7 * len(slide.formulas)
    watching = max(SECONDS.get(slide.visual.kind, 1.5), _SECONDS_A_FORMULA * len(slide.formulas))
    return max(reading, _LEAD_IN + watching + 1.5)
