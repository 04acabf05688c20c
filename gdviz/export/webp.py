"""Animated WebP: lossless patches of a reduced palette.

Pillow encodes each patch. The container is written here because Pillow's own keeps every frame.
"""

import io
import struct
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import numpy as np
from PIL import Image

from gdviz.arrays import Pixels
from gdviz.export.pacing import delays
from gdviz.export.patches import Encode, PatchWriter
from gdviz.export.screen import Patch
from gdviz.export.writer import Job

_HAS_ALPHA, _IS_ANIMATED = 0x10, 0x02


class WebpWriter(PatchWriter):
    align = 2  # The format stores half of each offset.

    def __init__(self, job: Job) -> None:
        # Browsers stretch a delay of ten milliseconds or less to a tenth of a second.
        timing = delays(job.stream.ticks, 1000 / job.stream.fps, shortest=11, longest=0xFFFFFF)
        super().__init__(job, timing)
        # A patch can take longer to encode than to draw, and each stands alone.
        self._encoders = ThreadPoolExecutor(max_workers=2)

    def header(self, file_size: int) -> bytes:
        stream = self.job.stream
        canvas = struct.pack("<I", _HAS_ALPHA | _IS_ANIMATED) + _triples(
            *(side - 1 for side in stream.size)
        )
        background = bytes.fromhex(stream.flat_colours[0][1:])[::-1] + b"\xff"
        plays = struct.pack("<H", 0 if stream.loop else 1)
        riff = b"RIFF" + struct.pack("<I", max(0, file_size - 8)) + b"WEBP"
        return riff + _chunk(b"VP8X", canvas) + _chunk(b"ANIM", background + plays)

    def encoder(self, patch: Patch, delay: int) -> Encode:
        colours = np.zeros((256, 4), np.uint8)
        known = self.screen.palette.colours
        colours[1 : len(known) + 1] = np.column_stack([known, np.full(len(known), 255)])
        frame = self._encoders.submit(_frame, patch, colours, delay)

        def write(file: BinaryIO) -> None:
            file.write(frame.result())

        return write

    def close(self) -> None:
        self._encoders.shutdown(cancel_futures=True)
        super().close()


def _frame(patch: Patch, colours: Pixels, delay: int) -> bytes:
    alone, image = io.BytesIO(), Image.fromarray(patch.indices)
    image.putpalette(colours.tobytes(), "RGBA")
    # When lossless, "quality" is effort, and more of it saves no bytes here.
    image.convert("RGBA").save(alone, "WEBP", lossless=True, quality=0, method=1, exact=True)
    still, (width, height) = alone.getvalue(), image.size
    place = _triples(patch.left // 2, patch.top // 2, width - 1, height - 1, delay)
    return _chunk(b"ANMF", place + b"\0" + still[still.index(b"VP8L") :])


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + b"\0" * (len(content) % 2)
