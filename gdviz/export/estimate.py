"""About how large a file would be, from what a frame adds to the one before it, here and there."""

from statistics import fmean

from gdviz.export.frames import FrameStream
from gdviz.export.write import Target, encode
from gdviz.export.writer import Writer

_PAIRS, _PAIRS_IF_LONG, _FRAMES_TO_A_PAIR = 13, 48, 30
WORTH_ESTIMATING = 5 * _PAIRS
"""Frames. Fewer are written in hardly more time."""
_FPS = 10
"""Slow enough that no format skips a frame."""


def estimate(stream: FrameStream, target: Target) -> tuple[int, Writer]:
    """The bytes, and the writer of the excerpt that they were judged by."""
    later = range(1, len(stream.ticks))
    # A frame that stays up is often a new picture, and one of those would sway the others' mean.
    held = [n for n in later if stream.ticks[n] > stream.fps]
    moving = [n for n in later if stream.ticks[n] <= stream.fps]
    pairs = max(_PAIRS_IF_LONG if stream.is_long else _PAIRS, len(later) // _FRAMES_TO_A_PAIR)
    strata = [(held, _evenly(held, pairs // 4)), (moving, _evenly(moving, pairs))]
    chosen = sorted(n for _, sample in strata for n in sample)
    # From the middle, so that the excerpt's one keyframe is a usual picture.
    chosen = chosen[len(chosen) // 2 :] + chosen[: len(chosen) // 2]
    numbers = [each for n in chosen for each in (n - 1, n)]
    excerpt = stream._replace(
        fps=_FPS, ticks=[1] * len(numbers), frames_at=lambda _: stream.frames_at(numbers)
    )
    (writer,) = encode(excerpt, [target], None)
    keyframe = writer.frame_bytes[0]
    added = dict(zip(chosen, writer.frame_bytes[1::2], strict=True))
    changes = sum(len(every) * fmean(added[n] for n in some) for every, some in strata if some)
    return int(writer.keyframes(stream) * keyframe + writer.steady_growth * changes), writer


def _evenly(numbers: list[int], most: int) -> list[int]:
    count = min(most, len(numbers))
    return [numbers[int((n + 0.5) * len(numbers) / count)] for n in range(count)]
