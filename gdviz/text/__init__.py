"""Every word and number format that a picture, a lesson or a summary shows."""

from gdviz.text.numbers import format_for_column, format_number, round_down
from gdviz.text.plain import count, listed, one_line

__all__ = ["count", "format_for_column", "format_number", "listed", "one_line", "round_down"]
