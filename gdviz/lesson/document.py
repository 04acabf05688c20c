"""A lesson as plain text or as Markdown."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from urllib.parse import quote

from gdviz.lesson.slide import Slide
from gdviz.text import Words
from gdviz.text.tables import markdown_text
from gdviz.trace import Trace, describe

_LINE_LENGTH = 88


def as_text(trace: Trace, slides: Sequence[Slide], title: str, words: Words) -> str:
    blocks = [f"{title}\n{_method(trace, words)}"]
    for number, chapter, group in _chapters(slides, words):
        blocks.append(f"{number}. {chapter}")
        for slide in group:
            lines = ["    " + formula.plain(words) for formula in slide.formulas]
            blocks.append("\n".join([textwrap.fill(words.of(slide.caption), _LINE_LENGTH), *lines]))
    return "\n\n".join([*blocks, textwrap.fill(_ending(trace, words), _LINE_LENGTH)])


def as_markdown(
    trace: Trace, slides: Sequence[Slide], title: str, figures: Sequence[str], words: Words
) -> str:
    """`figures` names a picture for each slide, and one more for the end."""
    blocks = [f"# {markdown_text(title)}", markdown_text(_method(trace, words))]
    pictures = map(quote, figures)
    for number, chapter, group in _chapters(slides, words):
        blocks.append(f"## {number}. {chapter}")
        for slide in group:
            blocks += [markdown_text(words.of(slide.caption)), f"![{chapter}]({next(pictures)})"]
            if slide.formulas:
                rows = " \\\\[6pt]\n".join(
                    f"& {formula.typeset(words)}" for formula in slide.formulas
                )
                blocks.append(f"```math\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n```")
    blocks += [
        f"![{words('lesson.result')}]({next(pictures)})",
        markdown_text(_ending(trace, words)),
    ]
    return "\n\n".join(blocks) + "\n"


def _chapters(slides: Sequence[Slide], words: Words) -> Iterator[tuple[int, str, Iterator[Slide]]]:
    for number, (chapter, group) in enumerate(groupby(slides, lambda slide: slide.chapter), 1):
        yield number, words.of(chapter), group


def _method(trace: Trace, words: Words) -> str:
    parts = [*describe.method([trace], words), describe.rates(trace, words)]
    return words("lesson.method", method=", ".join(parts))


def _ending(trace: Trace, words: Words) -> str:
    outcome = f"{describe.outcome(trace, words)}: {describe.equation(trace, words)}."
    return " ".join(filter(None, [outcome, describe.diagnosis(trace, words)]))
