"""What a writer is given: pictures in order, and nothing about what they show."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gdviz.arrays import Pixels


@dataclass(frozen=True)
class Frame:
    pixels: Pixels
    """Height x width x 4, opaque RGBA. The writer may keep it but must not change it."""
    ticks: int = 1
    """How long it stays up, in units of 1/fps seconds."""


@dataclass(frozen=True)
class FrameStream:
    size: tuple[int, int]
    fps: float
    loop: bool
    length: int
    """The number of frames that `frames` yields."""
    frames: Callable[[], Iterator[Frame]]
    samples: Callable[[], Iterator[Pixels]]
    """A few frames that between them show the stream's colours."""
    flat_colours: tuple[str, ...]
    """Colours as #rrggbb that a palette must keep exactly. The first is the background."""
