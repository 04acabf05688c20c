"""The arguments of every command that runs a descent."""

from typing import Any

import click

from gdviz.cli.command import Decorated, declared, given
from gdviz.options import DataOptions, ExampleOptions, Settings

_SETS = ExampleOptions, DataOptions, Settings


def descent_options(function: Decorated) -> Decorated:
    path = click.Path(allow_dash=True, readable=False)
    return click.argument("data", required=False, type=path)(declared(*_SETS)(function))


def descent_keywords(options: dict[str, Any]) -> dict[str, Any]:
    return given(options, *_SETS)
