import sys
from typing import Any

import click

import gdviz
from gdviz.cli.command import Command
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import picture_keywords, picture_options, write
from gdviz.text import COMMAND_WORDS, phrase


@click.command(cls=Command)
@click.argument("log", type=click.Path(allow_dash=True, readable=False))
@picture_options("Animate the logged path beside the right one.")
@descent_options
def check(log: str, data: str | None, output: tuple[str, ...], **options: Any) -> None:
    """Test the log of your own descent and name its mistake.

    LOG is what your loop printed, or a table of it, or - for standard input. The parameters, the
    loss or both will do. Give the settings that you intended; gdviz infers the others and says so.
    Exits 0 if the log is right, 1 if it is wrong, and 2 if it cannot settle that.

    \b
      gdviz check log.txt data.csv --lr 0.01 --loss mse
      python mine.py | gdviz check - data.csv
    """
    picture = picture_keywords(options, output, styles_text=False)
    verdict = gdviz.check(log, data, **descent_keywords(options))
    click.echo(verdict.reading(COMMAND_WORDS), err=True)
    click.echo(verdict.in_words(COMMAND_WORDS))
    if output:
        theirs = "run.logged" if verdict.has_own_path else "run.inferred"
        labels = [phrase(theirs), phrase("run.right")]
        write(gdviz.animate(verdict.traces, labels=labels, **picture), output, options["snippet"])
    sys.exit({True: 0, False: 1, None: 2}[verdict.ok])
