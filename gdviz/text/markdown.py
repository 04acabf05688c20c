"""Text and mathematics that GitHub, MkDocs, MyST and pandoc all read alike."""

import html
import re

from gdviz.text.inline_maths import segments, with_dollars

_ESCAPES = (
    (r"[\\`*_\[\]|${}#]", r"\\\g<0>"),
    # MkDocs would show a backslash before these.
    ("~", "&#126;"),
    (r"\^(?=\S*\^)", "&#94;"),
)
_LIST_MARKER = re.compile(r"^(\d*)((?<=\d)[.)]|(?<!\d)[-+])(?= )")
_BEFORE_MARKDOWN = (
    (r"\\([,:;>])|\\.", lambda found: r"\ " if found[1] else found[0]),
    (r"\\!", ""),
    (r"\\\{", r"\\lbrace "),
    (r"\\\}", r"\\rbrace "),
    (r"\*", r"\\ast "),
    (r"(?<![\w\\])_", " _ "),
    (r"<(?=\S)", "< "),
)
"""GitHub reads a formula as Markdown first. It drops a backslash before punctuation, and takes
`*`, `<` and an `_` that follows no letter for markup."""


def markdown_text(text: str) -> str:
    """All stays text, but for any mathematics that the user asked for."""
    parts = segments(text)
    # On GitHub, only a span is sure to keep a dollar sign from pairing up with another.
    dollar = r"<span>\$</span>" if with_dollars(text).count("$") > 1 else r"\$"
    line = "".join(
        inline_maths(part) if is_maths else _escaped(part).replace(r"\$", dollar)
        for part, is_maths in parts
    )
    return _LIST_MARKER.sub(r"\1\\\2", line)


def markdown_image(alt_text: str, url: str) -> str:
    return f"![{_escaped(with_dollars(alt_text))}]({url})"


def inline_maths(latex: str) -> str:
    # Pandoc takes no space next to either dollar sign.
    return f"${_portable(latex).strip()}$"


def display_maths(latex: str) -> str:
    """One line only: no way to break it is read by both GitHub and pandoc."""
    return f"$$\n{_portable(latex)}\n$$"


def _portable(latex: str) -> str:
    for pattern, replacement in _BEFORE_MARKDOWN:
        latex = re.sub(pattern, replacement, latex)
    return re.sub(r"\\ *$", r"\\ {}", latex)


def _escaped(text: str) -> str:
    text = html.escape(text, quote=False)
    for pattern, replacement in _ESCAPES:
        text = re.sub(pattern, replacement, text)
    return text
