"""About how large a file would be, from what a frame adds to the one before it, here and there."""

from typing import NamedTuple

import numpy as np

from gdviz.export.frames import FrameStream
from gdviz.export.write import Target, encode
from gdviz.export.writer import Writer

_FEWEST_PAIRS, _FRAMES_TO_A_PAIR = 8, 30
WORTH_ESTIMATING = 6 * _FEWEST_PAIRS
"""Frames. Fewer are written in hardly more time."""
_FPS = 10
"""Slow enough that no format skips a frame."""
_STANDARD_ERRORS = 2


class Estimate(NamedTuple):
    bytes: int
    least: int
    """What it all but surely exceeds."""
    writer: Writer


def estimate(stream: FrameStream, target: Target) -> Estimate:
    later = len(stream.ticks) - 1
    pairs = max(_FEWEST_PAIRS, later // _FRAMES_TO_A_PAIR)
    starts = [int((n + 0.5) * later / pairs) for n in range(pairs)]
    numbers = [each for start in starts for each in (start, start + 1)]
    excerpt = stream._replace(
        fps=_FPS, ticks=[1] * len(numbers), frames_at=lambda _: stream.frames_at(numbers)
    )
    (writer,) = encode(excerpt, [target], None)
    first, added = writer.frame_bytes[0], writer.steady_growth * np.array(writer.frame_bytes[1::2])
    # The samples are evenly spread, so only the scatter between neighbours is error, not a trend.
    error = np.sqrt(np.mean(np.diff(added) ** 2) / 2 / pairs)
    likely, least = added.mean(), added.mean() - _STANDARD_ERRORS * error
    return Estimate(int(first + later * likely), int(first + later * least), writer)
