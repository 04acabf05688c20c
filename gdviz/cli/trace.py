import sys
from contextlib import nullcontext
from typing import Any

import click

import gdviz
from gdviz.cli.bar import tell
from gdviz.cli.command import Command, declared, given, option
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import output_option, tell_summary
from gdviz.files import Input, refuse_unwritable
from gdviz.options import WordOptions
from gdviz.progress import phase
from gdviz.text import COMMAND_WORDS, styled


@click.command(cls=Command)
@output_option("Save as .json or .csv, or the table as .md or .tex. Repeat for several.")
@option(
    "--format",
    group="Output",
    type=click.Choice(["table", "markdown", "latex", "json", "csv"]),
    metavar="NAME",
    help="What to print: the first and last iterations as table, markdown or latex, or all as json "
    "or csv. Default: table, or nothing with -o.",
)
@declared(WordOptions)
@descent_options
def trace(data: str | None, output: tuple[str, ...], format: str | None, **options: Any) -> None:
    """Descend and print or save every iteration.

    \b
      gdviz trace
      gdviz trace data.csv --loss half-mse --lr 0.01 --iterations 1500
      gdviz trace --example houses -o run.json
      gdviz trace --iterations 5 --notation theta --format latex
    """
    from gdviz.api.style import with_style
    from gdviz.trace.trace import format_for, refuse_to_lose_input

    wording = with_style(WordOptions, given(options, WordOptions))
    words = styled(COMMAND_WORDS, wording)
    for path in output:
        format_for(path)
        refuse_unwritable(path, [Input.of(wording.style)] if wording.style else [])
    run = gdviz.descend(data, **descent_keywords(options))
    for path in output:
        refuse_to_lose_input(path, run.inputs)
    for path in output:
        with phase("save"):
            run.save(path, words)
        tell([f"Wrote {path}."])
    if format or not output:
        # A terminal, or a pager at the end of a pipe, would show the bar among the rows.
        is_a_file = sys.stdout.seekable() and not sys.stdout.isatty()
        with phase("save") if is_a_file else nullcontext():
            sys.stdout.writelines(run.text(format or "table", words))
        sys.stdout.flush()
    tell_summary(run, wording.notation)
