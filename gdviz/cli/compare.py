from typing import Any

import click

import gdviz
from gdviz.cli.bar import tell
from gdviz.cli.command import Command, option
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import message_words, picture_keywords, picture_options, write
from gdviz.options import WordOptions


@click.command(cls=Command)
@option(
    "--vary",
    group="Comparing",
    multiple=True,
    metavar="NAME=A,B,C",
    help=(
        "A descent option and its value in each run. Several lists advance together. A start "
        "may have several coordinates, as in start=x=1:y=2,x=0:y=3. Default: "
        "four rates, from too small to diverging."
    ),
)
@option(
    "--format",
    "table_format",
    group="Output",
    type=click.Choice(["table", "json", "csv", "markdown", "latex"]),
    default="table",
    metavar="NAME",
    help="table (default), json, csv, markdown or latex.",
)
@picture_options("Animate the race as well.")
@descent_options
def compare(
    data: str | None,
    vary: tuple[str, ...],
    table_format: Any,
    output: tuple[str, ...],
    **options: Any,
) -> None:
    """Run several descents, tabulate them and race them.

    \b
      gdviz compare -o rates.gif
      gdviz compare data.csv --vary scale=none,standard
      gdviz compare --function beale --vary optimizer=gd,momentum,adam -o race.gif
      gdviz compare --example overfit --vary degree=1,3,9 -o fits.gif
      gdviz compare --function himmelblau --vary "start=x=0 y=0,x=-1 y=-2"
    """
    picture = picture_keywords(options, output)
    race = gdviz.compare(data, vary=vary, **descent_keywords(options))
    click.echo(race.table(table_format, **WordOptions.pick(picture)))
    tell(race.remarks(message_words(picture.get("notation"))))
    if output:
        write(race.animate(**picture), output, options["snippet"])
