"""The arguments of every command that runs a descent."""

from typing import Any

import click

from gdviz.cli.command import Decorated, declared, given, option
from gdviz.examples import EXAMPLES
from gdviz.options import DataOptions, Settings


def descent_options(function: Decorated) -> Decorated:
    function = declared(DataOptions, Settings)(function)
    words = "Built-in data with its source's settings. Default, without DATA: heights."
    function = option(
        "--example", group="Data", type=click.Choice(list(EXAMPLES)), metavar="NAME", help=words
    )(function)
    return click.argument("data", required=False, type=click.Path(allow_dash=True, readable=False))(
        function
    )


def descent_keywords(options: dict[str, Any]) -> dict[str, Any]:
    example = {"example": options["example"]} if options["example"] else {}
    return given(options, DataOptions, Settings) | example
