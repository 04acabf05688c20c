"""Refusing a hopeless output before any work is done, and the markup that embeds a good one."""

import html
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from gdviz.errors import GdvizError
from gdviz.export import FORMATS
from gdviz.files import Input, PathLike, expanded, refuse_unwritable
from gdviz.options import PictureOptions, flag
from gdviz.options.picture import STILLS
from gdviz.text.tables import markdown_text


def check_outputs(
    paths: Sequence[PathLike],
    options: PictureOptions,
    also: Sequence[str] = (),
    inputs: Sequence[Input] = (),
) -> list[Path]:
    targets = list(dict.fromkeys(map(expanded, paths)))
    if not targets:
        raise GdvizError("Name a file to write, such as descent.gif.")
    known = (*FORMATS, *STILLS, *also)
    for path in targets:
        if path.suffix.lower() not in known:
            raise GdvizError(f"Cannot write {path}: end its name with one of {', '.join(known)}.")
        refuse_unwritable(path, inputs)
    if options.at is not None and options.storyboard:
        raise GdvizError("Give --at or --storyboard, not both.")
    for name in ("at", "storyboard"):
        if getattr(options, name) is not None and not any(
            p.suffix.lower() in STILLS for p in targets
        ):
            raise GdvizError(
                f"{flag(name)} makes a still, so it needs an output in {', '.join(STILLS)}."
            )
    return targets


def snippet(language: str, path: Path, alt_text: str, options: PictureOptions) -> str:
    """Markup in "md", "rst" or "html" that shows the file."""
    url, alt, kind = quote(path.as_posix()), html.escape(alt_text), path.suffix.lower()
    width, height = options.size
    if kind == ".md":
        return {"md": f"[{markdown_text(alt_text)}]({url})", "rst": f"`Lesson <{url}>`_"}.get(
            language, f'<a href="{url}">{alt}</a>'
        )
    if kind in (".mp4", ".webm"):
        loop = "" if options.once else " loop"
        tag = (
            f'<video src="{url}" aria-label="{alt}" width="{width}" style="max-width:100%" '
            f"controls autoplay muted playsinline{loop}></video>"
        )
    elif kind in (".html", ".pdf"):
        tag = (
            f'<iframe src="{url}" title="{alt}" width="{width}" height="{height + 190}" '
            'style="border:0;max-width:100%"></iframe>'
        )
    elif language == "md":
        return f"![{markdown_text(alt_text)}]({url})"
    elif language == "rst":
        escaped = path.as_posix().replace(" ", "\\ ")
        return f".. image:: {escaped}\n   :alt: {alt_text}"
    else:
        tag = f'<img src="{url}" alt="{alt}" width="{width}" style="max-width:100%">'
    return f".. raw:: html\n\n   {tag}" if language == "rst" else tag
