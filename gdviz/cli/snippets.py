"""The markup that shows a file on a page."""

import html
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from gdviz.cli.bar import tell
from gdviz.errors import GdvizError
from gdviz.files import PathLike, expanded, replacing, resolved
from gdviz.lesson.figures import free_path, sealed
from gdviz.text import one_line
from gdviz.text.inline_maths import with_dollars
from gdviz.text.markdown import markdown_image, markdown_text

if TYPE_CHECKING:
    from gdviz.api.animation import Animation

_IMAGES = (".png", ".gif", ".webp", ".svg")
"""In order of preference as a poster."""
_VIDEOS, _FRAMED, _DOCUMENTS = (".mp4", ".webm"), (".html", ".pdf"), (".md", ".txt")
_PLAYER_CONTROLS = 110
"""Pixels of height."""


def snippets_for(
    animation: "Animation", outputs: Sequence[PathLike], language: str, page: PathLike | None
) -> Iterator[str]:
    """Markup in "md", "rst" or "html" for each file that was saved, with paths from `page`.

    Markdown and reStructuredText show only images, so any other file gets a poster that leads to
    it. If no output will do as one, it is written here.
    """
    names = list(dict.fromkeys(map(expanded, outputs)))
    files = [file for name in names for file in animation.files(name)]
    alt_texts = (one_line(with_dollars(e)) for name in names for e in animation.alt_texts(name))
    for number, (file, alt_text) in enumerate(zip(files, alt_texts, strict=True)):
        kind, target = file.suffix.lower(), _from_page(file, page)
        if kind in _IMAGES:
            markup = _image(language, target, alt_text, animation.options.size[0])
        elif kind in _DOCUMENTS:
            markup = _link(language, target, one_line(with_dollars(animation.scene.title)))
        elif language == "html" and kind in (*_VIDEOS, *_FRAMED):
            markup = _embedded(target, alt_text, animation)
        else:
            poster = _from_page(_poster(animation, file, files), page)
            image = _image(language, poster, alt_text, animation.options.size[0])
            markup = _linked(language, image, target)
        # Without a blank line, two would run into one paragraph or directive.
        yield f"\n{markup}" if number else markup


def link_to(file: PathLike, text: str, language: str, page: PathLike | None) -> str:
    return _link(language, _from_page(expanded(file), page), one_line(with_dollars(text)))


def _from_page(file: Path, page: PathLike | None) -> Path:
    if page is None:
        return file
    is_folder = resolved(page).is_dir() or os.fspath(page).endswith(("/", os.sep))
    folder = expanded(page) if is_folder else expanded(page).parent
    try:
        as_typed = Path(os.path.relpath(file, folder))
        real = Path(os.path.relpath(resolved(file.parent) / file.name, resolved(folder)))
    except ValueError:
        raise GdvizError(f"No path leads from {page} to {file}: they are on two drives.") from None
    # A folder that is a link keeps its name, since a site is served by its names.
    is_right = resolved(folder / as_typed) == resolved(file)
    return as_typed if is_right and as_typed.parts.count("..") <= real.parts.count("..") else real


def _poster(animation: "Animation", file: Path, files: list[Path]) -> Path:
    from gdviz.backends.stills import still_bytes

    for kind in _IMAGES:
        if images := [each for each in files if each.suffix.lower() == kind]:
            return images[-1]
    wanted = file.with_name(f"{file.stem}-{file.suffix[1:]}-poster.png")
    poster = wanted.with_name(free_path(wanted, set(map(resolved, files))).name)
    scene, at = animation.scene, animation.options.at
    drawing = scene.still(at[0].first if at else None)
    with replacing(poster) as draft:
        draft.write_bytes(sealed(still_bytes([drawing], scene.page, "png"), poster.name))
    tell([f"Wrote {poster}, a poster for {file.name}."])
    if poster != wanted:
        tell([f"Left {wanted} alone, as somebody else may have made or edited it."])
    return poster


def _url(path: Path) -> str:
    # MyST does not decode an image's address, so whatever can be left as it is, is.
    return quote(os.fsencode(path.as_posix()), safe="/+,=@")


def _image(language: str, path: Path, alt_text: str, width: int) -> str:
    if language == "md":
        return markdown_image(alt_text, _url(path))
    if language == "rst":
        escaped = re.sub(r"[\\ ]", r"\\\g<0>", path.as_posix())
        return f".. image:: {escaped}\n   :alt: {alt_text}"
    alt = html.escape(alt_text)
    return f'<img src="{_url(path)}" alt="{alt}" width="{width}" style="max-width:100%">'


def _link(language: str, path: Path, text: str) -> str:
    if language != "rst":
        return _linked(language, (markdown_text if language == "md" else html.escape)(text), path)
    # Sphinx copies a file into the site only if a role or a directive names it.
    role, target = ("doc", path.with_suffix("")) if path.suffix == ".md" else ("download", path)
    text, name = (re.sub(r"[\\`<]", r"\\\g<0>", each) for each in (text, target.as_posix()))
    return f":{role}:`{text} <{name}>`"


def _linked(language: str, markup: str, path: Path) -> str:
    if language == "rst":
        return f"{markup}\n\n{_link(language, path, path.name)}"
    return (
        f"[{markup}]({_url(path)})" if language == "md" else f'<a href="{_url(path)}">{markup}</a>'
    )


def _embedded(path: Path, alt_text: str, animation: "Animation") -> str:
    url, alt, (width, height) = _url(path), html.escape(alt_text), animation.options.size
    if path.suffix.lower() in _VIDEOS:
        loop = "" if animation.options.once else " loop"
        return (
            f'<video src="{url}" aria-label="{alt}" width="{width}" style="max-width:100%" '
            f"controls autoplay muted playsinline{loop}></video>"
        )
    return (
        f'<iframe src="{url}" title="{alt}" width="{width}" height="{height + _PLAYER_CONTROLS}" '
        'style="border:0;max-width:100%" allowfullscreen></iframe>'
    )
