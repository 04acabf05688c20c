"""Mathematics within a line of text.

It is fenced by control characters. `one_line` takes those out of every name from the data, so only
`marked` can make any.
"""

import re

_OPEN, _CLOSE, _SPACE = "\x02", "\x03", "\x01"
"""The last stands for a space inside a formula, where a line must not break."""
FORMULA = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")
_LEFT_OPEN = re.compile(f"{_OPEN}[^{_CLOSE}]*$")
_TALL = re.compile(rf"\\(dfrac|substack|(sum|prod|int|min|max|lim){_SPACE}*[_^])")


def marked(text: str) -> str:
    """With each `$...$` made mathematics. `\\$`, and a lone one, is a dollar sign."""

    def fenced(found: re.Match[str]) -> str:
        return "$" if found[1] is None else _OPEN + found[1].replace(" ", _SPACE) + _CLOSE

    return re.sub(r"\\\$|\$((?:\\.|[^$\\])+)\$", fenced, text)


def segments(text: str) -> list[tuple[str, bool]]:
    """Its parts in order, each with whether it is LaTeX."""
    parts = enumerate(FORMULA.split(text))
    return [(part.replace(_SPACE, " "), n % 2 == 1) for n, part in parts if part]


def is_tall(text: str) -> bool:
    """Whether it has a display fraction or a sign with limits, which need more than a line."""
    return any(_TALL.search(latex) for latex in FORMULA.findall(text))


def with_dollars(text: str) -> str:
    """As it was typed, for wherever mathematics cannot be set."""
    if _OPEN not in text:
        return text
    return "".join(f"${part}$" if is_maths else part for part, is_maths in segments(text))


def cut_to(text: str, length: int) -> str:
    """No longer, and with no formula left open."""
    return _LEFT_OPEN.sub("", text[:length]) if _OPEN in text else text[:length]
