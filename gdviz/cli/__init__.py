"""Options in, messages out."""

from collections import UserDict
from importlib import import_module
from typing import Any

import click

from gdviz.cli.command import Commands
from gdviz.version import __version__

_NAMES = (
    *("animate", "play", "trace", "render", "diff", "check", "explain", "compare", "build"),
    *("style", "examples"),
)


class _OnFirstUse(UserDict[str, Any]):
    """Holds each command's module by name, so that a run sets up only its own options."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(self.data[name]), name)


@click.group(
    cls=Commands,
    commands=_OnFirstUse({name: f"gdviz.cli.{name}" for name in _NAMES}),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="gdviz")
def main() -> None:
    """Make gradient descent visible.

    \b
      gdviz animate                       the built-in example, as output/descent.gif
      gdviz animate data.csv -o fit.mp4   your own data, as a video
      gdviz COMMAND --help                a command's options, with examples

    Exit status: 0 when done, even if the run diverged; 1 when diff, check or build --check finds
    a difference; 2 for bad usage or input, or output that cannot be written; 130 if interrupted;
    141 if the reader of a pipe has gone.
    """
