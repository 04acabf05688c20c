"""What every format's writer is given, and what it must do."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from gdviz.export.frames import Frame, FrameStream
from gdviz.export.palette import Histogram


@dataclass(frozen=True)
class Job:
    stream: FrameStream
    file: Path
    histogram: Callable[[], Histogram]
    """The colours of the stream's samples, counted once however many writers ask."""
    compression_level: int = 0
    """How much quality to trade for bytes: an index into the writer's own settings, 0 the best."""


class Quality(NamedTuple):
    kind: Literal["colours", "quantizer"]
    """A palette's size, or how coarsely a video is rounded."""
    value: int


class Writer(ABC):
    """Takes frames one at a time and keeps only a few."""

    steady_growth = 1.0
    """The bytes of a frame amid others, for each that it takes just after a cut."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.notes: list[str] = []
        self.frame_bytes: list[int] = []
        """Of each frame that the finished file stores."""

    @abstractmethod
    def add(self, frame: Frame) -> None: ...

    @abstractmethod
    def finish(self) -> None:
        """Complete the file, or raise."""

    @abstractmethod
    def close(self) -> None:
        """Let go of files, threads and processes, whether or not the file was finished."""

    @abstractmethod
    def quality(self) -> Quality:
        """Of the finished file."""


class Backlog:
    """Runs calls in order on a second thread, so that encoding overlaps drawing."""

    def __init__(self, depth: int = 8) -> None:
        """`depth` is how many calls may wait, each with its picture."""
        self._depth = depth
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._waiting: deque[Future[None]] = deque()

    def run(self, call: Callable[[], None]) -> None:
        """Queue `call`, raising any error of the calls before it."""
        if len(self._waiting) >= self._depth:
            self._waiting.popleft().result()
        self._waiting.append(self._thread.submit(call))

    def finish(self) -> None:
        while self._waiting:
            self._waiting.popleft().result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
