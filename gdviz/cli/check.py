import sys
from typing import Any

import click

import gdviz
from gdviz.cli.command import Command
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import picture_keywords, picture_options, write
from gdviz.text import COMMAND_WORDS


@click.command(cls=Command)
@click.argument("log", type=click.Path(allow_dash=True, readable=False))
@picture_options("Animate the logged path beside the right one.")
@descent_options
def check(log: str, data: str | None, output: tuple[str, ...], **options: Any) -> None:
    """Test the log of your own descent and name its mistake.

    LOG has a row an iteration, with columns slope and intercept (or w or m, and b or c; or theta1
    and theta0), and an iteration column if it skips rows. Give the settings that you intended;
    with no rate, gdviz finds those that explain the log. Exits 1 if the log is wrong.

    \b
      gdviz check log.csv data.csv --lr 0.01 --loss mse
      gdviz check log.csv data.csv
    """
    picture = picture_keywords(options, output)
    verdict = gdviz.check(log, data, **descent_keywords(options))
    click.echo(verdict.in_words(COMMAND_WORDS))
    if output:
        labels = [COMMAND_WORDS("run.logged"), COMMAND_WORDS("run.right")]
        write(gdviz.animate(verdict.traces, labels=labels, **picture), output, options["snippet"])
    sys.exit(0 if verdict.ok else 1)
