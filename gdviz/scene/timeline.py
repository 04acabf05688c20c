"""Which moment of a descent each frame shows."""

from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from gdviz import limits
from gdviz.arrays import Floats, Indices
from gdviz.errors import GdvizError
from gdviz.options import PictureOptions
from gdviz.scene.geometry import ease
from gdviz.scene.sizes import VISIBLE

# In seconds.
_POSTER, _FADE, _HOLD = 0.7, 0.25, 2.5
_STAGED, _STAGED_IN_TURNS, _ONLY_MOVED = (2.5, 1.4, 1.1), (3.6, 1.8, 1.3), (1.0, 0.7, 0.5)
"""For the first iterations. The last is for a picture with no tangent or arrow to stage."""
_STAGED_UNSEEN, _LONGEST_STEP = 1.5, 1.5
_SHORTEST_REST, _LONGEST_REST, _USUAL_PLAY = 0.8, 5.2, 10.0
_SHORTEST_GLIDE, _SHORTEST_SWING, _SHORTEST_TURN, _SHORTEST_STAGE = 0.14, 0.25, 0.3, 0.85
"""For one iteration or turn. Any quicker would flicker, so frames then show whole iterations."""

_SLOWEST_SPEED = 18
"""Design pixels a second."""
_FOR_THE_COUNTER = 0.1
"""The fraction of the time that goes by iterations and not by movement, so that none is skipped."""
_TANGENT_ENDS, _ARROW_BEGINS, _ARROW_ENDS, _MOVE_BEGINS = 0.22, 0.32, 0.52, 0.62
"""Fractions of a staged move."""
_FIRST_OF_TWO_TURNS, _MOST_STAGED_TURNS = 0.6, 3
_EVERY_ROW, _EVERY_SWING, _LATER_ROWS, _FASTEST_SINGLE_ROWS = 12, 6, 90, 12


@dataclass(frozen=True)
class Moment:
    time: float
    """In iterations: 2.5 is half way from row 2 to row 3."""
    tangent: float = 1
    arrow: float = 1
    """How much of the tangent and of the step's arrow is drawn so far."""
    staged: bool = False
    """Whether tangent, arrow and move come one after another, slowly."""
    opacity: float = 1
    """Of the tangent and the arrow, which the first frame has before they are staged."""


class Movement(NamedTuple):
    """What a viewer sees change."""

    rows: Indices
    pixels: Floats
    """How far things move from each of those rows to the next."""
    turns: int = 1
    """Moves in an iteration."""
    has_arrows: bool = True
    swings: bool = False
    """Whether a run jumps from side to side."""

    @property
    def is_visible(self) -> bool:
        return bool(self.pixels.sum() >= VISIBLE)


def rows_to_measure(first: int, last: int, *, swings: bool = False) -> Indices:
    """Each early row, then only even ones: at speed, it is a swing's width that is seen to move."""
    early = np.arange(first, min(first + (_EVERY_SWING if swings else _EVERY_ROW), last) + 1)
    spacings = [
        each(early[-1] or 1, last or 1, _LATER_ROWS) for each in (np.geomspace, np.linspace)
    ]
    later = np.concatenate(spacings).astype(np.intp) // 2 * 2
    return np.unique(np.concatenate([early, later[later > early[-1]], [last]]))


def frame_count(options: PictureOptions, natural_seconds: float) -> tuple[int, float]:
    """The number of frames and their rate."""
    seconds = options.duration or natural_seconds
    count = options.frames or max(1, round(seconds * options.fps))
    limits.refuse_above(limits.FRAMES, count, "frames")
    fps = count / seconds if options.duration else options.fps
    if fps > 130:
        raise GdvizError(
            f"{count:,} frames in {seconds:g} seconds is past the limit of 120 a second."
        )
    return count, fps


