from typing import Any

import click

import gdviz
from gdviz.cli.command import Command, declared
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import picture_keywords, picture_options, tell_summary, write
from gdviz.options import LessonOptions
from gdviz.text import COMMAND_WORDS


@click.command(cls=Command)
@picture_options(
    "Default: print the arithmetic. A name in .md gives a document with its figures beside it."
)
@declared(LessonOptions)
@descent_options
def explain(data: str | None, output: tuple[str, ...], steps: int | None, **options: Any) -> None:
    """Work through a descent, step by step.

    \b
      gdviz explain
      gdviz explain data.csv --steps 2 -o lesson.md
      gdviz explain --example dosage -o backpropagation.html
      gdviz explain --optimizer momentum --l2 2
    """
    picture = picture_keywords(options, output, [".md"])
    trace = gdviz.descend(data, **descent_keywords(options))
    lesson = gdviz.explain(trace, steps=steps, **picture)
    if output:
        write(lesson, output, options["snippet"])
    else:
        click.echo(lesson.in_words(COMMAND_WORDS))
    tell_summary(trace)
