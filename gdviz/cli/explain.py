from typing import Any

import click

import gdviz
from gdviz.cli.bar import tell
from gdviz.cli.command import Command, declared, given
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import (
    picture_keywords,
    picture_options,
    snippet_asked,
    tell_summary,
    write,
)
from gdviz.options import LessonOptions, PictureOptions
from gdviz.text import COMMAND_WORDS


@click.command(cls=Command)
@picture_options(
    "Default: print the arithmetic. A name in .md gives a document with its figures beside it."
)
@declared(LessonOptions)
@descent_options
def explain(
    data: str | None, output: tuple[str, ...], steps: int | None, worksheet: Any, **options: Any
) -> None:
    """Work through a descent, step by step.

    \b
      gdviz explain
      gdviz explain data.csv --steps 2 -o lesson.md
      gdviz explain --example dosage -o backpropagation.html
      gdviz explain --optimizer momentum --l2 2
      gdviz explain data.csv --worksheet questions --steps 3 -o homework.pdf
    """
    if worksheet:
        _worksheet(data, output, LessonOptions(steps, worksheet), options)
        return
    picture = picture_keywords(options, output, [".md"])
    trace = gdviz.descend(data, **descent_keywords(options))
    lesson = gdviz.explain(trace, steps=steps, **picture)
    if output:
        write(lesson, output, options["snippet"])
    else:
        click.echo(lesson.in_words(COMMAND_WORDS))
    tell_summary(trace, picture.get("notation"))


def _worksheet(
    data: str | None, output: tuple[str, ...], asked: LessonOptions, options: dict[str, Any]
) -> None:
    from gdviz.api.worksheets import Worksheet, check_sheets, sheet_options
    from gdviz.cli.snippets import link_to

    language, page = snippet_asked(options["snippet"])
    wording, is_key = sheet_options(given(options, PictureOptions)), asked.worksheet == "answers"
    paths = check_sheets(output) if output or language else []
    trace = gdviz.descend(data, **descent_keywords(options))
    sheet = Worksheet(trace, asked.steps, wording, is_key=is_key)
    if paths:
        notes = sheet.save(*paths)
        tell([*(f"Wrote {path}." for path in paths), *notes])
    else:
        click.echo(sheet)
        tell(sheet.notes)
    if language:
        click.echo("\n\n".join(link_to(path, sheet.title, language, page) for path in paths))
    if is_key:  # The summary of a short run would give the questions' answers away.
        tell_summary(trace, wording.notation)
