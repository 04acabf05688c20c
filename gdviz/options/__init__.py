"""Each option, declared once for the command, Python, the manifest and the trace file.

Nothing here imports NumPy, so `--help` is quick.
"""

from gdviz.options.data import DataOptions
from gdviz.options.declaration import Options, flag, refuse_unknown
from gdviz.options.descent import LENGTHS, PENALTIES, RATES, Settings
from gdviz.options.diff import Tolerances
from gdviz.options.examples import ExampleOptions
from gdviz.options.lesson import LessonOptions
from gdviz.options.picture import PictureOptions
from gdviz.options.style import StyleOptions, WordOptions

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
    "StyleOptions",
    "Tolerances",
    "WordOptions",
    "flag",
    "refuse_unknown",
]
