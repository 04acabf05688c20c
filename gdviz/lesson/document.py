"""A lesson as plain text or as Markdown."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from urllib.parse import quote

from gdviz.lesson.latex import Formula
from gdviz.lesson.slide import Slide
from gdviz.text import Words
from gdviz.text.inline_maths import with_dollars
from gdviz.text.markdown import display_maths, markdown_image, markdown_text
from gdviz.trace import Trace, describe

LINE_LENGTH = 88
_LONGEST_FORMULA = 70
"""In characters of plain text: about what a page has room for."""


def as_text(trace: Trace, slides: Sequence[Slide], title: str, words: Words) -> str:
    blocks = [f"{title}\n{_method(trace, words)}"]
    for number, chapter, group in _chapters(slides, words):
        blocks.append(f"{number}. {chapter}")
        for slide in group:
            lines = ["    " + formula.plain(words) for formula in slide.formulas]
            blocks.append("\n".join([filled(words.of(slide.caption)), *lines]))
    return with_dollars("\n\n".join([*blocks, filled(_ending(trace, words))]))


def filled(paragraph: str) -> str:
    return textwrap.fill(paragraph, LINE_LENGTH)


def as_markdown(
    trace: Trace, slides: Sequence[Slide], title: str, figures: Sequence[str], words: Words
) -> str:
    """`figures` names a picture for each slide, and one more for the end."""
    blocks = [f"# {markdown_text(title)}", markdown_text(_method(trace, words))]
    pictures = map(quote, figures)
    for number, chapter, group in _chapters(slides, words):
        blocks.append(f"## {number}. {markdown_text(chapter)}")
        for slide in group:
            picture = markdown_image(chapter, next(pictures))
            blocks += [markdown_text(words.of(slide.caption)), picture]
            blocks += (
                display_maths(each.typeset(words)) for each in _joined(slide.formulas, words)
            )
    blocks += [
        markdown_image(words("lesson.result"), next(pictures)),
        markdown_text(_ending(trace, words)),
    ]
    return "\n\n".join(blocks) + "\n"


def _joined(formulas: Sequence[Formula], words: Words) -> list[Formula]:
    """One that goes on from the last shares its line, if there is room."""
    lines: list[Formula] = []
    for formula in formulas:
        if lines and formula.latex.startswith("="):
            both = Formula(f"{lines[-1].latex} {formula.latex}")
            if len(both.plain(words)) <= _LONGEST_FORMULA:
                lines[-1] = both
                continue
        lines.append(formula)
    return lines


def _chapters(slides: Sequence[Slide], words: Words) -> Iterator[tuple[int, str, Iterator[Slide]]]:
    for number, (chapter, group) in enumerate(groupby(slides, lambda slide: slide.chapter), 1):
        yield number, words.of(chapter), group


def _method(trace: Trace, words: Words) -> str:
    parts = [*describe.method([trace], words), describe.rates(trace, words)]
    return words("lesson.method", method=", ".join(parts))


def _ending(trace: Trace, words: Words) -> str:
    outcome = f"{describe.outcome(trace, words)}: {describe.equation(trace, words)}."
    return " ".join(filter(None, [outcome, describe.diagnosis(trace, words)]))
