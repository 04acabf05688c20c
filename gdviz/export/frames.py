"""What a writer is given: pictures in order, and nothing about what they show."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from gdviz.arrays import Pixels


@dataclass(frozen=True)
class Frame:
    pixels: Pixels
    """Height x width x 4, opaque RGBA. The writer may keep it but must not change it."""
    ticks: int = 1
    """How long it stays up, in units of 1/fps seconds."""
    step: int = 0
    """Frames with the same number belong to one step; a player's step buttons move between them."""
    caption: str = ""
    """The frame's numbers as plain text, possibly several lines."""
    chapter: str = ""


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
    title: str
    description: str
    controls: Mapping[str, str]
    """The words of a player's controls, and their `language`."""
    is_dark: bool
    """Whether text on the background must be light."""
