"""Anything that gives marks for each frame: the animation of a descent, or a lesson."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from gdviz.options.picture import Span
from gdviz.scene.marks import Drawing
from gdviz.scene.page import Page


class Stop(NamedTuple):
    """A finished state, which a player's step plays to and holds."""

    frame: int
    """The number of frames that come before it."""
    key: Hashable
    iteration: int | None = None
    is_minor: bool = False
    """Whether a presenter's remote passes over it."""


class Chapter(NamedTuple):
    frame: int
    name: str


class Click(NamedTuple):
    """One slide of a deck. It is drawn only when it is wanted."""

    drawing: Callable[[], Drawing]
    title: str
    alt_text: str
    notes: str


class Scene(ABC):
    page: Page
    title: str
    description: str
    colours: tuple[str, ...] = ()
    """Flat colours besides the theme's."""
    loops = True
    """Whether a player starts again when it is over."""
    is_long = False
    """Whether it runs for minutes. That is worth a second process to draw it, and its memory."""

    @property
    @abstractmethod
    def length(self) -> int:
        """In frames."""

    @property
    @abstractmethod
    def fps(self) -> float: ...

    def drawing(self, frame: int) -> Drawing:
        return self.at(self.key(frame))

    @abstractmethod
    def key(self, frame: int) -> Hashable:
        """What the frame shows: equal for frames that look the same."""

    @abstractmethod
    def at(self, key: Any) -> Drawing:
        """A key means the same in a scene of the same runs with another size or theme."""

    @abstractmethod
    def caption(self, key: Any) -> str:
        """Its numbers and words as plain text."""

    @abstractmethod
    def stops(self) -> list[Stop]:
        """In order."""

    def chapters(self) -> list[Chapter]:
        return []

    @abstractmethod
    def still(self, iteration: int | None) -> Drawing:
        """One iteration, or the end."""

    @abstractmethod
    def clicks(self, at: Sequence[Span] | None = None) -> list[Click]:
        """Those iterations or, by default, the whole story."""

    @abstractmethod
    def storyboard(self, count: int) -> list[Drawing]: ...
