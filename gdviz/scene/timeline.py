"""Which moment of a descent each frame shows."""

import math
from bisect import bisect_right
from itertools import accumulate, count, pairwise
from typing import NamedTuple

import numpy as np

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options import PictureOptions
from gdviz.scene.geometry import ease
from gdviz.scene.pacing import Movement, even_seconds, seconds_after, staged_seconds

# In seconds.
_POSTER, _FADE, _HOLD = 0.7, 0.25, 2.5
_SHORTEST_GLIDE, _SHORTEST_SWING, _SHORTEST_TURN, _SHORTEST_STAGE = 0.14, 0.25, 0.3, 0.85
"""For one iteration or turn. Any quicker would flicker, so frames then show whole iterations."""
_SHORTEST_ROW, _NOISY_FRAME = 1 / 12, 0.16
"""Any quicker, and frames show only even rows; and how long a frame of a noisy run stays."""
_FEW_ITERATIONS = 200
"""Those of a longer run blend into one smooth move, which is left so."""
_TIME_TO_READ, _SLOWEST_GLIDE = 0.36, 0.08
"""The longest that a small jump, or a small part of a glide, waits to be shown."""
_WIDEST_GAP = 0.2
"""In iterations, from one frame of a staged move to the next."""
_SMALL_MOVE = 11
"""In design pixels, added up over the panels: three or four in each."""

# As fractions of a staged move.
_TANGENT_ENDS, _ARROW_BEGINS, _ARROW_ENDS, _MOVE_BEGINS = 0.22, 0.32, 0.52, 0.62
_JUMP_ARROW_ENDS, _FIRST_OF_TWO_TURNS = 0.8, 0.6

_PREVIEW_OPACITY = 0.2
_EVERY_ROW_UP_TO, _MOST_LATER_ROWS = 1000, 100


class Moment(NamedTuple):
    time: float
    """In iterations: 2.5 is half way from row 2 to row 3."""
    tangent: float = 1
    arrow: float = 1
    """How much of the tangent and of the step's arrow is drawn so far."""
    staged: bool = False
    """Whether tangent, arrow and move come one after another, slowly."""
    preview: float = 0
    """The opacity of the first frame's tangent and arrow, while they are being drawn again."""


def frame_count(options: PictureOptions, natural_seconds: float) -> tuple[int, float]:
    """The number of frames and their rate."""
    seconds = options.duration or natural_seconds
    frames = options.frames or max(1, round(seconds * options.fps))
    limits.refuse_above(limits.FRAMES, frames, "frames")
    fps = frames / seconds if options.duration else options.fps
    if fps > 130:
        raise GdvizError(
            f"{frames:,} frames in {seconds:g} seconds is past the limit of 120 a second."
        )
    return frames, fps


def rows_to_step_through(last: int) -> list[int]:
    """Every early one, then round ones at even gaps, and the last."""
    gaps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    gap = next(each for each in gaps if last - _EVERY_ROW_UP_TO <= _MOST_LATER_ROWS * each)
    return sorted({*range(min(last, _EVERY_ROW_UP_TO) + 1), *range(0, last, gap), last})


