"""What GIF and WebP share: a header, then for each frame a patch of the pixels that changed."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from gdviz.export.frames import Frame
from gdviz.export.screen import RELATIVE_SIZES, Patch, Screen
from gdviz.export.writer import Backlog, Job, Quality, Writer

Encode = Callable[[BinaryIO], None]


class PatchWriter(Writer):
    align = 1
    trailer = b""

    def __init__(self, job: Job, delays: list[list[int]], file: BinaryIO | None = None) -> None:
        """`file` takes the place of the job's."""
        super().__init__(job)
        self.screen, self._delays = Screen(job), iter(delays)
        self._backlog = Backlog()
        self._file = file or job.file.open("wb")
        self._file.write(self.header(0))

    @abstractmethod
    def header(self, file_size: int) -> bytes:
        """Written first to keep its place, and again when the palette and the size are final."""

    @abstractmethod
    def encoder(self, patch: Patch, delay: int) -> Encode:
        """The work of encoding one frame, to be done on another thread."""

    def add(self, frame: Frame) -> None:
        self.screen.show(frame)
        for delay in next(self._delays):
            patch = self.screen.patch(self.align)
            self._backlog.run(partial(self._write, self.encoder(patch, delay)), patch.indices.size)

    def finish(self) -> None:
        self._backlog.finish()
        self._file.write(self.trailer)
        size = self._file.tell()
        self._file.seek(0)
        self._file.write(self.header(size))

    def close(self) -> None:
        self._backlog.close()
        self._file.close()

    def quality(self) -> Quality:
        return Quality("colours", len(self.screen.palette.colours), RELATIVE_SIZES)

    def _write(self, encode: Encode) -> None:
        start = self._file.tell()
        encode(self._file)
        self.frame_bytes.append(self._file.tell() - start)
