"""An exercise sheet or its key, and the files that it can become."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from gdviz.api.lettering import notes_on_letters
from gdviz.api.style import with_style
from gdviz.errors import GdvizError
from gdviz.files import Input, PathLike, expanded, refuse_unwritable, replacing
from gdviz.lesson.worksheet.composing import compose
from gdviz.lesson.worksheet.documents import as_markdown, as_text
from gdviz.options import PictureOptions, WordOptions, flag
from gdviz.progress import phase
from gdviz.text import COMMAND_WORDS, count, styled
from gdviz.text.inline_maths import with_dollars
from gdviz.trace import Trace, describe

_FORMATS = (".pdf", ".md", ".txt")
SHEET_OPTIONS = (*WordOptions.declared(), "font", "title")
_USUAL_STEPS = 2
"""From a start of zeros, the first is too easy."""


class Worksheet:
    """The questions or the answers. `explain` makes one, and it prints as text.

    Attributes:
        title: With whether it holds the answers.
        notes: Anything that is not as it was asked for.
    """

    def __init__(
        self, trace: Trace, steps: int | None, options: PictureOptions, *, is_key: bool
    ) -> None:
        self._trace, self._options, self._words = trace, options, styled(COMMAND_WORDS, options)
        self._inputs = [*trace.inputs, *([Input.of(options.style)] if options.style else [])]
        title = describe.title(trace, self._words, options.title)
        worked = min(steps or _USUAL_STEPS, trace.iterations)
        self._sheet = compose(trace, worked, title, self._words, is_key=is_key)
        self.title = with_dollars(f"{title} ({self._sheet.subtitle})")
        self.notes = []
        if steps and worked < steps:
            self.notes.append(
                f"The run ends after {count(worked, 'iteration')}, so the worksheet does too. "
                f"Ask for {steps} iterations to go on."
            )

    def __repr__(self) -> str:
        return f"<Worksheet: {self.title}>"

    def __str__(self) -> str:
        return as_text(self._sheet)

    def _repr_markdown_(self) -> str:
        return as_markdown(self._sheet)

    def save(self, *paths: PathLike) -> list[str]:
        """Write each file, and return any notes.

        Args:
            *paths: Each ends in .pdf, .md or .txt.

        Example:
            >>> gdviz.explain(gdviz.descend(), worksheet="answers").save("key.pdf", "key.md")
            []
        """
        notes = list(self.notes)
        with phase("draw"), ExitStack() as drafts:
            for path in check_sheets(paths, self._inputs):
                drafts.enter_context(replacing(path)).write_bytes(self._content(path, notes))
        return notes

    def _content(self, path: Path, notes: list[str]) -> bytes:
        if (kind := path.suffix.lower()) != ".pdf":
            return (as_markdown(self._sheet) if kind == ".md" else f"{self}\n").encode()
        from gdviz.backends.glyphs import measure_in
        from gdviz.backends.stills import pages_bytes
        from gdviz.lesson.worksheet.pages import A4, THEME, pages_of
        from gdviz.scene.page import Page
        from gdviz.scene.typesetting import Typesetter

        typesetter = Typesetter(measure_in(self._options.font))
        page = Page(A4, 1, THEME, typesetter, self._words, self._options.font)
        pages = pages_of(self._sheet, typesetter, self._words)
        notes += notes_on_letters(self._trace, self._options, self.title)
        if len(pages) > 2:
            notes.append(f"{path} has {len(pages)} pages. For two, ask for fewer steps.")
        return pages_bytes(pages, page, self.title)


def sheet_options(given: Mapping[str, Any]) -> PictureOptions:
    options = with_style(PictureOptions, given)
    for name in (name for name in PictureOptions.pick(given) if name not in SHEET_OPTIONS):
        raise GdvizError(f"A worksheet has no picture, so drop {flag(name)}.")
    return options


def check_sheets(paths: Sequence[PathLike], inputs: Sequence[Input] = ()) -> list[Path]:
    targets = list(dict.fromkeys(map(expanded, paths)))
    if not targets:
        raise GdvizError("Name a file to write, such as worksheet.pdf.")
    for path in targets:
        if path.suffix.lower() not in _FORMATS:
            raise GdvizError(
                f"Cannot write a worksheet as {path}: end its name with .pdf, .md or .txt."
            )
        refuse_unwritable(path, inputs)
    return targets
