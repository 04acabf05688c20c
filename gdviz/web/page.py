"""One HTML file from the markup, the styles and the scripts in `assets/`."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from string import Template
from typing import Any

from gdviz.backends.browser import compact_json
from gdviz.scene.scene import Scene
from gdviz.text import Words
from gdviz.text.inline_maths import with_dollars
from gdviz.text.styling import placeholders
from gdviz.web.stored import packed

_PAGE_KEYS = ("player.", "playground.", "language")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.*)";\n', re.MULTILINE)


def page(scene: Scene, name: str, data: Mapping[str, Any], frames: Sequence[str] = ()) -> str:
    """`name` is "player" or "playground". `frames` are packed already, one text for each sheet."""
    theme, words = scene.page.theme, scene.page.words
    fields = {re.sub(r"\W", "_", key): html.escape(e) for key, e in page_words(words).items()}
    is_player = name == "player"
    return Template(_asset("page.html")).substitute(
        fields,
        name=name,
        title=html.escape(scene.title),
        description=html.escape(scene.description),
        background=theme.background,
        scheme="dark" if theme.is_dark else "light",
        styles="".join(_asset(f"{each}.css") for each in dict.fromkeys(["player", name])),
        beside="" if is_player else Template(_asset(f"{name}.html")).substitute(fields),
        # All in base64, so no text of the user's can end the element that holds it.
        data=json.dumps([packed([compact_json(data)]), *frames], indent=0),
        script=script(f"{name}-main.js"),
    )


def page_words(words: Words) -> dict[str, str]:
    """Those of the controls, which have nothing to be filled in."""
    keys = (key for key in words.templates if key.startswith(_PAGE_KEYS) and not placeholders(key))
    return {key: with_dollars(words(key)) for key in keys}


def script(main: str) -> str:
    """A module and all that it imports, as one. No two of them may declare the same name."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = _asset(name)
        for imported in _IMPORT.findall(source):
            add(imported)
        sources[name] = re.sub("^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)

    add(main)
    return "\n".join(sources.values())


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")
