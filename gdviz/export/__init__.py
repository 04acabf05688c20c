"""Frames to files, one module a format. Nothing here knows what the frames show."""

from gdviz.export.budget import write_within
from gdviz.export.film import Film, Frame
from gdviz.export.formats import FORMATS
from gdviz.export.write import Progress, write_film

__all__ = ["FORMATS", "Film", "Frame", "Progress", "write_film", "write_within"]
