"""What GIF and WebP share: a header, then for each frame a patch of the pixels that changed."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from gdviz.export.frames import Frame
from gdviz.export.pacing import Pacer, Timed
from gdviz.export.screen import Patch, Screen
from gdviz.export.writer import Backlog, Job, Quality, Writer


class PatchWriter(Writer):
    align = 1
    trailer = b""

    def __init__(self, job: Job, pacer: Pacer, file: BinaryIO | None = None) -> None:
        """`file` takes the place of the job's."""
        super().__init__(job)
        self.screen, self._pacer = Screen(job), pacer
        self._backlog = Backlog()
        self._file = file or job.file.open("wb")
        self._file.write(self.header(0))

    @abstractmethod
    def header(self, file_size: int) -> bytes:
        """Written first to keep its place, and again when the palette and the size are final."""

    @abstractmethod
    def encoder(self, patch: Patch, delay: int) -> Callable[[], bytes]:
        """The work of encoding one frame, to be done on another thread."""

    def add(self, frame: Frame) -> None:
        self._queue(self._pacer.add(frame))

    def finish(self) -> None:
        self._queue(self._pacer.finish())
        self._backlog.finish()
        self._file.write(self.trailer)
        size = self._file.tell()
        self._file.seek(0)
        self._file.write(self.header(size))

    def close(self) -> None:
        self._backlog.close()
        self._file.close()

    def quality(self) -> Quality:
        return Quality("colours", len(self.screen.palette.colours))

    def _queue(self, pictures: list[Timed]) -> None:
        for pixels, delay in pictures:
            patch = self.screen.patch(self.screen.show(pixels), self.align)
            self._backlog.run(partial(self._write, self.encoder(patch, delay)))

    def _write(self, encode: Callable[[], bytes]) -> None:
        self._file.write(encode())
