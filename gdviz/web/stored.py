"""A scene's frames, encoded and compressed, for a page that has no Python to ask."""

import base64
import zlib
from collections.abc import Iterable, Iterator

import numpy as np

from gdviz.backends.browser import Encoder, compact_json
from gdviz.scene.marks import Drawing, Mark

_WORTH_SHARING = 150
"""Characters. Compression does as well with a shorter primitive that comes again."""
_GZIP = 31


def packed(lines: Iterable[str]) -> str:
    """Lines of JSON, as gzip in base64. They stream, so that only the result is held."""
    packer = zlib.compressobj(7, wbits=_GZIP, memLevel=9)
    parts = [packer.compress(f"{line}\n".encode(errors="replace")) for line in lines]
    return base64.b64encode(b"".join([*parts, packer.flush()])).decode()


def frame_lines(drawings: Iterable[Drawing], encoder: Encoder, coarseness: float) -> Iterator[str]:
    """A line for each frame, and a last one with the primitives that frames share.

    In a frame's list, a number stands for the shared primitive in that place. Only dynamic marks
    are made coarser: the rest are stored once, and cost little.
    """

    def encode(mark: Mark, coarseness: float) -> list[str]:
        return [compact_json(each) for each in encoder.primitives(mark, coarseness)]

    shared: dict[str, str] = {}
    earlier: dict[Mark, list[str]] = {}
    seen: set[str] = set()
    for drawing in drawings:
        marks, lasting = drawing.marks, {*drawing.static, *drawing.cached}
        with np.errstate(all="ignore"):
            encoded = {
                mark: earlier.get(mark) or encode(mark, 1 if mark in lasting else coarseness)
                for mark in marks
            }
        for text in (text for mark in marks if mark in lasting for text in encoded[mark]):
            shared.setdefault(text, str(len(shared)))
        texts = [text for mark in marks for text in encoded[mark]]
        for text in texts:
            if len(text) > _WORTH_SHARING and text in seen:
                shared.setdefault(text, str(len(shared)))
        yield f"[{','.join(shared.get(text, text) for text in texts)}]"
        earlier, seen = encoded, set(texts)
    yield f"[{','.join(shared)}]"
