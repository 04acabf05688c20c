"""Meeting a size limit by giving up quality, then frames, then pixels."""

import math
import shutil
from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from gdviz.errors import GdvizError
from gdviz.export.estimate import WORTH_ESTIMATING, estimate
from gdviz.export.formats import COMPRESSION_LEVELS
from gdviz.export.frames import FrameStream
from gdviz.export.write import Progress, Target, encode
from gdviz.export.writer import Quality, Writer
from gdviz.files import replacing
from gdviz.progress import phase

_FRAME_FRACTIONS = (0.8, 2 / 3, 0.5, 0.4, 1 / 3, 0.25)
_PIXEL_FRACTIONS = (0.9, 0.8, 0.7, 0.6, 0.5, 5 / 12, 1 / 3)
# Below these an animation is no longer worth having.
_LEAST_FPS = 4
_LEAST_SIDE = 240
# How the bytes fall, as measured on a line, a classifier and mini-batches.
_KEPT_BY_A_LEVEL = {"colours": 0.96, "quantizer": 0.67}
_POWER_OF_FRAMES, _POWER_OF_PIXELS = 0.33, 1.5
_WELL_SPENT = 0.85
"""Of the budget."""

MakeStream = Callable[[float, float], FrameStream]


@dataclass(frozen=True)
class Preset:
    compression_level: int = 0
    frame_fraction: float = 1.0
    pixel_fraction: float = 1.0


@dataclass(frozen=True)
class Trial:
    preset: Preset
    file: Path
    bytes: int
    least: int
    """Fewer, if they are only estimated."""
    fps: float
    size: tuple[int, int]
    quality: Quality
    notes: list[str]

    def expected(self, other: Preset) -> float:
        """The bytes of another preset, roughly. It only guides the search."""
        own = self.preset
        levels = _KEPT_BY_A_LEVEL[self.quality.kind] ** (
            other.compression_level - own.compression_level
        )
        frames = (other.frame_fraction / own.frame_fraction) ** _POWER_OF_FRAMES
        pixels = (other.pixel_fraction / own.pixel_fraction) ** _POWER_OF_PIXELS
        return float(self.bytes * levels * frames * pixels)

    def is_wasteful(self, budget: int) -> bool:
        """Whether the next better preset is worth a try, whatever is expected of it."""
        return self.preset.frame_fraction < 1 and self.bytes < _WELL_SPENT * budget


class _Trials:
    """Of presets, in a folder of their own. None is written twice."""

    def __init__(
        self, make_stream: MakeStream, path: Path, folder: Path, progress: Progress | None
    ) -> None:
        self._stream, self._path, self._folder = lru_cache(maxsize=2)(make_stream), path, folder
        self._progress, self._attempts = progress, count()
        self.written = cache(self._write)

    def estimated(self, preset: Preset) -> Trial:
        stream = self._stream(preset.frame_fraction, preset.pixel_fraction)
        if len(stream.ticks) < WORTH_ESTIMATING:
            return self.written(preset)
        target = self._target("excerpt", preset)
        return self._trial(preset, stream, *estimate(stream, target))

    def _write(self, preset: Preset) -> Trial:
        stream = self._stream(preset.frame_fraction, preset.pixel_fraction)
        target = self._target(str(astuple(preset)), preset)
        with phase("attempt", next(self._attempts)), phase("draw"):
            (writer,) = encode(stream, [target], self._progress)
        size = target.draft.stat().st_size
        return self._trial(preset, stream, size, size, writer)

    def _target(self, name: str, preset: Preset) -> Target:
        draft = self._folder / f"{name}{self._path.suffix}"
        return Target(self._path, draft, preset.compression_level)

    @staticmethod
    def _trial(preset: Preset, stream: FrameStream, size: int, least: int, writer: Writer) -> Trial:
        file, quality = writer.job.file, writer.quality()
        return Trial(preset, file, size, least, stream.fps, stream.size, quality, writer.notes)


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
        presets = _presets(asked)
        if asked.least <= budget:
            start = asked.preset
        else:
            start = _search(budget, presets, asked, trials.estimated).preset
        best = _search(budget, presets, trials.written(start), trials.written)
        if best.bytes > budget:
            raise GdvizError(
                f"{path} cannot fit in {budget:,} bytes: the smallest size possible is "
                f"{kilobytes(best.bytes)}. Try --max-size {kilobytes(best.bytes)}, "
                "a shorter --duration or fewer --panels."
            )
        shutil.copyfile(best.file, draft)
    is_whole = best.preset == asked.preset
    return best.notes if is_whole else [*best.notes, _sacrifices(path, asked, best)]


def _presets(asked: Trial) -> list[Preset]:
    """Every version on offer, from the best to the smallest."""
    presets = [Preset(compression_level) for compression_level in range(COMPRESSION_LEVELS)]
    compression_level = presets[-1].compression_level
    presets += [
        Preset(compression_level, fraction)
        for fraction in _FRAME_FRACTIONS
        if asked.fps * fraction >= _LEAST_FPS
    ]
    frames = presets[-1].frame_fraction
    fractions = [
        fraction for fraction in _PIXEL_FRACTIONS if max(asked.size) * fraction >= _LEAST_SIDE
    ]
    return presets + [Preset(compression_level, frames, fraction) for fraction in fractions]


def _search(
    budget: int, presets: list[Preset], latest: Trial, attempt: Callable[[Preset], Trial]
) -> Trial:
    """A preset that fits just below one that would not; failing that, the lowest preset."""
    untried, fitting = presets, None
    while True:
        index = untried.index(latest.preset)
        if latest.bytes <= budget:
            fitting, untried = latest, untried[:index]
        else:
            untried = untried[index + 1 :]
        likely = [preset for preset in untried if latest.expected(preset) <= budget]
        if not untried or (fitting and not likely and not fitting.is_wasteful(budget)):
            return fitting or latest
        latest = attempt(likely[0] if likely else untried[-1])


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
        note += " A shorter --duration or fewer --panels would keep it smoother."
    return note


def kilobytes(size: int) -> str:
    """Rounded up and spelled as --max-size takes it."""
    return f"{math.ceil(size / 1000)}kB"
