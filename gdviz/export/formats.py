"""The formats, by extension. A format's libraries load only when it is used."""

import pkgutil
from pathlib import Path

from gdviz.export.writer import Job, Writer

COMPRESSION_LEVELS = 5
"""Every writer has this many settings of quality."""


_WRITERS = {
    ".gif": "gif:GifWriter",
    ".mp4": "video:Mp4Writer",
    ".webm": "video:WebmWriter",
    ".webp": "webp:WebpWriter",
}
FORMATS = tuple(_WRITERS)


def writer_for(path: Path, job: Job) -> Writer:
    """Of the format that the name's extension stands for."""
    kind = pkgutil.resolve_name(f"gdviz.export.{_WRITERS[path.suffix.lower()]}")
    writer: Writer = kind(job)
    return writer
