"""A trace as a table in a course's own notation and words."""

from typing import Literal, Unpack

from gdviz.api.keywords import WordKeywords, spelled_out
from gdviz.api.style import with_style
from gdviz.api.traces import TraceLike, as_trace
from gdviz.options import WordOptions
from gdviz.text import PYTHON_WORDS, styled


@spelled_out
def table(
    trace: TraceLike,
    format: Literal["table", "markdown", "latex", "csv", "json"] = "table",
    **options: Unpack[WordKeywords],
) -> str:
    """What `gdviz trace` prints.

    Args:
        trace: A trace, a recorder, or the path of a saved trace.
        format: "table", "markdown" or "latex" for the first and last iterations, to read; "csv" or
            "json" for all of them, under their own keys.
        **options: A notation or a style, for those that are to be read.

    Example:
        >>> gdviz.table(gdviz.descend(), "markdown", notation="wb")[:25]
        '| iteration | w | b | J |'
    """
    words = styled(PYTHON_WORDS, with_style(WordOptions, options))
    return "".join(as_trace(trace).text(format, words))
