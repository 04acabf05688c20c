"""The worked lesson for a trace."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack, overload

from gdviz.api.animation import Animation
from gdviz.api.keywords import PictureKeywords, spelled_out
from gdviz.api.outputs import ANIMATED, check_outputs
from gdviz.api.style import with_style
from gdviz.api.traces import TraceLike, as_trace
from gdviz.api.worksheets import Worksheet, sheet_options
from gdviz.export import Progress
from gdviz.files import PathLike, replacing, resolved
from gdviz.lesson.document import as_markdown, as_text
from gdviz.lesson.figures import free_path, own_figures, sealed, usual_name
from gdviz.lesson.script import script, usual_steps
from gdviz.options import LessonOptions, PictureOptions
from gdviz.options.picture import DECKS
from gdviz.text import COMMAND_WORDS, PICTURE_WORDS, PYTHON_WORDS, Words, listed, styled
from gdviz.trace import Trace

if TYPE_CHECKING:
    from gdviz.lesson.scene import LessonScene


class Lesson(Animation):
    """An `Animation` that also saves as `.md`, and prints as text. `explain` makes one."""

    def __init__(self, trace: Trace, steps: int, options: PictureOptions) -> None:
        super().__init__(self._lesson_scene, options, [trace])
        self._trace, self._steps, self._words = trace, steps, styled(COMMAND_WORDS, options)
        self._slides = script(trace, steps, self._words)

    def __str__(self) -> str:
        return self.in_words(PYTHON_WORDS)

    def in_words(self, words: Words) -> str:
        return as_text(self._trace, self._slides, self._title, styled(words, self.options))

    def save(self, *paths: PathLike, progress: Progress | None = None) -> list[str]:
        """As for an animation. A path in .md gives a document, with its figures beside it."""
        targets = check_outputs(paths, self.options, [".md"], self._inputs)
        documents = [path for path in targets if path.suffix.lower() == ".md"]
        others = [path for path in targets if path not in documents]
        taken = {resolved(file) for path in targets for file in self.files(path)}
        unused = {figure for path in documents for figure in own_figures(path)} - taken
        notes = []
        with ExitStack() as drafts:
            for path in documents:
                names = [usual_name(path, n + 1) for n in range(len(self._slides) + 1)]
                figures = [free_path(path.with_name(name), taken) for name in names]
                self._write_document(path, figures, drafts)
                unused -= set(figures)
                notes += _notes_on_names(names, figures)
            if self.options.at is None and {e.suffix.lower() for e in others} & {*ANIMATED, *DECKS}:
                self._set_formulas_ahead()
            if others:
                notes += super().save(*others, progress=progress)
        for figure in unused:
            figure.unlink(missing_ok=True)
        return notes

    def _set_formulas_ahead(self) -> None:
        from gdviz.backends.faces import family_named
        from gdviz.backends.formulas import set_ahead

        words = styled(PICTURE_WORDS, self.options)
        formulas = (each.typeset(words) for slide in self._slides for each in slide.formulas)
        set_ahead(formulas, family_named(self.options.font))

    def _lesson_scene(self, options: PictureOptions) -> "LessonScene":
        from gdviz.backends.glyphs import measure_in
        from gdviz.lesson.scene import LessonScene

        measure, words = measure_in(options.font), styled(PICTURE_WORDS, options)
        return LessonScene(self._trace, self._slides, self._steps, options, measure, words)

    def _write_document(self, path: Path, figures: list[Path], drafts: ExitStack) -> None:
        from gdviz.backends.stills import still_bytes

        document = drafts.enter_context(replacing(path))
        scene = self._lesson_scene(self.options)
        pictures = [*map(scene.figure, range(len(self._slides))), (scene.still(None), scene.page)]
        for figure, (drawing, page) in zip(figures, pictures, strict=True):
            png = sealed(still_bytes([drawing], page, "png"), figure.name)
            drafts.enter_context(replacing(figure)).write_bytes(png)
        names = [figure.name for figure in figures]
        document.write_text(
            as_markdown(self._trace, self._slides, self._title, names, self._words),
            "utf-8",
            newline="",
        )


def _notes_on_names(usual: list[str], figures: list[Path]) -> list[str]:
    kept = [name for name, figure in zip(usual, figures, strict=True) if name != figure.name]
    if not kept:
        return []
    instead = [figure.name for figure in figures if figure.name not in usual]
    return [
        f"Left {listed(kept, most=3)} alone, as somebody else may have made or edited "
        f"{'it' if len(kept) == 1 else 'them'}. The lesson uses {listed(instead, most=3)}."
    ]


@overload
def explain(
    trace: TraceLike,
    *,
    steps: int | None = None,
    worksheet: None = None,
    **options: Unpack[PictureKeywords],
) -> Lesson: ...


@overload
def explain(
    trace: TraceLike,
    *,
    steps: int | None = None,
    worksheet: Literal["questions", "answers"],
    **options: Unpack[PictureKeywords],
) -> Worksheet: ...


@spelled_out
def explain(
    trace: TraceLike,
    *,
    steps: int | None = None,
    worksheet: Literal["questions", "answers"] | None = None,
    **options: Unpack[PictureKeywords],
) -> Lesson | Worksheet:
    """The worked lesson for a descent on squared residuals or the log loss, plain or with momentum.

    Args:
        trace: A trace, or the path of a saved one.
        steps: How many iterations to work through in full. Default: 1, or 2 if the second
            has more to show. A worksheet has 2.
        worksheet: "questions" gives an exercise to do by hand instead, and "answers" its key.
        **options: As for `animate`. A worksheet takes the title, the font and the words.

    Example:
        >>> lesson = gdviz.explain(gdviz.descend(), steps=2)
        >>> str(lesson).splitlines()[3]
        '1. The first guess'
    """
    asked, run = LessonOptions.of({"steps": steps, "worksheet": worksheet}), as_trace(trace)
    if asked.worksheet:
        is_key = asked.worksheet == "answers"
        return Worksheet(run, asked.steps, sheet_options(options), is_key=is_key)
    return Lesson(run, asked.steps or usual_steps(run), with_style(PictureOptions, options))
