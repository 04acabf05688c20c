import sys

import click

import gdviz
from gdviz.cli.bar import tell
from gdviz.cli.command import Command, option


@click.command(cls=Command)
@click.argument(
    "manifest", default="gdviz.toml", type=click.Path(readable=False), metavar="[gdviz.toml]"
)
@option(
    "--check",
    group="Output",
    is_flag=True,
    help="Write nothing; exit 1 if anything is missing, stale or changed.",
)
@option(
    "--force",
    group="Output",
    is_flag=True,
    help="Make even what is current, and replace changed golden traces.",
)
def build(manifest: str, check: bool, force: bool) -> None:
    """Make the figures, tables and golden traces that a manifest lists.

    Keys are the options' own names, and paths are relative to the manifest. Commit the .lock file
    that appears beside it: it records what each figure was made from. For the markup that embeds
    a figure, see --snippet in `gdviz animate --help`.

    \b
      [defaults]
      max-size = "500kB"

    \b
      [[figure]]
      output = "docs/fit.gif"
      data = "cars.csv"
      theme = "dark"
    """
    states = gdviz.build(manifest, check=check, force=force, report=lambda line: tell([line]))
    for name, state in states.items():
        click.echo(f"{state:8} {name}")
    sys.exit(1 if set(states.values()) - {"current", "built"} else 0)