class Timeline:
    """A poster, a few staged steps, the rest at an even speed across the page, and a held end."""

    def __init__(self, movement: Movement, options: PictureOptions) -> None:
        self._movement, self._first = movement, int(movement.rows[0])
        self.iterations = int(movement.rows[-1])
        is_even = options.pace == "even"
        self._has_phases = movement.has_arrows and movement.turns <= _MOST_STAGED_TURNS
        self._staged = [] if is_even or self._first else self._staged_seconds()
        self._poster = 0 if is_even and self.iterations > self._first else _POSTER
        self._fade = _FADE if self._staged and self._has_phases else 0
        self._rows = movement.rows[len(self._staged) :]
        seconds = self._evenly() if is_even else self._by_movement()
        self._clocks = (
            self._poster + self._fade + sum(self._staged) + np.append(0, seconds).cumsum()
        )
        natural = float(self._clocks[-1])
        count, self.fps = frame_count(options, natural + _HOLD)
        held = max(1, round(min(_HOLD * self.fps, count * max(0.2, _HOLD / (natural + _HOLD)))))
        self._slowness = (count - held) / self.fps / natural
        self.moments = [self._at(natural * n / (count - held)) for n in range(count - held)]
        self.moments += [Moment(self.iterations)] * held

    def _staged_seconds(self) -> list[float]:
        """Only steps that can be seen are dwelt on."""
        lengths = _STAGED_IN_TURNS if self._movement.turns > 1 else _STAGED
        pixels = self._movement.pixels[: len(lengths)]
        seen = len(list(takewhile(lambda moved: moved >= VISIBLE, pixels)))
        if not self._has_phases:
            return list(_ONLY_MOVED[:seen])
        return list(lengths[:seen] if seen else [_STAGED_UNSEEN][: len(pixels)])

    def _evenly(self) -> Floats:
        steps = np.diff(self._rows)
        return steps * min(_USUAL_PLAY / max(steps.sum(), 1), 0.9)

    def _by_movement(self) -> Floats:
        pixels, steps = self._movement.pixels[len(self._staged) :], np.diff(self._rows)
        if not len(steps):
            return np.empty(0)
        longest = max(_LONGEST_REST, _USUAL_PLAY - sum(self._staged))
        length = np.clip(pixels.sum() / _SLOWEST_SPEED, _SHORTEST_REST, longest)
        growth = np.diff(np.log1p(self._rows))
        fractions = growth / growth.sum()
        if pixels.any():
            fractions = (
                _FOR_THE_COUNTER * fractions + (1 - _FOR_THE_COUNTER) * pixels / pixels.sum()
            )
        return np.asarray(np.minimum(length * fractions, _LONGEST_STEP * steps))

    def _at(self, seconds: float) -> Moment:
        if seconds < self._poster or not seconds or self.iterations == self._first:
            return Moment(self._first)
        if seconds >= self._clocks[0]:
            return self._running(seconds)
        seconds -= self._poster + self._fade
        if seconds < 0:
            return Moment(self._first, opacity=-seconds / self._fade)
        ends = np.cumsum(self._staged)
        row = min(int(np.searchsorted(ends, seconds, side="right")), len(ends) - 1)
        return self._staged_at(row, 1 - (ends[row] - seconds) / self._staged[row])

    def _staged_at(self, row: int, fraction: float) -> Moment:
        turns = self._movement.turns
        if not self._has_phases:
            return Moment(row + min(ease(fraction), 0.999))
        if turns == 2:
            # The first turn is the one that the parabola shows.
            fraction = float(np.interp(fraction, [0, _FIRST_OF_TWO_TURNS, 1], [0, 0.5, 1]))
        turn, phase = divmod(max(fraction, 0) * turns, 1)
        move = min(ease((phase - _MOVE_BEGINS) / (1 - _MOVE_BEGINS)), 0.999)
        arrow = ease((phase - _ARROW_BEGINS) / (_ARROW_ENDS - _ARROW_BEGINS))
        return Moment(row + (turn + move) / turns, ease(phase / _TANGENT_ENDS), arrow, staged=True)

    def _running(self, seconds: float) -> Moment:
        movement, rows, clocks = self._movement, self._rows, self._clocks
        n = min(int(np.searchsorted(clocks, seconds, side="right")), len(clocks) - 1)
        each = self._slowness * (clocks[n] - clocks[n - 1]) / (rows[n] - rows[n - 1])
        time = float(np.interp(seconds, clocks, rows))
        if not self._poster and each > _SHORTEST_STAGE * movement.turns:
            return self._staged_at(int(time), time % 1)
        shortest = _SHORTEST_SWING if movement.swings else _SHORTEST_GLIDE
        if movement.turns > 1:
            shortest = _SHORTEST_TURN * movement.turns
        if each >= shortest:
            # A swing is about its ends, so it lingers there.
            return Moment(time // 1 + min(ease(time % 1), 0.999) if movement.swings else time)
        # A run that swings would strobe if frames fell on odd and even rows in turn.
        every = 2 if movement.swings or each * _FASTEST_SINGLE_ROWS < 1 else 1
        return Moment(max(int(time) // every * every, self._last_glided(n, shortest)))

    def _last_glided(self, n: int, shortest: float) -> int:
        """The row before which a frame in the nth stretch must not go back."""
        each = self._slowness * np.diff(self._clocks[:n]) / np.diff(self._rows[:n])
        return int(self._rows[np.flatnonzero(each >= shortest).max(initial=-1) + 1])
