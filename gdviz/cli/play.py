from typing import Any

import click

import gdviz
from gdviz.cli.bar import tell
from gdviz.cli.command import Command, declared, given, option
from gdviz.cli.descent import descent_keywords, descent_options
from gdviz.cli.output import tell_written
from gdviz.errors import GdvizError
from gdviz.files import expanded
from gdviz.options import PictureOptions
from gdviz.progress import phase, report


@click.command(cls=Command)
@option(
    "-o",
    "--output",
    group="Output",
    type=click.Path(readable=False),
    metavar="PAGE.html",
    help="Write a static page for a web site, and serve nothing. It holds the columns in use.",
)
@option(
    "--runtime",
    group="Output",
    metavar="URL",
    help="The folder from which a static page loads Pyodide. Default: Pyodide's public one.",
)
@option(
    "--port", group="Output", metavar="N", help="The port to serve on. Default: 0, any free one."
)
@option("--no-browser", group="Output", is_flag=True, help="Only print the address.")
@declared(PictureOptions)
@descent_options
def play(
    data: str | None,
    output: str | None,
    runtime: str | None,
    port: Any,
    no_browser: bool,
    **options: Any,
) -> None:
    """Open a playground, to turn a descent's knobs.

    Slide the learning rate, drag the start or a sample, and the path follows. It starts from DATA
    and any options of animate, and is served to this computer alone until Ctrl-C.

    \b
      gdviz play
      gdviz play cars.csv --x weight --y mpg --optimizer momentum
      gdviz play --example moons -o playground.html
    """
    if output is None and runtime is not None:
        raise GdvizError("--runtime is for a static page: add -o page.html.")
    if output is not None and port is not None:
        raise GdvizError("Give -o for a static page or --port to serve one, not both.")
    playground = gdviz.play(data, **descent_keywords(options), **given(options, PictureOptions))
    if output is None:
        with playground.server(port or 0) as server:
            tell(["The playground is at this address, for this computer alone. Ctrl-C stops it."])
            server.serve_until_interrupted(browser=not no_browser)
        return
    with phase("draw"):
        notes = playground.save(output, runtime=runtime, progress=report)
    tell_written(expanded(output))
    tell(notes)
