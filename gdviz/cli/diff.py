import sys
from typing import Any

import click

import gdviz
from gdviz.cli.command import Command, declared
from gdviz.options import Tolerances


@click.command(cls=Command)
@click.argument("first", type=click.Path(allow_dash=True, readable=False), metavar="A.json")
@click.argument("second", type=click.Path(allow_dash=True, readable=False), metavar="B.json")
@declared(Tolerances)
def diff(first: str, second: str, **tolerances: Any) -> None:
    """Compare two traces; exit 1 if they differ.

    \b
      gdviz diff today.json golden.json --rtol 1e-6
    """
    comparison = gdviz.diff(first, second, **tolerances)
    click.echo(comparison)
    sys.exit(0 if comparison.same else 1)
