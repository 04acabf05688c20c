"""The worked lesson for a trace."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdviz.api.animation import Animation
from gdviz.api.outputs import check_outputs
from gdviz.export import Progress
from gdviz.files import PathLike, replacing
from gdviz.lesson.script import script
from gdviz.lesson.text import as_markdown, as_text
from gdviz.picture import LessonOptions, PictureOptions
from gdviz.trace import Trace, describe, load
from gdviz.wording import one_line

if TYPE_CHECKING:
    from gdviz.lesson.reel import LessonReel


class Lesson(Animation):
    """Saves like an animation, and also as `.md`; `print` gives its arithmetic."""

    def __init__(self, trace: Trace, steps: int, options: PictureOptions) -> None:
        super().__init__(self._lesson_reel, options)
        self._trace, self._steps, self._beats = trace, steps, script(trace, steps)
        self._title = one_line(describe.title(trace) if options.title is None else options.title)

    def __str__(self) -> str:
        return as_text(self._trace, self._beats, self._title)

    def save(self, *paths: PathLike, progress: Progress | None = None) -> list[str]:
        targets = check_outputs(paths, self.options, [".md"])
        others = [path for path in targets if path.suffix.lower() != ".md"]
        with ExitStack() as drafts:
            for path in targets:
                if path not in others:
                    self._write_document(path, drafts)
            return super().save(*others, progress=progress) if others else []

    def _lesson_reel(self, options: PictureOptions) -> "LessonReel":
        from gdviz.lesson.reel import LessonReel

        return LessonReel(self._trace, self._beats, self._steps, options)

    def _write_document(self, path: Path, drafts: ExitStack) -> None:
        from gdviz.render.stills import still_bytes

        document = drafts.enter_context(replacing(path))
        reel = self._lesson_reel(self.options)
        figures = [*map(reel.figure, range(len(self._beats))), (reel.still(None), reel.page)]
        names = [f"{path.stem}-figure-{number:02}.png" for number in range(1, len(figures) + 1)]
        for name, (drawing, page) in zip(names, figures, strict=True):
            drafts.enter_context(replacing(path.with_name(name))).write_bytes(
                still_bytes([drawing], page, "png")
            )
        document.write_text(
            as_markdown(self._trace, self._beats, self._title, names), "utf-8", newline=""
        )


def explain(trace: Trace | PathLike, *, steps: int | None = None, **options: Any) -> Lesson:
    """The lesson, with `steps` iterations worked in full. The other keywords are `animate`'s."""
    steps = LessonOptions.of({"steps": steps}).steps
    return Lesson(
        trace if isinstance(trace, Trace) else load(trace), steps, PictureOptions.of(options)
    )
