"""GIF: one palette, and in each frame only the pixels that changed."""

import io
import struct
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import BinaryIO

from PIL import GifImagePlugin, Image

from gdviz.export.frames import FrameStream
from gdviz.export.pacing import Pacer
from gdviz.export.palette import Histogram
from gdviz.export.patches import PatchWriter
from gdviz.export.screen import UNCHANGED, Patch
from gdviz.export.writer import Job

_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_LEAVE_IN_PLACE = 1


class GifWriter(PatchWriter):
    trailer = b";"

    def __init__(self, job: Job, file: BinaryIO | None = None) -> None:
        # Browsers stretch a delay under two hundredths to a tenth of a second.
        super().__init__(job, Pacer(100 / job.stream.fps, shortest=2, longest=0xFFFF), file)

    def header(self, file_size: int) -> bytes:
        stream = self.job.stream
        screen = struct.pack("<6s2H3B", b"GIF89a", *stream.size, 0xF7, 0, 0)  # 256 global colours.
        # To play once the loop block must be absent: browsers take a count of 1 as one repeat.
        loop = _LOOP_FOREVER if stream.loop else b""
        return screen + self.screen.palette.to_bytes().ljust(768, b"\0") + loop

    def encoder(self, patch: Patch, delay: int) -> partial[bytes]:
        return partial(_frame, patch, delay)


def gif_bytes(stream: FrameStream) -> bytes:
    """With no file on the way."""
    job, file = Job(stream, Path(), lambda: Histogram.of(stream.samples())), io.BytesIO()
    with closing(GifWriter(job, file)) as writer:
        for frame in stream.frames():
            writer.add(frame)
        writer.finish()
        return file.getvalue()


def _frame(patch: Patch, delay: int) -> bytes:
    blocks = GifImagePlugin.getdata(
        Image.fromarray(patch.indices),
        (patch.left, patch.top),
        duration=10 * delay,
        transparency=UNCHANGED,
        disposal=_LEAVE_IN_PLACE,
    )
    content = b"".join(blocks)
    blocks.clear()  # Pillow leaves the list in a reference cycle.
    return content
