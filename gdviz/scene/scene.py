"""Anything that gives marks for each frame: the animation of a descent, or a lesson."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from gdviz.options.picture import Span
from gdviz.scene.marks import Drawing
from gdviz.scene.page import Page
from gdviz.text.inline_maths import with_dollars


class FrameInfo(NamedTuple):
    """What a player says about a frame."""

    step: int
    caption: str
    chapter: str = ""


class Click(NamedTuple):
    """One slide of a deck. It is drawn only when it is wanted."""

    drawing: Callable[[], Drawing]
    title: str
    alt_text: str
    notes: str


class Scene(ABC):
    page: Page
    length: int
    """In frames."""
    fps: float
    title: str
    description: str
    colours: tuple[str, ...] = ()
    """Flat colours besides the theme's."""

    @property
    def controls(self) -> dict[str, str]:
        """The words that a player needs, by the last part of their keys."""
        words = self.page.words
        keys = ["language", *(key for key in words.templates if key.startswith("player."))]
        return {key.removeprefix("player."): with_dollars(words(key)) for key in keys}

    @abstractmethod
    def drawing(self, frame: int) -> Drawing: ...

    @abstractmethod
    def key(self, frame: int) -> Hashable:
        """Equal for frames that look the same."""

    @abstractmethod
    def frame_info(self, frame: int) -> FrameInfo: ...

    @abstractmethod
    def still(self, iteration: int | None) -> Drawing:
        """One iteration, or the end."""

    @abstractmethod
    def clicks(self, at: Sequence[Span] | None = None) -> list[Click]:
        """Those iterations or, by default, the whole story."""

    @abstractmethod
    def storyboard(self, count: int) -> list[Drawing]: ...
