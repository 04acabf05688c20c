"""Each option, declared once for the command, Python, the manifest and the trace file.

Nothing here imports NumPy, so `--help` is quick.
"""

from gdviz.options.data import DataOptions
from gdviz.options.declaration import Options, flag, refuse_unknown
from gdviz.options.descent import LENGTHS, PENALTIES, RATES, Settings
from gdviz.options.diff import Tolerances
from gdviz.options.examples import ExampleOptions
from gdviz.options.picture import LessonOptions, PictureOptions

__all__ = [
    "LENGTHS",
    "PENALTIES",
    "RATES",
    "DataOptions",
    "ExampleOptions",
    "LessonOptions",
    "Options",
    "PictureOptions",
    "Settings",
    "Tolerances",
    "flag",
    "refuse_unknown",
]
