"""GIF: one palette, and in each frame only the pixels that changed."""

import struct
from functools import partial

from PIL import GifImagePlugin, Image

from gdviz.export.film import Frame
from gdviz.export.pacing import Pacer, Timed
from gdviz.export.screen import UNCHANGED, Fidelity, Patch, Screen
from gdviz.export.writer import Backlog, Job, Writer

_BEST = Fidelity(47)
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_LEAVE_IN_PLACE = 1


class GifWriter(Writer):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._screen = Screen(job, _BEST)
        # Browsers stretch a delay under two hundredths to a tenth of a second.
        self._pacer = Pacer(100 / job.film.fps, shortest=2, longest=0xFFFF)
        self._backlog = Backlog()
        self._file = job.file.open("wb")
        self._file.write(self._header())

    def add(self, frame: Frame) -> None:
        self._queue(self._pacer.add(frame))

    def finish(self) -> None:
        self._queue(self._pacer.finish())
        self._backlog.finish()
        self._file.write(b";")
        self._file.seek(0)
        self._file.write(self._header())

    def close(self) -> None:
        self._backlog.close()
        self._file.close()

    def quality(self) -> str:
        return f"{len(self._screen.palette.colours)} colours"

    def _header(self) -> bytes:
        film = self.job.film
        screen = struct.pack("<6s2H3B", b"GIF89a", *film.size, 0xF7, 0, 0)  # 256 global colours.
        # To play once the loop block must be absent: browsers take a count of 1 as one repeat.
        loop = _LOOP_FOREVER if film.loop else b""
        return screen + self._screen.palette.to_bytes().ljust(768, b"\0") + loop

    def _queue(self, pictures: list[Timed]) -> None:
        for pixels, delay in pictures:
            patch = self._screen.patch(self._screen.show(pixels))
            self._backlog.run(partial(self._write, patch, delay))

    def _write(self, patch: Patch, delay: int) -> None:
        blocks = GifImagePlugin.getdata(
            Image.fromarray(patch.indices),
            (patch.left, patch.top),
            duration=10 * delay,
            transparency=UNCHANGED,
            disposal=_LEAVE_IN_PLACE,
        )
        self._file.writelines(blocks)
        blocks.clear()
