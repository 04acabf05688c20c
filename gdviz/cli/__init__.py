"""Options in, messages out. Each command only calls the public API."""

import click

from gdviz.cli.animate import animate
from gdviz.cli.build import build
from gdviz.cli.check import check
from gdviz.cli.command import Commands
from gdviz.cli.compare import compare
from gdviz.cli.diff import diff
from gdviz.cli.examples import examples
from gdviz.cli.explain import explain
from gdviz.cli.play import play
from gdviz.cli.render import render
from gdviz.cli.style import style
from gdviz.cli.trace import trace
from gdviz.version import __version__


@click.group(
    cls=Commands,
    commands=[animate, play, trace, render, diff, check, explain, compare, build, style, examples],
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
