"""Frames to files, one module a format. Nothing here knows what the frames show."""

from gdviz.export.budget import write_within
from gdviz.export.deltas import drawn_ahead
from gdviz.export.formats import FORMATS
from gdviz.export.frames import Frame, FrameStream
from gdviz.export.palette import Histogram
from gdviz.export.write import Progress, write_frames

__all__ = [
    "FORMATS",
    "Frame",
    "FrameStream",
    "Histogram",
    "Progress",
    "drawn_ahead",
    "write_frames",
    "write_within",
]
