"""A lesson as plain text or as Markdown."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import quote

from gdviz.lesson.script import Slide, ending
from gdviz.text.tables import markdown_text
from gdviz.trace import Trace, describe


def as_text(trace: Trace, slides: Sequence[Slide], title: str) -> str:
    blocks = [f"{title}\n{_method(trace)}"]
    for number, (chapter, group) in enumerate(groupby(slides, lambda slide: slide.chapter), 1):
        blocks.append(f"{number}. {chapter}")
        for slide in group:
            lines = ["    " + formula.plain for formula in slide.formulas]
            blocks.append("\n".join([textwrap.fill(slide.caption, 88), *lines]))
    return "\n\n".join([*blocks, textwrap.fill(ending(trace), 88)])


def as_markdown(trace: Trace, slides: Sequence[Slide], title: str, figures: Sequence[str]) -> str:
    """`figures` names a picture for each beat, and one more for the end."""
    blocks = [f"# {markdown_text(title)}", markdown_text(_method(trace))]
    pictures = iter(figures)
    for number, (chapter, group) in enumerate(groupby(slides, lambda slide: slide.chapter), 1):
        blocks.append(f"## {number}. {chapter}")
        for slide in group:
            blocks += [markdown_text(slide.caption), f"![{chapter}]({quote(next(pictures))})"]
            if slide.formulas:
                rows = " \\\\[6pt]\n".join(f"& {formula.latex}" for formula in slide.formulas)
                blocks.append(f"```math\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n```")
    blocks += [f"![The result]({quote(next(pictures))})", markdown_text(ending(trace))]
    return "\n\n".join(blocks) + "\n"


def _method(trace: Trace) -> str:
    return (
        f"Gradient descent on {', '.join([*describe.conventions(trace), describe.rates(trace)])}."
    )
