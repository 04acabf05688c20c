"""Meeting a size limit by giving up quality, then frames, then pixels."""

import math
import shutil
from collections.abc import Callable
from dataclasses import astuple, dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from gdviz.errors import GdvizError
from gdviz.export.formats import COMPRESSION_LEVELS
from gdviz.export.frames import FrameStream
from gdviz.export.write import Progress, Target, encode
from gdviz.export.writer import Quality
from gdviz.files import replacing
from gdviz.progress import phase

_FRAME_FRACTIONS = (0.8, 2 / 3, 0.5, 0.4, 1 / 3, 0.25)
_PIXEL_FRACTIONS = (0.9, 0.8, 0.7, 0.6, 0.5, 5 / 12, 1 / 3)
# Below these an animation is no longer worth having.
_LEAST_FPS = 4
_LEAST_SIDE = 240
# How the bytes fall, as measured on a line, a classifier and mini-batches.
_KEPT_BY_A_LEVEL = {"colours": 0.96, "quantizer": 0.72}
_POWER_OF_FRAMES, _POWER_OF_PIXELS = 0.33, 1.5
_WELL_SPENT = 0.85
"""Of the budget. With more to spare, the next better preset is tried whatever is expected of it."""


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


def write_within(
    budget: int,
    make_stream: Callable[[float, float], FrameStream],
    path: Path,
    progress: Progress | None = None,
) -> list[str]:
    """Write the best version that takes at most `budget` bytes; return notes for the user.

    `make_stream(frame_fraction, pixel_fraction)` gives the animation at that fraction of its frame
    rate and of its width and height. `progress` hears of every frame of every attempt.
    """
    with replacing(path) as draft, TemporaryDirectory() as folder:
        attempts = count()

        def attempt(preset: Preset) -> Trial:
            stream = make_stream(preset.frame_fraction, preset.pixel_fraction)
            file = Path(folder, f"{astuple(preset)}{path.suffix}")
            with phase("attempt", next(attempts)), phase("draw"):
                (writer,) = encode(stream, [Target(path, file, preset.compression_level)], progress)
            size = file.stat().st_size
            return Trial(
                preset, file, size, stream.fps, stream.size, writer.quality(), writer.notes
            )

        asked = attempt(Preset())
        best = asked if asked.bytes <= budget else _search(budget, asked, attempt)
        if best.bytes > budget:
            raise GdvizError(
                f"{path} cannot fit in {budget:,} bytes: the smallest size possible is "
                f"{kilobytes(best.bytes)}. Try --max-size {kilobytes(best.bytes)}, "
                "a shorter --duration or fewer --panels."
            )
        shutil.copyfile(best.file, draft)
    return best.notes if best is asked else [*best.notes, _sacrifices(path, asked, best)]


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


def _search(budget: int, asked: Trial, attempt: Callable[[Preset], Trial]) -> Trial:
    """A preset that fits just below one that would not; failing that, the lowest preset."""
    untried, latest, fitting = _presets(asked)[1:], asked, None
    while untried:
        likely = [n for n, preset in enumerate(untried) if latest.expected(preset) <= budget]
        if fitting and not likely and fitting.bytes > _WELL_SPENT * budget:
            break
        index = likely[0] if likely else len(untried) - 1
        latest = attempt(untried[index])
        if latest.bytes <= budget:
            fitting, untried = latest, untried[:index]
        else:
            untried = untried[index + 1 :]
    return fitting or latest


def _sacrifices(path: Path, asked: Trial, best: Trial) -> str:
    losses = []
    before, after = asked.quality.value, best.quality.value
    if before != after and best.quality.kind == "colours":
        losses.append(f"colours ({before} colours to {after} colours)")
    elif before != after:
        losses.append(f"quality (quantizer {before} to {after})")
    if best.fps != asked.fps:
        losses.append(f"frames ({asked.fps:.3g} to {best.fps:.3g} a second)")
    if best.size != asked.size:
        losses.append("pixels ({}x{} to {}x{})".format(*asked.size, *best.size))
    note = (
        f"To bring {path} from {kilobytes(asked.bytes)} to {kilobytes(best.bytes)}, "
        f"gave up {', '.join(losses) or 'some colour accuracy'}."
    )
    if best.fps != asked.fps:
        note += " A shorter --duration or fewer --panels would keep it smoother."
    return note


def kilobytes(size: int) -> str:
    """Rounded up and spelled as --max-size takes it."""
    return f"{math.ceil(size / 1000)}kB"
