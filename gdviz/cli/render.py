from typing import Any

import click

import gdviz
from gdviz.cli.command import Command, option
from gdviz.cli.output import (
    DEFAULT_OUTPUT,
    picture_keywords,
    picture_options,
    tell_summary,
    write,
)


@click.command(cls=Command)
@click.argument(
    "traces",
    nargs=-1,
    required=True,
    type=click.Path(allow_dash=True, readable=False),
    metavar="TRACE.json...",
)
@picture_options("Default: output/descent.gif.")
@option(
    "--label",
    group="Picture",
    multiple=True,
    metavar="TEXT",
    help="Each run's name, in order. Default: the settings that differ.",
)
def render(
    traces: tuple[str, ...], output: tuple[str, ...], label: tuple[str, ...], **options: Any
) -> None:
    """Animate saved traces; several race against each other.

    \b
      gdviz render run.json -o run.mp4
      gdviz render slow.json fast.json -o race.gif
      gdviz render run.json --storyboard 6 -o handout.pdf
    """
    outputs = output or DEFAULT_OUTPUT
    picture = picture_keywords(options, outputs)
    runs = [gdviz.load(path) for path in traces]
    write(gdviz.animate(runs, labels=label or None, **picture), outputs, options["snippet"])
    for run in runs:
        tell_summary(run, picture.get("notation"))
