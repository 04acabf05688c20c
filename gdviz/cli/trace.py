import sys
from typing import Any

import click

import gdviz
from gdviz.cli.command import Command, option
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import output_option, tell, tell_summary
from gdviz.files import refuse_unwritable


@click.command(cls=Command)
@output_option("Save as .json or .csv. Repeat for both.")
@option(
    "--format",
    "style",
    group="Output",
    type=click.Choice(["table", "json", "csv"]),
    metavar="table|json|csv",
    help="What to print. Default: a table, or nothing with -o.",
)
@descent_options
def trace(data: str | None, output: tuple[str, ...], style: str | None, **options: Any) -> None:
    """Descend and print or save every iteration.

    \b
      gdviz trace
      gdviz trace data.csv --loss half-mse --lr 0.01 --iterations 1500
      gdviz trace --example houses -o run.json
    """
    from gdviz.trace.trace import format_for, refuse_to_lose_input

    for path in output:
        format_for(path)
        refuse_unwritable(path)
    run = gdviz.descend(data, **descent_keywords(options))
    for path in output:
        refuse_to_lose_input(path, run.inputs)
    for path in output:
        run.save(path)
        tell([f"Wrote {path}."])
    if style or not output:
        sys.stdout.writelines(run.text(style or "table"))
        sys.stdout.flush()
    tell_summary(run)
