"""What every format's writer is given, and what it must do."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from gdviz.export.frames import Frame, FrameStream

_FEWEST_CALLS, _MOST_CALLS, _MOST_BYTES = 2, 200, 3_000_000
"""That may wait in a backlog. A long one evens out stretches that are slow to draw or to encode."""


@dataclass(frozen=True)
class Job:
    stream: FrameStream
    file: Path
    compression_level: int = 0
    """How much quality to trade for bytes: an index into the writer's own settings, 0 the best."""


class Quality(NamedTuple):
    kind: Literal["colours", "quantizer"]
    """A palette's size, or how coarsely a video is rounded."""
    value: int
    relative_sizes: Sequence[float]
    """Of a file at each compression level, as measured on lines, races, networks and lessons."""


class Writer(ABC):
    """Takes frames one at a time and keeps only a few."""

    steady_growth = 1.0
    """The bytes of a frame amid others, for each that it takes just after a cut."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.notes: list[str] = []
        self.frame_bytes: list[int] = []
        """Of each frame that the finished file stores."""

    @classmethod
    def keyframes(cls, stream: FrameStream) -> int:
        """How many frames are stored whole."""
        return 1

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

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._waiting: deque[tuple[Future[None], int]] = deque()
        self._bytes = 0

    def run(self, call: Callable[[], None], size: int) -> None:
        """Queue `call`, which holds `size` bytes, raising any error of the calls before it."""
        self._waiting.append((self._thread.submit(call), size))
        self._bytes += size
        while len(self._waiting) > _FEWEST_CALLS and (
            len(self._waiting) > _MOST_CALLS or self._bytes > _MOST_BYTES
        ):
            self._wait()

    def finish(self) -> None:
        while self._waiting:
            self._wait()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _wait(self) -> None:
        call, size = self._waiting.popleft()
        self._bytes -= size
        call.result()
