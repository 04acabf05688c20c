"""About how large a file would be, from what a frame adds to the one before it, here and there."""

from statistics import fmean

from gdviz.export.frames import FrameStream
from gdviz.export.write import Target, encode
from gdviz.export.writer import Writer

_FEWEST_PAIRS, _FRAMES_TO_A_PAIR = 13, 30
WORTH_ESTIMATING = 5 * _FEWEST_PAIRS
"""Frames. Fewer are written in hardly more time."""
_FPS = 10
"""Slow enough that no format skips a frame."""


def estimate(stream: FrameStream, target: Target) -> tuple[int, Writer]:
    """The bytes, and the writer of the excerpt that they were judged by."""
    later = len(stream.ticks) - 1
    pairs = max(_FEWEST_PAIRS, later // _FRAMES_TO_A_PAIR)
    starts = [int((n + 0.5) * later / pairs) for n in range(pairs)]
    numbers = [each for start in starts for each in (start, start + 1)]
    excerpt = stream._replace(
        fps=_FPS, ticks=[1] * len(numbers), frames_at=lambda _: stream.frames_at(numbers)
    )
    (writer,) = encode(excerpt, [target], None)
    first, added = writer.frame_bytes[0], fmean(writer.frame_bytes[1::2])
    return int(first + later * writer.steady_growth * added), writer
