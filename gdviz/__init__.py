"""Gradient descent made visible: exact traces, and animations worth teaching with."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gdviz.errors import GdvizError, ReadingNote

if TYPE_CHECKING:
    from gdviz import testing
    from gdviz.api.animation import Animation, animate
    from gdviz.api.building import build
    from gdviz.api.checking import check
    from gdviz.api.comparing import Race, compare
    from gdviz.api.descending import descend
    from gdviz.api.explaining import Lesson, explain
    from gdviz.api.recording import Recorder, record
    from gdviz.trace import Trace, diff, load

__version__ = "0.1.0"
__all__ = [
    "Animation",
    "GdvizError",
    "Lesson",
    "Race",
    "ReadingNote",
    "Recorder",
    "Trace",
    "animate",
    "build",
    "check",
    "compare",
    "descend",
    "diff",
    "explain",
    "load",
    "record",
    "testing",
]

# Each is imported on first use, so that `gdviz --help` does not wait for NumPy.
_HOMES = {
    "api.animation": ("Animation", "animate"),
    "api.building": ("build",),
    "api.checking": ("check",),
    "api.comparing": ("Race", "compare"),
    "api.descending": ("descend",),
    "api.explaining": ("Lesson", "explain"),
    "api.recording": ("Recorder", "record"),
    "trace": ("Trace", "diff", "load"),
}


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("gdviz.testing")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"gdviz.{home}"), name)
    raise AttributeError(f"module 'gdviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
