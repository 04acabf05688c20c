"""Writing a picture from a command: early refusal, progress, notes and markup."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gdviz.cli.command import Decorated, declared, given, option
from gdviz.errors import GdvizError
from gdviz.files import resolved
from gdviz.options import PictureOptions
from gdviz.text import COMMAND_WORDS

if TYPE_CHECKING:
    from gdviz import Animation, Trace

DEFAULT_OUTPUT = ("output/descent.gif",)


def output_option(words: str) -> Callable[[Decorated], Decorated]:
    path = click.Path(readable=False)
    return option(
        "-o", "--output", group="Output", multiple=True, type=path, metavar="OUT", help=words
    )


def picture_options(output_help: str) -> Callable[[Decorated], Decorated]:
    def decorate(function: Decorated) -> Decorated:
        function = declared(PictureOptions)(function)
        languages, words = (
            click.Choice(["md", "rst", "html"]),
            "Print the markup that embeds each file.",
        )
        function = option(
            "--snippet", group="Output", type=languages, metavar="md|rst|html", help=words
        )(function)
        words = (
            f"{output_help} The extension picks the format: gif, mp4, webm, webp, html, png, "
            "svg or pdf. Repeat for several."
        )
        return output_option(words)(function)

    return decorate


def picture_keywords(
    options: dict[str, Any], outputs: Sequence[str], also: Sequence[str] = ()
) -> dict[str, Any]:
    """Checked, with the outputs, before the descent is run."""
    from gdviz.api.outputs import check_outputs
    from gdviz.api.style import with_style

    keywords = given(options, PictureOptions)
    if outputs:
        check_outputs(outputs, with_style(PictureOptions, keywords), also)
    elif keywords or options["snippet"]:
        raise GdvizError("Picture options need somewhere to draw: add -o FILE, such as -o out.gif.")
    return keywords


def tell(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line, err=True)


def tell_summary(trace: "Trace") -> None:
    from gdviz.trace.describe import summary

    tell([summary(trace, COMMAND_WORDS)])


def write(animation: "Animation", outputs: Sequence[str], language: str | None) -> None:
    from gdviz.api.snippets import snippet

    with click.progressbar(
        length=1, label="Drawing", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:

        def advance(done: int, total: int) -> None:
            bar.length = total
            bar.update(done - bar.pos)

        notes = animation.save(*outputs, progress=advance)
    tell(notes)
    for path in map(Path, outputs):
        tell([f"Wrote {path} ({resolved(path).stat().st_size / 1000:,.0f} kB)."])
        if language:
            click.echo(snippet(language, path, animation.alt_text, animation.options))
