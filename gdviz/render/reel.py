"""Anything that can be filmed: the animation of a descent, or a lesson."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import NamedTuple

from gdviz.render.marks import Drawing
from gdviz.render.page import Page


class Cue(NamedTuple):
    """What a player says about a frame."""

    step: int
    caption: str
    chapter: str = ""


class Reel(ABC):
    page: Page
    length: int
    fps: float
    title: str
    description: str
    colours: tuple[str, ...] = ()
    """Flat colours besides the theme's."""

    @abstractmethod
    def drawing(self, frame: int) -> Drawing: ...

    @abstractmethod
    def key(self, frame: int) -> Hashable:
        """Equal for frames that look the same."""

    @abstractmethod
    def cue(self, frame: int) -> Cue: ...

    @abstractmethod
    def still(self, iteration: int | None) -> Drawing:
        """One iteration, or the end."""

    @abstractmethod
    def storyboard(self, count: int) -> list[Drawing]: ...
