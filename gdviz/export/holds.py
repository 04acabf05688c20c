"""Storing a picture that stands still as a few long frames, and not as one for every tick."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_LONG_HOLD, _LONGEST_FRAME = 1.0, 0.5
"""In seconds. Editors and slide programs take frames of half a second in their stride."""
_MOST_HOLDS = 80
"""Each is a term of an expression, and ffmpeg refuses one with about a hundred."""


class Holds(NamedTuple):
    copies: list[int]
    """How many times each picture is stored."""
    tick_of_frame: str
    """When the stored frame N begins, as an expression for ffmpeg."""


def holds(ticks: Sequence[int], fps: float) -> Holds:
    """A hold's last copy lasts one tick, as the last frame of a video must."""
    step = max(1, math.floor(_LONGEST_FRAME * fps))
    long = [n for n, each in enumerate(ticks) if each > _LONG_HOLD * fps]
    longest = set(sorted(long, key=lambda n: -ticks[n])[:_MOST_HOLDS])
    copies, terms, stored = [], ["N"], 0
    for n, each in enumerate(ticks):
        count = math.ceil((each - 1) / step) + 1 if n in longest else each
        if count < each:
            # The ticks that are gained, clipped to 0 and `most` without a comma to be escaped.
            gained, most = f"(N-{stored})*{step - 1}", each - count
            terms.append(f"(abs({gained})-abs({gained}-{most})+{most})/2")
        copies.append(count)
        stored += count
    return Holds(copies, "+".join(terms))
