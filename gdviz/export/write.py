"""One pass over a stream's frames, feeding any number of files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from gdviz.errors import GdvizError
from gdviz.export.formats import writer_for
from gdviz.export.frames import FrameStream
from gdviz.export.writer import Job, Writer
from gdviz.files import replacing

Progress = Callable[[int, int], None]
"""Hears how many frames are done, and of how many."""


@dataclass(frozen=True)
class Target:
    path: Path
    """The name that the user gave: it picks the format and appears in messages."""
    draft: Path
    """Where the bytes go."""
    compression_level: int = 0


def write_frames(
    stream: FrameStream, paths: Sequence[Path], progress: Progress | None = None
) -> list[str]:
    """Write `stream` to every path, each in the format of its extension; return notes for the user.

    No file is replaced until all are complete.
    """
    with ExitStack() as drafts:
        targets = [Target(path, drafts.enter_context(replacing(path))) for path in paths]
        writers = encode(stream, targets, progress)
    return list(dict.fromkeys(note for writer in writers for note in writer.notes))


def encode(
    stream: FrameStream, targets: Sequence[Target], progress: Progress | None
) -> list[Writer]:
    """Fill the targets' drafts, and return their writers, finished and closed."""
    with ExitStack() as cleanup:
        writers: list[tuple[Path, Writer]] = []
        for target in targets:
            with _blaming(target.path):
                job = Job(stream, target.draft, target.compression_level)
                writer = writer_for(target.path, job)
                cleanup.callback(_close, target.path, writer)
            writers.append((target.path, writer))
        for done, frame in enumerate(stream.frames(), 1):
            for path, writer in writers:
                with _blaming(path):
                    writer.add(frame)
            if progress:
                progress(done, len(stream.ticks))
        for path, writer in writers:
            with _blaming(path):
                writer.finish()
    return [writer for _, writer in writers]


def _close(path: Path, writer: Writer) -> None:
    with _blaming(path):
        writer.close()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Name the file that failed: with several open, `replacing` would name the last."""
    try:
        yield
    except OSError as error:
        raise GdvizError(f"Cannot write {path}: {error.strerror or error}.") from error
