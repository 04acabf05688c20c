"""How many seconds each part of a descent gets: time follows what is seen to move."""

from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Floats, Indices
from gdviz.scene.sizes import VISIBLE

# In seconds.
_STAGED, _STAGED_IN_TURNS, _ONLY_MOVED = (2.5, 1.4, 1.1), (3.6, 1.8, 1.3), (1.0, 0.7, 0.5)
"""For the first iterations. The last is for a picture with no tangent or arrow to stage."""
_STAGED_UNSEEN, _LONGEST_EVEN_STEP = 1.5, 0.9
_LONGEST_GLIDE, _LONGEST_JUMP, _LONGEST_BARE_JUMP = 2.0, 1.4, 0.42
_SHORTEST_REST, _LONGEST_REST = 0.8, 5.7
"""For all that follows the staged steps. In the longer, no second holds a quarter of the way."""
_USUAL_PLAY, _JUMPING_PLAY = 10.0, 12.0

_SLOWEST_SPEED = 10
"""Design pixels a second."""
_FOR_THE_COUNTER = 0.1
"""The fraction of the time that goes by iterations and not by movement, so that none is skipped."""
_MOST_STAGED_TURNS = 3
_EVERY_ROW, _LATER_ROWS, _LATER_NOISY_ROWS = 14, 90, 9


class Movement(NamedTuple):
    """What a viewer sees change."""

    rows: Indices
    pixels: Floats
    """How far things move from each of those rows to the next."""
    turns: int = 1
    """Moves in an iteration, as far as they are shown one by one."""
    has_arrows: bool = True
    swings: bool = False
    """Whether a run jumps from side to side."""
    is_noisy: bool = False
    """Whether every iteration looks different, as with batches."""
    explains_steps: bool = True
    """Whether it is known how a step was worked out. If not, none is worth dwelling on."""
    overshoots: Callable[[int], bool] = lambda row: False
    """Whether the step from a row passes the bottom. To glide through it would show a fit that
    the run never had, so such a step is a jump."""

    @property
    def has_phases(self) -> bool:
        """Whether a step can be shown as tangent, then arrow, then move."""
        return self.explains_steps and self.has_arrows and self.turns <= _MOST_STAGED_TURNS

    @property
    def is_visible(self) -> bool:
        return bool(self.pixels.sum() >= VISIBLE)


@lru_cache(maxsize=16)
def rows_to_measure(first: int, last: int, *, is_noisy: bool = False) -> Indices:
    """Each early row, then only even ones: at speed, it is a swing's width that is seen to move."""
    early = np.arange(first, min(first + _EVERY_ROW, last) + 1)
    # Of a noisy run, few frames are shown, so most of its jitter is never seen.
    count = _LATER_NOISY_ROWS if is_noisy else _LATER_ROWS
    spacings = [each(early[-1] or 1, last or 1, count) for each in (np.geomspace, np.linspace)]
    later = np.concatenate(spacings).astype(np.intp) // 2 * 2
    return np.unique(np.concatenate([early, later[later > early[-1]], [last]]))


def staged_seconds(movement: Movement) -> list[float]:
    """For each of the first iterations. Only steps that can be seen are dwelt on."""
    if not movement.explains_steps:
        return []
    lengths = _STAGED_IN_TURNS if movement.turns > 1 else _STAGED
    pixels = movement.pixels[: len(lengths)]
    seen = len(list(takewhile(lambda moved: moved >= VISIBLE, pixels)))
    if not movement.has_phases:
        return list(_ONLY_MOVED[:seen])
    return list(lengths[:seen] if seen else [_STAGED_UNSEEN][: len(pixels)])


def even_seconds(movement: Movement) -> Floats:
    """From each of its rows to the next, the same for every iteration."""
    steps = np.diff(movement.rows)
    return np.asarray(steps * min(_USUAL_PLAY / max(steps.sum(), 1), _LONGEST_EVEN_STEP))


def seconds_after(staged: list[float], movement: Movement) -> Floats:
    """From each row after the staged ones to the next, in proportion to how far things move."""
    rows, pixels = movement.rows[len(staged) :], movement.pixels[len(staged) :]
    if not len(pixels):
        return np.empty(0)
    play = _JUMPING_PLAY if movement.swings or movement.is_noisy else _USUAL_PLAY
    length = np.clip(
        pixels.sum() / _SLOWEST_SPEED, _SHORTEST_REST, max(_LONGEST_REST, play - sum(staged))
    )
    growth = np.diff(np.log1p(rows))
    fractions = growth / growth.sum()
    if pixels.any():
        fractions += (1 - _FOR_THE_COUNTER) * (pixels / pixels.sum() - fractions)
    # A jump with no arrow to lead up to it would be a long wait, so its time goes to the rest.
    is_bare_jump = movement.swings and not movement.has_phases
    longest = _LONGEST_JUMP if movement.overshoots(int(rows[0])) else _LONGEST_GLIDE
    most = np.diff(rows) * (_LONGEST_BARE_JUMP if is_bare_jump else longest)
    seconds = np.minimum(length * fractions, most)
    if is_bare_jump and pixels[is_free := seconds < most].sum() > _SLOWEST_SPEED * length:
        seconds[is_free] *= (length - most[~is_free].sum()) / seconds[is_free].sum()
    return np.asarray(np.minimum(seconds, most))
