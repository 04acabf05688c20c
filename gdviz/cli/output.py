"""Writing a picture from a command: early refusal, notes and markup."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gdviz.cli.bar import tell
from gdviz.cli.command import Decorated, declared, given, option
from gdviz.errors import GdvizError
from gdviz.files import expanded, resolved
from gdviz.options import PictureOptions, WordOptions
from gdviz.options.typed import changed
from gdviz.progress import phase, report
from gdviz.text import COMMAND_WORDS, Words, styled

if TYPE_CHECKING:
    from gdviz import Animation, Trace

DEFAULT_OUTPUT = ("output/descent.gif",)
_PAGE_LANGUAGES = {
    **dict.fromkeys([".md", ".markdown", ".mdx", ".qmd", ".rmd", ".ipynb"], "md"),
    **dict.fromkeys([".html", ".htm"], "html"),
    ".rst": "rst",
}


def output_option(words: str) -> Callable[[Decorated], Decorated]:
    path = click.Path(readable=False)
    return option(
        "-o", "--output", group="Output", multiple=True, type=path, metavar="OUT", help=words
    )


def picture_options(output_help: str) -> Callable[[Decorated], Decorated]:
    def decorate(function: Decorated) -> Decorated:
        function = declared(PictureOptions)(function)
        words = "The snippet's paths are relative to that page. Alone, it implies --snippet."
        function = option(
            "--snippet-from",
            group="Output",
            type=click.Path(readable=False),
            metavar="PAGE",
            help=words,
        )(function)
        languages = click.Choice(["md", "rst", "html"])
        words = "Print the markup that embeds each file."
        function = option(
            "--snippet", group="Output", type=languages, metavar="md|rst|html", help=words
        )(function)
        words = (
            f"{output_help} The extension picks the format: gif, mp4, webm, webp, html, pptx, "
            "pdf, png or svg. A name like step-%02d.png gives a file for each slide. Repeat for "
            "several."
        )
        return output_option(words)(function)

    return decorate


def picture_keywords(
    options: dict[str, Any],
    outputs: Sequence[str],
    also: Sequence[str] = (),
    *,
    styles_text: bool = True,
) -> dict[str, Any]:
    """With any style file merged in; checked, with the outputs, before the descent is run.

    `styles_text` is whether the command's printed text follows the options about words.
    """
    from gdviz.api.outputs import check_outputs
    from gdviz.api.style import with_style

    keywords, language = given(options, PictureOptions), snippet_asked(options["snippet"])[0]
    allowed = WordOptions.declared() if styles_text else ()
    if not outputs and (language or keywords.keys() - allowed):
        raise GdvizError("Picture options need somewhere to draw: add -o FILE, such as -o out.gif.")
    picture = with_style(PictureOptions, keywords)
    if outputs:
        check_outputs(outputs, picture, also)
    return changed(replace(picture, style=None), PictureOptions())


def snippet_asked(language: str | None) -> tuple[str | None, str | None]:
    """The language of the running command's snippets, if it is to print any, and their page."""
    page = click.get_current_context().params["snippet_from"]
    if page is not None and not language:
        language = _PAGE_LANGUAGES.get(Path(page).suffix.lower())
        if not language:
            raise GdvizError(f"Cannot tell the language of {page}: add --snippet md, rst or html.")
    return language, page


def message_words(notation: str | None) -> Words:
    """Messages follow a notation, but are not translated."""
    return styled(COMMAND_WORDS, WordOptions.of({"notation": notation}))


def tell_summary(trace: "Trace", notation: str | None) -> None:
    from gdviz.trace.describe import summary

    tell([summary(trace, message_words(notation))])


def tell_written(*files: Path) -> None:
    tell(f"Wrote {file} ({resolved(file).stat().st_size / 1000:,.0f} kB)." for file in files)


def write(animation: "Animation", outputs: Sequence[str], language: str | None) -> None:
    with phase("draw"):
        notes = animation.save(*outputs, progress=report)
    for name in dict.fromkeys(map(expanded, outputs)):
        tell_written(*animation.files(name))
    tell(notes)
    language, page = snippet_asked(language)
    if language:
        from gdviz.cli.snippets import snippets_for

        for markup in snippets_for(animation, outputs, language, page):
            click.echo(markup)