class Timeline:
    """A poster, a few staged steps, the rest at an even speed across the page, and a held end."""

    def __init__(self, movement: Movement, options: PictureOptions) -> None:
        self._movement, self._first = movement, int(movement.rows[0])
        self.iterations = int(movement.rows[-1])
        self._is_even = is_even = options.pace == "even"
        self._staged = [] if is_even or self._first else staged_seconds(movement)
        self._poster = 0 if is_even and self.iterations > self._first else _POSTER
        self._fade = _FADE if self._staged and self._movement.has_phases else 0
        self._rows = movement.rows[len(self._staged) :].astype(float)
        seconds = even_seconds(movement) if is_even else seconds_after(self._staged, movement)
        begin = self._poster + self._fade + sum(self._staged)
        self._clocks = begin + np.append(0, seconds).cumsum()
        natural = float(self._clocks[-1])
        frames, self.fps = frame_count(options, natural + _HOLD)
        held = max(1, round(min(_HOLD * self.fps, frames * max(0.2, _HOLD / (natural + _HOLD)))))
        self._slowness = (frames - held) / self.fps / natural
        moments = (self._at(natural * n / (frames - held)) for n in range(frames - held))
        # Rounding down to a whole or an even row must never take a frame back in time.
        self.moments = list(accumulate(moments, _later))
        if not is_even and self.iterations <= _FEW_ITERATIONS:
            self._hold_small_moves()
        self.moments += [Moment(self.iterations)] * held

    def _hold_small_moves(self) -> None:
        """Keep a frame up in place of one that would hardly move the picture."""
        moments, movement = self.moments, self._movement
        times = [each.time for each in moments]
        way = np.interp(times, movement.rows, np.append(0, movement.pixels).cumsum())
        shown, may_wait = 0, 0.0
        for n, (before, moment) in enumerate(pairwise(moments.copy()), 1):
            if moment.time - before.time >= 1:
                may_wait = _TIME_TO_READ
            elif moment != before:
                is_gliding = moment.staged and moment.arrow == 1 and moment.time > before.time
                is_fading = _PREVIEW_OPACITY < moment.preview < before.preview
                next_time = min([*times[n + 1 : n + 2], math.ceil(moment.time)])
                is_smooth = next_time - times[shown] < _WIDEST_GAP
                may_wait = _SLOWEST_GLIDE if is_fading or (is_gliding and is_smooth) else 0
            if way[n] - way[shown] < _SMALL_MOVE and n - shown < may_wait * self.fps:
                moments[n] = moments[shown]
            elif moment != moments[shown]:
                shown = n

    def _at(self, seconds: float) -> Moment:
        if seconds < self._poster or not seconds or self.iterations == self._first:
            return Moment(self._first)
        if seconds >= self._clocks[0]:
            return self._running(seconds)
        seconds -= self._poster + self._fade
        if seconds < 0:
            preview = _PREVIEW_OPACITY - (1 - _PREVIEW_OPACITY) * seconds / self._fade
            return Moment(0, 0, 0, staged=True, preview=preview)
        ends = list(accumulate(self._staged))
        row = min(bisect_right(ends, seconds), len(ends) - 1)
        moment = self._staged_at(row, 1 - (ends[row] - seconds) / self._staged[row])
        is_drawn_again = moment.arrow < 1 and not moment.time
        return moment._replace(preview=_PREVIEW_OPACITY) if is_drawn_again else moment

    def _staged_at(self, row: int, fraction: float) -> Moment:
        turns, is_jump = self._movement.turns, self._movement.overshoots(row)
        if not self._movement.has_phases:
            return Moment(row + (round(fraction) if is_jump else min(ease(fraction), 0.999)))
        if turns == 2:
            # The first turn is the one that the parabola shows.
            fraction = float(np.interp(fraction, [0, _FIRST_OF_TWO_TURNS, 1], [0, 0.5, 1]))
        turn, phase = divmod(max(fraction, 0) * turns, 1)
        move = 0 if is_jump else min(ease((phase - _MOVE_BEGINS) / (1 - _MOVE_BEGINS)), 0.999)
        arrow_ends = _JUMP_ARROW_ENDS if is_jump else _ARROW_ENDS
        arrow = ease((phase - _ARROW_BEGINS) / (arrow_ends - _ARROW_BEGINS))
        return Moment(row + (turn + move) / turns, ease(phase / _TANGENT_ENDS), arrow, staged=True)

    def _running(self, seconds: float) -> Moment:
        movement, rows, clocks = self._movement, self._rows, self._clocks
        n = min(int(clocks.searchsorted(seconds, side="right")), len(clocks) - 1)
        each = self._slowness * (clocks[n] - clocks[n - 1]) / (rows[n] - rows[n - 1])
        time = float(np.interp(seconds, clocks, rows))
        if self._is_even and each > _SHORTEST_STAGE * movement.turns:
            return self._staged_at(int(time), time % 1)
        shortest = _SHORTEST_SWING if movement.swings else _SHORTEST_GLIDE
        if movement.turns > 1:
            shortest = _SHORTEST_TURN * movement.turns
        row = int(time)
        if each >= shortest and movement.overshoots(row):
            has_time = self._movement.has_phases and each >= _SHORTEST_STAGE / 2
            return Moment(row, arrow=ease(time % 1 / _JUMP_ARROW_ENDS) if has_time else 1)
        if each >= shortest:
            return Moment(time)
        if movement.is_noisy and not self._is_even:
            row = int(np.interp(seconds - seconds % (_NOISY_FRAME / self._slowness), clocks, rows))
        # A run that swings would strobe if frames fell on odd and even rows in turn. Each odd row
        # is still seen, as the other extreme of the next.
        every = 2 if movement.swings or (each < _SHORTEST_ROW and not self._is_even) else 1
        row = max(row // every * every, self._first)
        # At the last turn, every parameter has had its derivative worked out.
        return Moment(row + (movement.turns - 1) / movement.turns)


def _later(before: Moment, after: Moment) -> Moment:
    return after if after.time >= before.time else before
