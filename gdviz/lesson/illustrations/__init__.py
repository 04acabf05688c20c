"""The picture on each kind of slide, made from the panels' own marks."""

from gdviz.lesson.illustrations.bowl import Bowl, Contours
from gdviz.lesson.illustrations.curve import (
    FitTerms,
    Nudge,
    Overshoot,
    Pull,
    Shrinking,
    Step,
    Sweep,
    Tangent,
    Terms,
)
from gdviz.lesson.illustrations.illustration import Illustration
from gdviz.lesson.illustrations.log_loss import LogLoss
from gdviz.lesson.illustrations.map import Path, Tour
from gdviz.lesson.illustrations.samples import Guess, Residuals, Squares
from gdviz.lesson.slide import Kind

ILLUSTRATIONS: dict[Kind, type[Illustration]] = {
    "guess": Guess,
    "residuals": Residuals,
    "squares": Squares,
    "log-loss": LogLoss,
    "sweep": Sweep,
    "pull": Pull,
    "tangent": Tangent,
    "nudge": Nudge,
    "terms": Terms,
    "fit-terms": FitTerms,
    "step": Step,
    "shrinking": Shrinking,
    "overshoot": Overshoot,
    "bowl": Bowl,
    "contours": Contours,
    "tour": Tour,
    "path": Path,
}

__all__ = ["ILLUSTRATIONS", "Illustration"]
