"""The versions of an animation that a size limit chooses among, and about how large each is."""

from dataclasses import dataclass
from pathlib import Path

from gdviz.export.formats import COMPRESSION_LEVELS
from gdviz.export.writer import Quality

_FRAME_FRACTIONS = (0.8, 2 / 3, 0.5, 0.4, 1 / 3, 0.25)
_PIXEL_FRACTIONS = (0.9, 0.8, 0.7, 0.6, 0.5, 5 / 12, 1 / 3)
# Below these an animation is no longer worth having.
_LEAST_FPS = 4
_LEAST_SIDE = 240
# How the bytes fall, as measured on lines, races, networks and lessons.
_POWER_OF_FRAMES, _POWER_OF_PIXELS = 0.55, 1.4


@dataclass(frozen=True)
class Preset:
    compression_level: int = 0
    frame_fraction: float = 1.0
    pixel_fraction: float = 1.0

    @property
    def fractions(self) -> tuple[float, float]:
        return self.frame_fraction, self.pixel_fraction

    @property
    def is_reduced(self) -> bool:
        """Whether it has fewer frames or pixels."""
        return self.fractions != (1, 1)


@dataclass(frozen=True)
class Trial:
    """A preset's file, written in full or estimated from an excerpt."""

    preset: Preset
    file: Path
    bytes: int
    fps: float
    size: tuple[int, int]
    quality: Quality
    notes: list[str]
    is_written: bool = True

    def expected(self, other: Preset) -> float:
        """The bytes of another preset, roughly. It only guides the search."""
        own, sizes = self.preset, self.quality.relative_sizes
        levels = sizes[other.compression_level] / sizes[own.compression_level]
        frames = (other.frame_fraction / own.frame_fraction) ** _POWER_OF_FRAMES
        pixels = (other.pixel_fraction / own.pixel_fraction) ** _POWER_OF_PIXELS
        return float(self.bytes * levels * frames * pixels)


def presets_for(asked: Trial) -> list[Preset]:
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
