"""Every word and number format that a picture, a lesson or a summary shows.

The words themselves are in `catalog/`, by key.
"""

from gdviz.text.numbers import (
    format_for_column,
    format_number,
    round_down,
    with_minus_signs,
)
from gdviz.text.plain import count, listed, one_line
from gdviz.text.spelling import Mention
from gdviz.text.styling import styled
from gdviz.text.words import (
    COMMAND_WORDS,
    LINE_NAMES,
    PICTURE_WORDS,
    PYTHON_WORDS,
    Exponent,
    Number,
    Phrase,
    Words,
    assignments,
    parameter_name,
    phrase,
    plural,
    with_commas,
)

__all__ = [
    "COMMAND_WORDS",
    "LINE_NAMES",
    "PICTURE_WORDS",
    "PYTHON_WORDS",
    "Exponent",
    "Mention",
    "Number",
    "Phrase",
    "Words",
    "assignments",
    "count",
    "format_for_column",
    "format_number",
    "listed",
    "one_line",
    "parameter_name",
    "phrase",
    "plural",
    "round_down",
    "styled",
    "with_commas",
    "with_minus_signs",
]
