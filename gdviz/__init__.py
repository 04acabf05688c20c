"""Gradient descent made visible: exact traces, and animations worth teaching with."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gdviz.errors import GdvizError, GradientWarning, ReadingNote
from gdviz.version import __version__ as __version__

if TYPE_CHECKING:
    from gdviz import testing
    from gdviz.api.animation import Animation, animate
    from gdviz.api.building import build
    from gdviz.api.checking import check
    from gdviz.api.comparing import compare
    from gdviz.api.descending import descend
    from gdviz.api.explaining import Lesson, explain
    from gdviz.api.playing import Playground, play
    from gdviz.api.race import Race
    from gdviz.api.recording import Recorder, record
    from gdviz.api.tabulating import table
    from gdviz.api.traces import diff
    from gdviz.api.worksheets import Worksheet
    from gdviz.checker import Verdict
    from gdviz.trace import Comparison, Trace, load

__all__ = [
    "Animation",
    "Comparison",
    "GdvizError",
    "GradientWarning",
    "Lesson",
    "Playground",
    "Race",
    "ReadingNote",
    "Recorder",
    "Trace",
    "Verdict",
    "Worksheet",
    "animate",
    "build",
    "check",
    "compare",
    "descend",
    "diff",
    "explain",
    "load",
    "play",
    "record",
    "table",
    "testing",
]

# Each is imported on first use, so that `gdviz --help` does not wait for NumPy.
_HOMES = {
    "api.animation": ("Animation", "animate"),
    "api.building": ("build",),
    "api.checking": ("check",),
    "api.comparing": ("compare",),
    "api.playing": ("Playground", "play"),
    "api.race": ("Race",),
    "api.descending": ("descend",),
    "api.explaining": ("Lesson", "explain"),
    "api.recording": ("Recorder", "record"),
    "api.traces": ("diff",),
    "api.tabulating": ("table",),
    "api.worksheets": ("Worksheet",),
    "checker": ("Verdict",),
    "trace": ("Comparison", "Trace", "load"),
}


def _import_on_first_use(name: str) -> Any:
    if name == "testing":
        return import_module("gdviz.testing")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"gdviz.{home}"), name)
    raise AttributeError(f"module 'gdviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # A type checker that saw this would accept any name at all.
    __getattr__ = _import_on_first_use
