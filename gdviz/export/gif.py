"""GIF: one palette, and in each frame only the pixels that changed."""

import io
import struct
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageFile

from gdviz.export.frames import FrameStream
from gdviz.export.pacing import delays
from gdviz.export.patches import Encode, PatchWriter
from gdviz.export.screen import UNCHANGED, Patch
from gdviz.export.writer import Job

_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_GLOBAL_TABLE_OF_256 = 0xF7
_KEPT_WITH_TRANSPARENCY = 0b101
_FEWEST_BITS = 2


class GifWriter(PatchWriter):
    trailer = b";"

    def __init__(self, job: Job, file: BinaryIO | None = None) -> None:
        # Browsers stretch a delay under two hundredths to a tenth of a second.
        timing = delays(job.stream.ticks, 100 / job.stream.fps, shortest=2, longest=0xFFFF)
        super().__init__(job, timing, file)

    def header(self, file_size: int) -> bytes:
        stream, colours = self.job.stream, self.screen.palette.to_bytes()
        screen = struct.pack("<6s2H3B", b"GIF89a", *stream.size, _GLOBAL_TABLE_OF_256, 1, 0)
        # To play once the loop block must be absent: browsers take a count of 1 as one repeat.
        loop = _LOOP_FOREVER if stream.loop else b""
        return screen + (colours[:3] + colours).ljust(768, b"\0") + loop

    def encoder(self, patch: Patch, delay: int) -> Encode:
        bits = max(_FEWEST_BITS, len(self.screen.palette.colours).bit_length())
        return partial(_write_frame, patch, bits, delay)


def gif_bytes(stream: FrameStream) -> bytes:
    """With no file on the way."""
    job, file = Job(stream, Path()), io.BytesIO()
    with closing(GifWriter(job, file)) as writer:
        for frame in stream.frames():
            writer.add(frame)
        writer.finish()
        return file.getvalue()


def _write_frame(patch: Patch, bits: int, delay: int, file: BinaryIO) -> None:
    image = Image.fromarray(patch.indices)
    file.write(b"!\xf9\x04" + struct.pack("<BHBx", _KEPT_WITH_TRANSPARENCY, delay, UNCHANGED))
    file.write(b"," + struct.pack("<4HxB", patch.left, patch.top, *image.size, bits))
    # As Pillow's plugins do. `tobytes` would hold the interpreter's lock, and stop the drawing.
    ImageFile._save(image, file, [ImageFile._Tile("gif", (0, 0, *image.size), 0, ("L", bits))])
    file.write(b"\0")
