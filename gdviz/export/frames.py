"""What a writer is given: pictures in order, and nothing about what they show."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gdviz.arrays import Pixels, Positions
from gdviz.export.palette import Histogram


class Frame(NamedTuple):
    pixels: Pixels
    """Height x width x 4, opaque RGBA. They are only lent: the next frame may change them."""
    changed: Positions
    """No other pixel differs from the frame before. None comes twice."""


class FrameStream(NamedTuple):
    size: tuple[int, int]
    fps: float
    loop: bool
    ticks: Sequence[int]
    """How long each frame stays up, in units of 1/fps seconds."""
    frames_at: Callable[[Sequence[int]], Iterator[Frame]]
    """Those with these numbers, as if no others came between."""
    histogram: Callable[[], Histogram]
    """Of a few frames that between them show the stream's colours."""
    flat_colours: tuple[str, ...]
    """Colours as #rrggbb that a palette must keep exactly. The first is the background."""
    is_long: bool = False
    """Whether it runs for minutes, through many different pictures, as a lesson does."""

    def frames(self) -> Iterator[Frame]:
        return self.frames_at(range(len(self.ticks)))
