"""The picture on each kind of slide, made from the panels' own marks."""

from gdviz.lesson.illustrations.curve import (
    Nudge,
    Overshoot,
    Shrinking,
    Step,
    Sweep,
    Tangent,
    Terms,
)
from gdviz.lesson.illustrations.illustration import Illustration
from gdviz.lesson.illustrations.map import Bowl, Contours, Path, Tour
from gdviz.lesson.illustrations.samples import Guess, Residuals, Squares
from gdviz.lesson.script import Kind

ILLUSTRATIONS: dict[Kind, type[Illustration]] = {
    "guess": Guess,
    "residuals": Residuals,
    "squares": Squares,
    "sweep": Sweep,
    "tangent": Tangent,
    "nudge": Nudge,
    "terms": Terms,
    "step": Step,
    "shrinking": Shrinking,
    "overshoot": Overshoot,
    "bowl": Bowl,
    "contours": Contours,
    "tour": Tour,
    "path": Path,
}

__all__ = ["ILLUSTRATIONS", "Illustration"]
