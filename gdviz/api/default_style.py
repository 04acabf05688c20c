"""The style file that changes nothing, to start one's own from."""

import json
import re
import textwrap
from collections.abc import Iterator

from gdviz.options import StyleOptions
from gdviz.options.style import NOTATIONS, ROLES, THEME_NAMES
from gdviz.scene.theme import THEMES, colour_of
from gdviz.text.catalog import CATALOG, REPLACEABLE
from gdviz.text.catalog.comments import comment_on
from gdviz.text.notation import in_notation

_LINE_LENGTH = 98
_OPENING = (
    "A gdviz style, for --style FILE.toml. Every value here is the default, so change what you "
    "need and delete the rest, or keep it. Options on the command line override the file."
)
_ABOUT_TEXT = (
    "A name in braces is filled in. A text may use any of those that its default has, in any "
    "order, and no others; {{ and }} show a brace. Put a text with a backslash in 'single quotes'."
)
_SHOWN_AS = {"font": "Roboto", "decimal_mark": "point"}
_EXAMPLES = {"xlabel": "Area (m²)", "ylabel": "Rent (€)"}
"""For those whose default comes from the data."""


def default_style() -> str:
    """The whole default style file, in TOML, with a comment on each key."""
    blocks = [_comment(_OPENING), *_options(), *_colours(), f"{_comment(_ABOUT_TEXT)}\n[text]"]
    return "\n\n".join([*blocks, *_texts()]) + "\n"


def _options() -> Iterator[str]:
    for name, option in StyleOptions.declared().items():
        if name in _EXAMPLES:
            yield f"{_comment(option.help)}\n# {_entry(name, _EXAMPLES[name])}"
        elif (value := _SHOWN_AS.get(name, option.default)) is not None:
            choices = f"{' or '.join(THEME_NAMES)}. " if name == "theme" else ""
            yield f"{_comment(choices + option.help)}\n{_entry(name.replace('_', '-'), value)}"


def _colours() -> Iterator[str]:
    for name in THEME_NAMES:
        lines = [
            f"# For the {name} theme. A role under plain [color] holds for both.",
            f"[color.{name}]",
        ]
        for role, about in ROLES.items():
            lines += [_comment(about), _entry(role, colour_of(THEMES[name], role))]
        yield "\n".join(lines)


def _texts() -> Iterator[str]:
    replaced = {notation: in_notation(notation, CATALOG) for notation in NOTATIONS}
    for key in REPLACEABLE:
        comment = comment_on(key)
        if notations := [notation for notation in NOTATIONS if key in replaced[notation]]:
            comment += f" Not used with notation {', '.join(notations)}."
        yield f"{_comment(comment)}\n{_entry(json.dumps(key), CATALOG[key])}"


def _comment(text: str) -> str:
    return textwrap.fill(text, _LINE_LENGTH, initial_indent="# ", subsequent_indent="# ")


def _entry(key: str, value: object) -> str:
    """JSON's strings and booleans are TOML's too. A space that cannot be seen is spelled out."""
    literal = json.dumps(value, ensure_ascii=False)
    return f"{key} = " + re.sub(r"[^\S ]", lambda found: json.dumps(found[0])[1:-1], literal)
