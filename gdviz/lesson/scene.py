"""A lesson as an animation: its slides, then the rest of the descent."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from gdviz.lesson.illustrations import ILLUSTRATIONS, Illustration
from gdviz.lesson.illustrations.illustration import formulas_up, sample_in_hand
from gdviz.lesson.slide import Slide
from gdviz.options import PictureOptions
from gdviz.options.picture import Span
from gdviz.scene.clicks import Beat
from gdviz.scene.context import PanelContext
from gdviz.scene.descent import DescentScene
from gdviz.scene.geometry import Box
from gdviz.scene.keeping import keeps_last
from gdviz.scene.marks import Drawing, Label, Mark, Rules, Shape
from gdviz.scene.page import Page
from gdviz.scene.parts.relief import band_levels
from gdviz.scene.scene import Chapter, Click, Scene, Stop
from gdviz.scene.timeline import Moment, frame_count
from gdviz.scene.typesetting import Measure, word_count
from gdviz.text import Phrase, Words
from gdviz.text.inline_maths import with_dollars
from gdviz.trace import Trace, describe

_WORDS_A_SECOND = 3.5
# In seconds.
_LEAD_IN, _BETWEEN_FORMULAS, _TO_READ_A_FORMULA, _PAUSE, _REST_OF_DESCENT = 1.1, 1.2, 0.5, 1.5, 12.0
_CONCLUSION = 3.0
# In design pixels.
_LEAST_WIDTH, _FIGURE_SIZE = 760, (720, 380)
_CAPTION_SIZE, _CAPTION_LEADING, _CAPTION_LINE, _ABOVE_CAPTION = 18.5, 24, 19, 6
_CAPTION_LINES, _LAST_CAPTION_LINES, _MORE_LINES_IF_UPRIGHT = 3, 2, 2
_BOWL_COLOURS = 17
_SLIDES_KEPT = 40
"""All of a usual lesson's. A player goes through them more than once."""
_FORMULA_SIZE, _BESIDE_PICTURE, _BELOW_PICTURE, _BAND = 22, 28, 12, 0.13
_PICTURE_WIDTH, _PICTURE_HEIGHT = 0.6, 0.58
"""The fraction that it takes beside the formulas, or above them on an upright page."""
_LINE_EMS, _TALL_LINE_EMS = 1.75, 3.2
_FINISHED_AT = {"tour": 0.8}
"""Where the picture that says most is half drawn. At this progress, the tour's ring is closed."""


class SlideState(NamedTuple):
    number: int
    progress: float


