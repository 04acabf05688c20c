"""Meeting a size limit by giving up quality, then frames, then pixels."""

import math
import shutil
from collections.abc import Callable
from dataclasses import astuple, replace
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gdviz.errors import GdvizError
from gdviz.export.deltas import Spool
from gdviz.export.estimate import WORTH_ESTIMATING, estimate
from gdviz.export.frames import FrameStream
from gdviz.export.presets import Preset, Trial, presets_for
from gdviz.export.write import Progress, Target, encode
from gdviz.export.writer import Writer
from gdviz.files import replacing
from gdviz.progress import phase

_QUICK_BYTES = 700_000
"""An animation that is no larger than this is quick to draw."""


class _Caution(NamedTuple):
    """In fractions of the budget."""

    hope: float
    """What was asked for is tried if its estimate is no more than this."""
    aim: float
    """Any other version is tried if it is expected to take no more."""
    enough: float
    """One that takes less is bettered."""


_IF_QUICK, _IF_SLOW = _Caution(1.3, 1, 0.8), _Caution(1.1, 0.93, 0.65)
"""By how long another try would take. Estimates are often wrong by a tenth."""

MakeStream = Callable[[float, float], FrameStream]


class _Trials:
    """Of presets, in a folder of their own. None is written twice."""

    def __init__(
        self, make_stream: MakeStream, path: Path, folder: Path, progress: Progress | None
    ) -> None:
        self._path, self._folder = path, folder
        self._progress, self._attempts = progress, count()
        # Only the whole stream is on offer at several compression levels.
        self._whole = Spool(make_stream(1, 1), folder / "frames").stream
        self.is_long = self._whole.is_long
        self._reduced, self.written = lru_cache(maxsize=1)(make_stream), cache(self._write)

    def estimated(self, preset: Preset) -> Trial:
        stream = self._stream(preset)
        if len(stream.ticks) < WORTH_ESTIMATING:
            return self.written(preset)
        target = self._target("excerpt", preset)
        return replace(self._trial(preset, stream, *estimate(stream, target)), is_written=False)

    def _write(self, preset: Preset) -> Trial:
        stream, target = self._stream(preset), self._target(str(astuple(preset)), preset)
        with phase("attempt", next(self._attempts)), phase("draw"):
            (writer,) = encode(stream, [target], self._progress)
        return self._trial(preset, stream, target.draft.stat().st_size, writer)

    def _stream(self, preset: Preset) -> FrameStream:
        return self._whole if preset.is_whole else self._reduced(*preset.fractions)

    def _target(self, name: str, preset: Preset) -> Target:
        draft = self._folder / f"{name}{self._path.suffix}"
        return Target(self._path, draft, preset.compression_level)

    @staticmethod
    def _trial(preset: Preset, stream: FrameStream, size: int, writer: Writer) -> Trial:
        file, quality = writer.job.file, writer.quality()
        return Trial(preset, file, size, stream.fps, stream.size, quality, writer.notes)


def write_within(
    budget: int,
    make_stream: MakeStream,
    path: Path,
    progress: Progress | None = None,
) -> list[str]:
    """Write the best version that takes at most `budget` bytes; return notes for the user.

    `make_stream(frame_fraction, pixel_fraction)` gives the animation at that fraction of its frame
    rate and of its width and height. `progress` hears of every frame of every attempt.
    """
    with replacing(path) as draft, TemporaryDirectory() as folder:
        trials = _Trials(make_stream, path, Path(folder), progress)
        asked = trials.estimated(Preset())
        best = _search(budget, asked, trials)
        if best.bytes > budget:
            raise GdvizError(
                f"{path} cannot fit in {budget:,} bytes: the smallest size possible is "
                f"{kilobytes(best.bytes)}. Try --max-size {kilobytes(best.bytes)}, "
                "a shorter --duration or fewer --panels."
            )
        shutil.copyfile(best.file, draft)
    is_as_asked = best.preset == asked.preset
    return best.notes if is_as_asked else [*best.notes, _sacrifices(path, asked, best)]


def _search(budget: int, asked: Trial, trials: _Trials) -> Trial:
    """One that fits, and takes enough of the budget if any can; failing that, the smallest."""
    untried, fitting = presets_for(asked), None
    last_whole = [each for each in untried if each.is_whole][-1]
    is_replayed = asked.expected(last_whole) <= budget and not trials.is_long
    caution = _IF_QUICK if asked.bytes < _QUICK_BYTES or is_replayed else _IF_SLOW

    def likeliest(known: Trial) -> Preset:
        for preset in untried:
            # Between compression levels, a written file tells the size closely.
            is_sure = known.is_written and known.preset.is_whole and preset.is_whole
            if known.expected(preset) <= budget * (1 if is_sure else caution.aim):
                return preset
        return untried[-1]

    preset = asked.preset if asked.bytes <= caution.hope * budget else likeliest(asked)
    if caution is _IF_SLOW and not preset.is_whole:
        # What fewer frames or pixels save differs much from one animation to another.
        preset = likeliest(trials.estimated(preset))
    while True:
        latest, index = trials.written(preset), untried.index(preset)
        if latest.bytes <= budget:
            fitting, untried = latest, untried[:index]
        else:
            untried = untried[index + 1 :]
        if not untried or (fitting and fitting.bytes >= caution.enough * budget):
            return fitting or latest
        preset = likeliest(latest)


def _sacrifices(path: Path, asked: Trial, best: Trial) -> str:
    losses = []
    before, after = asked.quality.value, best.quality.value
    if before != after and best.quality.kind == "colours":
        losses.append(f"colours (it has {after})")
    elif before != after:
        losses.append(f"quality (quantizer {before} to {after})")
    if best.fps != asked.fps:
        losses.append(f"frames ({asked.fps:.3g} to {best.fps:.3g} a second)")
    if best.size != asked.size:
        losses.append("pixels ({}x{} to {}x{})".format(*asked.size, *best.size))
    given_up = ", ".join(losses) or "some colour accuracy"
    note = f"To bring {path} to {kilobytes(best.bytes)}, gave up {given_up}."
    if best.fps != asked.fps:
        note += " A shorter --duration would keep it smoother."
    if best.size != asked.size:
        note += " A small picture may have fewer panels, unless --panels names them."
    return note


def kilobytes(size: int) -> str:
    """Rounded up and spelled as --max-size takes it."""
    return f"{math.ceil(size / 1000)}kB"
