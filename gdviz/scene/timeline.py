"""Which moment of a descent each frame shows."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options import PictureOptions
from gdviz.scene.geometry import ease

_HOLD, _POSTER, _PLAY = 2.0, 0.5, 9.0
"""Seconds: on the last frame, on the first, and from the first to the last."""
_STAGED_SECONDS = {False: (1.3, 1.2, 0.9), True: (1.9, 1.4, 0.9)}
"""For the first iterations, by whether the parameters take turns."""
_FIRST_SPEED, _FASTEST_GLIDE = 2.0, 4.5
"""Iterations a second. Faster than a glide, frames show whole iterations only."""
_TANGENT_ENDS, _ARROW_ENDS = 0.25, 0.55
"""Fractions of a staged move."""
_SETTLING = 0.5
"""Seconds in which the last frame comes to rest."""


@dataclass(frozen=True)
class Moment:
    time: float
    """In iterations: 2.5 is half way from row 2 to row 3."""
    tangent: float = 1
    arrow: float = 1
    """How much of the tangent and of the step's arrow is drawn so far."""
    staged: bool = False
    """Whether tangent, arrow and move come one after another, slowly."""
    gliding: bool = False
    ending: float = 0
    """Above 0 on the held last frames, and 1 once they are at rest."""
    clock: float | None = field(default=None, compare=False)
    """Seconds into the animation, or None for a still."""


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
    """The first iterations are staged, and the rest go by ever faster."""

    def __init__(
        self, iterations: int, turns: int, half_way: float, options: PictureOptions, first: int = 0
    ) -> None:
        """`turns` is the number of moves in an iteration, and `first` the row to begin at."""
        self.iterations, self._turns, self._first = iterations, turns, first
        even = options.pace == "even"
        self._staged = () if even or first else _STAGED_SECONDS[turns > 1][:iterations]
        rest = iterations - first - len(self._staged)
        self._poster = 0 if even and iterations > first else _POSTER
        self._staged_length = self._poster + sum(self._staged)
        self._rush = min(_PLAY - self._staged_length, rest * 0.9)
        self._extra = 0 if even else max(0, rest - _FIRST_SPEED * self._rush)
        """The iterations that only speeding up can cover."""
        self._power = _sharpness((half_way - first - len(self._staged)) / max(rest, 1))
        natural = self._staged_length + self._rush
        count, self.fps = frame_count(options, natural + _HOLD)
        held = max(1, round(min(_HOLD * self.fps, count * max(0.2, _HOLD / (natural + _HOLD)))))
        self.playing = (count - held) / self.fps
        """The seconds before the last frame."""
        self._slowness = self.playing / natural
        self.moments = [
            replace(self._at(natural * n / (count - held)), clock=n / self.fps)
            for n in range(count - held)
        ]
        settling = max(1, min(round(_SETTLING * self.fps), held // 3))
        self.moments += [
            Moment(iterations, ending=min(1, (n + 1) / settling), clock=self.playing + n / self.fps)
            for n in range(held)
        ]

    def clock_at(self, time: float) -> float:
        """When the animation first reaches this iteration."""
        times = [moment.time for moment in self.moments]
        return min(int(np.searchsorted(times, time)), len(times) - 1) / self.fps

    def _at(self, seconds: float) -> Moment:
        if seconds < self._poster or not seconds or not self._rush + sum(self._staged):
            return Moment(self._first)
        if seconds >= self._staged_length:
            return self._rushing(seconds - self._staged_length)
        seconds -= self._poster
        for row, length in enumerate(self._staged):
            if seconds < length or row == len(self._staged) - 1:
                break
            seconds -= length
        return self._staged_at(row, seconds / length)

    def _staged_at(self, row: int, fraction: float) -> Moment:
        turn, phase = divmod(fraction * self._turns, 1)
        move = (phase - _ARROW_ENDS) / (1 - _ARROW_ENDS)
        time = row + (turn + ease(move)) / self._turns
        if time == self._first:
            return Moment(time)  # The poster already shows the first tangent and arrow.
        tangent = ease(phase / _TANGENT_ENDS) * (1 - ease(2 * move))
        arrow = ease((phase - _TANGENT_ENDS) / (_ARROW_ENDS - _TANGENT_ENDS) * 1.3)
        return Moment(time, tangent, arrow, staged=True, gliding=True)

    def _rushing(self, seconds: float) -> Moment:
        begun, fraction = self._first + len(self._staged), seconds / self._rush
        steady = (self.iterations - begun - self._extra) / self._rush
        time = begun + steady * seconds + self._extra * fraction**self._power
        speed = steady + self._extra * self._power * fraction ** (self._power - 1) / self._rush
        speed /= self._slowness
        if speed < 1.2 and not self._extra:
            return self._staged_at(int(time), time % 1)
        if speed < _FASTEST_GLIDE:
            return Moment(time, gliding=True)
        # An oscillating run would flicker if frames fell on odd and even iterations by chance.
        every = 2 if speed > 0.6 * self.fps else 1
        return Moment(min(math.ceil(time / every) * every, self.iterations - 1))


def _sharpness(fraction_at_half_way: float) -> float:
    """The power of the clock that puts the half-way point of the journey in the middle."""
    return float(np.clip(math.log2(1 / max(fraction_at_half_way, 1e-9)), 2.5, 8))
