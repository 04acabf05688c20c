"""Storing a picture that stands still as a few long frames, and not as one for every tick."""

import heapq
import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

_LONG_HOLD, _LONGEST_FRAME = 1.0, 0.5
"""In seconds. Editors and slide programs take frames of half a second in their stride."""
_MOST_TERMS = 150
"""Of an expression, which has one for each hold. Windows limits the length of a command."""


class Holds(NamedTuple):
    sent: list[int]
    """How often each picture goes to ffmpeg, which copies a frame faster than it reads one."""
    stored: list[int]
    """How often each is in the file."""
    place_of_sent: str
    """Which stored frame the sent frame N is, as an expression for ffmpeg."""
    tick_of_stored: str
    """When the stored frame N begins, likewise."""


def holds(ticks: Sequence[int], fps: float) -> Holds:
    """At 25 ticks a second, pictures of 3, 30 and 1 ticks are each sent once. They are stored 3, 3
    and 1 times, as frames that begin at ticks 0, 1, 2; 3, 15, 27; and 33.
    """
    step, last = max(1, math.floor(_LONGEST_FRAME * fps)), len(ticks) - 1
    sent, stored = list(ticks), list(ticks)
    longest = heapq.nlargest(_MOST_TERMS, range(len(ticks)), key=ticks.__getitem__)
    for n in longest:
        # The last frame lasts one tick and is sent, or ffmpeg would not know when the video ends.
        ending = int(n == last)
        if ticks[n] > _LONG_HOLD * fps:
            stored[n] = math.ceil((ticks[n] - ending) / step) + ending
        sent[n] = min(stored[n], 1 + ending)
    place_of_sent = _spread(sent, stored, step=max(stored))  # As far apart as there is room for.
    return Holds(sent, stored, place_of_sent, _spread(stored, ticks, step))


def _spread(counts: Sequence[int], lengths: Sequence[int], step: int) -> str:
    """Where frame N begins, if each picture's frames fill its length and are `step` apart."""
    terms = ["N"]
    for first, count, length in zip(accumulate(counts, initial=0), counts, lengths, strict=False):
        if count < length:
            # What is gained, clipped to 0 and `most`. ffmpeg 4.4 takes no comma here.
            gained, most = f"(N-{first})*{step - 1}", length - count
            terms.append(f"(abs({gained})-abs({gained}-{most})+{most})/2")
    return _sum(terms)


def _sum(terms: list[str]) -> str:
    """In halves, as ffmpeg refuses an expression that is a hundred deep."""
    half = len(terms) // 2
    return f"({_sum(terms[:half])}+{_sum(terms[half:])})" if half else terms[0]
