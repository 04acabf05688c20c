"""Which moment of a descent each click of a deck shows."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options.picture import Span
from gdviz.scene.pacing import Movement, staged_seconds
from gdviz.scene.sizes import VISIBLE
from gdviz.scene.timeline import Moment

_MOST_MOVES = 4
"""That are shown in three clicks each. With parameters that take turns, that is two iterations."""
_FIRST_ROWS, _LATER_STAGES = 3, 3
_LANDED = 1 - 1e-8
"""Of a move. At 1, its tangent, its arrow and its batch would give way to the next."""


class Beat(NamedTuple):
    phase: Literal["tangent", "derivative", "step", "move", "whole", "end"]
    """A part of an iteration, or all that there is to see of one, or the end of the run.

    A derivative stands for a tangent that the picture does not have.
    """
    moment: Moment


def usual_beats(movement: Movement) -> list[Beat]:
    """Tangent, step and move of the first iterations. With no arrow to show, a few whole ones."""
    last = int(movement.rows[-1])
    if movement.has_phases:
        count = min(len(staged_seconds(movement)), _MOST_MOVES // movement.turns)
        beats = [beat for row in range(count) for beat in _phases(row, movement.turns)]
    else:
        beats = [Beat("whole", Moment(row)) for row in _stages(movement) if row < last]
    return [*beats, Beat("end", Moment(last))]


def _phases(row: int, turns: int) -> Iterator[Beat]:
    for turn in range(turns):
        yield Beat("tangent", Moment(row + turn / turns, arrow=0, staged=True))
        yield Beat("step", Moment(row + turn / turns, staged=True))
        yield Beat("move", Moment(row + (turn + _LANDED) / turns, staged=True))


def _stages(movement: Movement) -> list[int]:
    """The start, the first steps as long as they can be seen, and the rest in equal parts."""
    rows, way = movement.rows, np.append(0, movement.pixels).cumsum()
    first = int(np.append(movement.pixels[:_FIRST_ROWS] >= VISIBLE, False).argmin())
    places = list(range(first + 1))
    for wanted in np.linspace(way[first], way[-1], _LATER_STAGES + 2)[1:-1]:
        place = int(np.abs(way - wanted).argmin())
        if way[place] - way[places[-1]] >= VISIBLE:
            places.append(place)
    return [int(rows[place]) for place in places]


def beats_at(spans: Sequence[Span], last: int, stride: int) -> list[Beat]:
    """In the order given. `last` is a row, and `stride` the iterations from one to the next."""
    ranges = [range(row_of(a, last, stride), row_of(b, last, stride) + 1) for a, b in spans]
    limits.refuse_above(limits.MOMENTS, sum(map(len, ranges)), "moments in --at")
    lone = {first for first, other in spans if first == other and first is not None}
    if len({iteration // stride for iteration in lone}) < len(lone):
        raise GdvizError(
            f"This run has a row only every {stride:,} iterations, so two moments of --at are the "
            f"same picture. Choose from 0, {stride}, {2 * stride} and so on."
        )
    return [Beat("end" if row == last else "whole", Moment(row)) for r in ranges for row in r]


def row_of(iteration: int | None, last: int, stride: int) -> int:
    row = last if iteration is None else iteration // stride
    if row > last:
        raise GdvizError(f"--at {iteration} is past the last iteration, {last * stride:,}.")
    return row
