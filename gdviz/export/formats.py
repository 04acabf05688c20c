"""The formats, by extension. A format's libraries load only when it is used."""

import pkgutil
from dataclasses import dataclass
from pathlib import Path

from gdviz.errors import GdvizError
from gdviz.export.writer import Job, Writer

COMPRESSION_LEVELS = 5
"""Every writer has this many settings of quality."""


@dataclass(frozen=True)
class Format:
    writer: str
    longest_side: int

    def open(self, job: Job) -> Writer:
        if max(job.stream.size) > self.longest_side:
            raise GdvizError(
                f"This format holds at most {self.longest_side:,} pixels a side. "
                "Try a smaller --size."
            )
        writer: Writer = pkgutil.resolve_name(f"gdviz.export.{self.writer}")(job)
        return writer


_BY_EXTENSION = {
    ".gif": Format("gif:GifWriter", 65_535),
    ".mp4": Format("video:Mp4Writer", 16_384),
    ".webm": Format("video:WebmWriter", 16_384),
    ".webp": Format("webp:WebpWriter", 16_383),
}
FORMATS = tuple(_BY_EXTENSION)


def format_of(path: Path) -> Format:
    extension = path.suffix.lower()
    if extension not in _BY_EXTENSION:
        raise GdvizError(f"Cannot write {path}: end its name with one of {', '.join(FORMATS)}.")
    return _BY_EXTENSION[extension]
