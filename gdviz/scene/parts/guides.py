"""The other models that a run's own is worth holding against."""

from typing import NamedTuple

from gdviz.arrays import Floats
from gdviz.scene import sizes
from gdviz.scene.context import PanelContext
from gdviz.text import Phrase, phrase

_DOTTED, _DOTTED_WIDTH = (1.6, 2.6), 1.6


class Guide(NamedTuple):
    role: str
    name: Phrase
    values: Floats
    first: int = 0
    """The row from which it is shown."""
    dash: tuple[float, float] = sizes.GUIDE_DASH
    width: float = sizes.GUIDE_WIDTH


def guides_for(context: PanelContext) -> list[Guide]:
    """None, unless the runs have the same goal."""
    runs = context.runs
    if not context.shows_guides or len({run.goal for run in runs}) > 1:
        return []
    trace, guides = runs[0].trace, []
    problem, curves = trace.problem, trace.learning_curves
    # A curve that can overfit is not at its best where the training loss is least.
    if trace.minimum is not None and (curves is None or problem.is_straight):
        name = phrase("tag.best-penalised" if problem.penalty else "tag.best-fit")
        guides.append(Guide("best fit", name, trace.minimum))
    elif context.annotated and curves and curves.has_turned:
        name = phrase("tag.best-then", iteration=curves.best * trace.stride)
        guides.append(Guide("best held out", name, trace.values[curves.best], curves.best))
    is_beside_it = any(run.trace.problem.penalty is None for run in context.framed)
    if (values := trace.unpenalised_minimum) is not None and (
        problem.is_straight or not is_beside_it
    ):
        guides.append(
            Guide("unpenalised", phrase("tag.best-unpenalised"), values, 0, _DOTTED, _DOTTED_WIDTH)
        )
    return guides
