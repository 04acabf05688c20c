"""The markup that embeds a file in a page."""

import html
from pathlib import Path
from urllib.parse import quote

from gdviz.options import PictureOptions
from gdviz.text.tables import markdown_text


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
