"""Frames to files, one module a format. Nothing here knows what the frames show."""

from gdviz.export.budget import write_within
from gdviz.export.film import Film, Frame
from gdviz.export.formats import FORMATS
from gdviz.export.write import player_html, write_film

__all__ = ["FORMATS", "Film", "Frame", "player_html", "write_film", "write_within"]