class LessonScene(Scene):
    loops = False
    """Its conclusion is there to be talked about."""
    is_long = True

    def __init__(
        self,
        trace: Trace,
        slides: Sequence[Slide],
        steps: int,
        options: PictureOptions,
        measure: Measure,
        words: Words,
    ) -> None:
        self._trace, self._slides, self._options, self._words = trace, slides, options, words
        self._starts = list(accumulate(map(self._seconds, slides), initial=0.0))
        self._spans = [ILLUSTRATIONS[each.visual.kind].spans(each) for each in slides]
        total = self._starts[-1] + _REST_OF_DESCENT + _CONCLUSION
        self._length, self._fps = frame_count(options, total)
        rest = max(1, round(self.length * _REST_OF_DESCENT / total))
        self._slide_frames = self.length - rest - int(self.length * _CONCLUSION / total)
        self._first_row = min(steps, trace.iterations)
        is_upright = options.size[1] > options.size[0]
        self._extra_lines = _MORE_LINES_IF_UPRIGHT if is_upright else 0
        self._descent = DescentScene(
            [trace],
            [""],
            replace(options, frames=rest, duration=None),
            measure,
            words,
            first_row=self._first_row,
            least_width=0 if is_upright else _LEAST_WIDTH,
            reserved=self._caption_height(_LAST_CAPTION_LINES),
        )
        self.page, self.title = replace(self._descent.page, reserved=0), self._descent.title
        self.description = with_dollars(
            words("lesson.description", description=self._descent.description)
        )
        self._chapters = [chapter for chapter, _ in groupby(slide.chapter for slide in slides)]
        self._widest_counter = max(self._counter(each).width for each in self._chapters)
        self._last_captions = lru_cache(maxsize=2)(self._last_caption)
        # The bowl is on too few frames for a palette that is made from samples to find it.
        self.colours = tuple(map(self.page.theme.surface_fill, band_levels(_BOWL_COLOURS)))
        self._in_words = cache(self._slide_in_words)
        self._layouts = lru_cache(maxsize=_SLIDES_KEPT)(self._layout)

    @property
    def length(self) -> int:
        return self._length

    @property
    def fps(self) -> float:
        return self._fps

    def key(self, frame: int) -> Moment | SlideState:
        if frame < self._slide_frames:
            return self._state(frame)
        return self._descent.key(min(frame - self._slide_frames, self._descent.length - 1))

    def at(self, key: Moment | SlideState) -> Drawing:
        if isinstance(key, SlideState):
            return self._slide_drawing(*key)
        is_over = self._descent.runs[0].is_over(key)
        return self._descent.at(key) + Drawing([], self._last_captions(is_over))

    def caption(self, key: Moment | SlideState) -> str:
        if isinstance(key, SlideState):
            return self._in_words(key.number)
        return self._descent.caption(key)

    def stops(self) -> list[Stop]:
        """An iteration that is worked through is found at the first slide that is about it."""
        *passing, end = (
            e._replace(frame=self._slide_frames + e.frame) for e in self._descent.stops()
        )
        rows, stops = [slide.visual.row for slide in self._slides], []
        for number, (slide, row) in enumerate(zip(self._slides, rows, strict=True)):
            key = self._settled(number, _FINISHED_AT.get(slide.visual.kind, 1))
            is_first = rows.index(row) == number and row < self._first_row
            frame = bisect_right(range(self._slide_frames), key, key=self._state)
            stops.append(Stop(frame, key, row if is_first else None))
        return [*stops, *(each._replace(is_minor=True) for each in passing), end]

    def chapters(self) -> list[Chapter]:
        groups = groupby(range(len(self._slides)), lambda number: self._slides[number].chapter)
        return [
            Chapter(self._first_frame(next(numbers)), with_dollars(self._words.of(chapter)))
            for chapter, numbers in groups
        ]

    def _first_frame(self, slide: int) -> int:
        return bisect_left(range(self._slide_frames), slide, key=lambda n: self._state(n).number)

    def _slide_in_words(self, number: int) -> str:
        slide = self._slides[number]
        formulas = (formula.plain(self._words) for formula in slide.formulas)
        return with_dollars("\n".join([self._words.of(slide.caption), *formulas]))

    def still(self, iteration: int | None) -> Drawing:
        return self.clicks([Span(iteration, iteration)])[0].drawing()

    def clicks(self, at: Sequence[Span] | None = None) -> list[Click]:
        of_descent = map(self._descent_click, self._descent.beats(at or [Span(None, None)]))
        return [*(() if at else map(self._slide_click, range(len(self._slides)))), *of_descent]

    def _descent_click(self, beat: Beat) -> Click:
        click, is_over = self._descent.click(beat), beat.phase == "end"
        return click._replace(
            drawing=lambda: click.drawing() + Drawing([], self._last_captions(is_over)),
            notes=f"{with_dollars(self._last_words(is_over))}\n{click.notes}",
        )

    def _slide_click(self, number: int) -> Click:
        words, slide = self._words, self._slides[number]
        siblings = [n for n, each in enumerate(self._slides) if each.chapter == slide.chapter]
        title = words.of(slide.chapter)
        if len(siblings) > 1:
            place = {"number": siblings.index(number) + 1, "total": len(siblings)}
            title = words("deck.title.part", chapter=title, **place)
        picture = words(f"deck.picture.{slide.visual.kind}")
        alt_text = words("deck.alt.lesson", heading=title, picture=picture, caption=slide.caption)
        progress = _FINISHED_AT.get(slide.visual.kind, self._still_at(number))
        drawing = partial(self._slide_drawing, number, progress, whole=True)
        return Click(drawing, with_dollars(title), with_dollars(alt_text), self._in_words(number))

    def _last_caption(self, is_over: bool) -> list[Mark]:
        top = self.page.inner.bottom - self._caption_height(_LAST_CAPTION_LINES) + 2
        return self._caption(self._last_words(is_over), top, _LAST_CAPTION_LINES)

    def _caption_height(self, lines: int) -> float:
        return _ABOVE_CAPTION + _CAPTION_LEADING * (lines + self._extra_lines)

    def _last_words(self, is_over: bool) -> str:
        key = "slide.ending" if is_over else "slide.running"
        if not is_over and (self._trace.has_batches or not self._trace.settings.is_plain):
            key = "slide.running.batches" if self._trace.has_batches else "slide.running.momentum"
        if self._trace.status == "diverged":
            key = "slide.running.diverged"
        return self._words(key)

    def storyboard(self, count: int) -> list[Drawing]:
        numbers = np.unique(np.linspace(0, len(self._slides) - 2, count - 1).round().astype(int))
        return [
            *(self._slide_drawing(n, self._still_at(n), whole=True) for n in numbers),
            self.still(None),
        ]

    def figure(self, number: int) -> tuple[Drawing, Page]:
        """A slide's illustration alone, for a document."""
        width, height = (round(side * self.page.scale) for side in _FIGURE_SIZE)
        page = replace(self.page, pixels=(width, height))
        with np.errstate(all="ignore"):
            return self._illustration(number, page.inner).at(self._still_at(number)), page

    def _still_at(self, number: int) -> float:
        return ILLUSTRATIONS[self._slides[number].visual.kind].still_at

    def _seconds(self, slide: Slide) -> float:
        words, formulas = word_count(self._words.of(slide.caption)), len(slide.formulas)
        reading = words / _WORDS_A_SECOND + _TO_READ_A_FORMULA * formulas
        watching = max(ILLUSTRATIONS[slide.visual.kind].seconds, _BETWEEN_FORMULAS * formulas)
        return max(reading, _LEAD_IN + watching + _PAUSE)

    def _state(self, frame: int) -> SlideState:
        """The slide, and how far it has got. It fills the time that its caption takes to read."""
        seconds = frame / self._slide_frames * self._starts[-1]
        number = bisect_right(self._starts, seconds) - 1
        begin, end = self._starts[number] + _LEAD_IN, self._starts[number + 1] - _PAUSE
        return self._settled(number, min(max((seconds - begin) / (end - begin), 0.0), 1.0))

    def _settled(self, number: int, progress: float) -> SlideState:
        slide, spans = self._slides[number], self._spans[number]
        return SlideState(number, ILLUSTRATIONS[slide.visual.kind].settled(slide, spans, progress))

    def _slide_drawing(self, number: int, progress: float, *, whole: bool = False) -> Drawing:
        slide, (text, illustration, formulas) = self._slides[number], self._layouts(number)
        shown = formulas if whole else formulas[: formulas_up(slide, progress)]
        band = [] if sample_in_hand(slide, progress) is None else [self._band(shown[-1])]
        with np.errstate(all="ignore"):
            return Drawing(text, [*band, *shown]) + illustration.at(progress)

    @keeps_last
    def _band(self, formula: Label) -> Shape:
        """Behind the formula of the residual that is lit."""
        box, theme = formula.box.grown(0.22 * formula.size), self.page.theme
        return Shape(box.corners, theme.faint(theme.error, _BAND), role="lit formula")

    def _illustration(self, number: int, box: Box) -> Illustration:
        runs, slide = self._descent.runs, self._slides[number]
        context = PanelContext(self.page.cell(box), runs, runs, self._options, shows_guides=False)
        with np.errstate(all="ignore"):
            return ILLUSTRATIONS[slide.visual.kind](slide, context)

    def _layout(self, number: int) -> tuple[list[Mark], Illustration, list[Label]]:
        """A slide's header and caption, its illustration, and its formulas."""
        page, slide, words, inner = self.page, self._slides[number], self._words, self.page.inner
        counter = self._counter(slide.chapter)
        method = ", ".join(describe.method([self._trace], words, with_loss=False))
        title = describe.title(self._trace, words, self._options.title)
        header, top = page.header(title, [method], self._widest_counter)
        floor = inner.bottom - self._caption_height(_CAPTION_LINES)
        picture = board = inner._replace(top=top, bottom=floor - _ABOVE_CAPTION)
        if slide.formulas and picture.width > picture.height:
            picture = picture._replace(right=round(picture.left + _PICTURE_WIDTH * picture.width))
            board = board._replace(left=picture.right + _BESIDE_PICTURE)
        elif slide.formulas:
            picture = picture._replace(bottom=round(picture.top + _PICTURE_HEIGHT * picture.height))
            board = board._replace(top=picture.bottom + _BELOW_PICTURE)
        text = [*header, counter, *self._caption(words.of(slide.caption), floor, _CAPTION_LINES)]
        return text, self._illustration(number, picture), self._formulas(slide, board)

    def _counter(self, chapter: Phrase) -> Label:
        place = {"number": self._chapters.index(chapter) + 1, "total": len(self._chapters)}
        return self.page.counter(self._words("lesson.counter", chapter=chapter, **place))

    def _caption(self, text: str, top: float, lines: int) -> list[Mark]:
        setter, theme, inner = self.page.typesetter, self.page.theme, self.page.inner
        lines += self._extra_lines
        label = setter.label(text, inner.left, top + _CAPTION_LINE, _CAPTION_SIZE, theme.ink)
        # Ragged ends leave the lines with the room of a little fewer.
        factor = min(1, (lines - 0.2) * inner.width / max(label.width, 1))
        label = replace(label, size=factor * label.size)
        rule = Rules([(inner.left, top, inner.right, top)], theme.grid)
        return [rule, *setter.wrap(label, inner.width, lines, leading=1.28)]

    def _formulas(self, slide: Slide, board: Box) -> list[Label]:
        """All at one size, as large as fits, and centred in the board's height."""
        if not slide.formulas:
            return []
        label, theme, words = self.page.typesetter.label, self.page.theme, self._words
        styles = ((each.typeset(words), getattr(theme, each.idea)) for each in slide.formulas)
        labels = [label(e, board.left, 0, _FORMULA_SIZE, ink, maths=True) for e, ink in styles]
        ems = np.array([_TALL_LINE_EMS if each.is_tall else _LINE_EMS for each in slide.formulas])
        widest = max(each.width for each in labels)
        size = min(_FORMULA_SIZE * min(1, board.width / widest), board.height / ems.sum())
        middles = board.centre[1] + size * (np.cumsum(ems) - ems / 2 - ems.sum() / 2)
        return [replace(each, size=size, y=y) for each, y in zip(labels, middles, strict=True)]
