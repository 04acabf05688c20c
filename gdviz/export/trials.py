"""Writing or estimating the versions of an animation that a size limit chooses among."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, replace
from functools import lru_cache
from pathlib import Path

from gdviz import parallel
from gdviz.export.deltas import Spool
from gdviz.export.estimate import WORTH_ESTIMATING, estimate
from gdviz.export.frames import FrameStream
from gdviz.export.presets import Preset, Trial
from gdviz.export.write import Progress, Target, encode
from gdviz.export.writer import Writer
from gdviz.progress import phase

MakeStream = Callable[[float, float], FrameStream]


class Trials:
    """Of presets, in a folder of their own. None is written twice."""

    def __init__(
        self, make_stream: MakeStream, path: Path, folder: Path, progress: Progress | None
    ) -> None:
        self._path, self._folder, self._progress = path, folder, progress
        # Only the stream that was asked for is on offer at several compression levels.
        self._asked = Spool(make_stream(1, 1), folder / "frames").stream
        self._reduced = lru_cache(maxsize=1)(make_stream)
        self.is_long = self._asked.is_long
        self._written: dict[Preset, Trial] = {}
        self._begun: dict[Preset, Iterator[Trial]] = {}

    def estimated(self, preset: Preset) -> Trial:
        stream = self._stream(preset)
        if len(stream.ticks) < WORTH_ESTIMATING:
            return self.written(preset)
        size, writer = estimate(stream, self._target("excerpt", preset))
        return replace(_trial(preset, stream, size, writer), is_written=False)

    @contextmanager
    def in_reserve(self, preset: Preset) -> Iterator[None]:
        """Write it on the second core meanwhile, in case it is wanted."""

        def write() -> Iterator[Trial]:
            yield self._write(preset)

        with parallel.ahead(write) as begun:
            self._begun[preset] = begun
            yield

    def written(self, preset: Preset) -> Trial:
        if preset not in self._written:
            with phase("attempt", len(self._written)), phase("draw"):
                begun = self._begun.pop(preset, None)
                trial = next(begun) if begun else self._write(preset, self._progress)
            self._written[preset] = trial
        return self._written[preset]

    def _write(self, preset: Preset, progress: Progress | None = None) -> Trial:
        stream, target = self._stream(preset), self._target(str(astuple(preset)), preset)
        (writer,) = encode(stream, [target], progress)
        return _trial(preset, stream, target.draft.stat().st_size, writer)

    def _stream(self, preset: Preset) -> FrameStream:
        return self._reduced(*preset.fractions) if preset.is_reduced else self._asked

    def _target(self, name: str, preset: Preset) -> Target:
        draft = self._folder / f"{name}{self._path.suffix}"
        return Target(self._path, draft, preset.compression_level)


def _trial(preset: Preset, stream: FrameStream, size: int, writer: Writer) -> Trial:
    file, quality = writer.job.file, writer.quality()
    return Trial(preset, file, size, stream.fps, stream.size, quality, writer.notes)
