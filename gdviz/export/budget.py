"""Meeting a size limit by giving up quality, then frames, then pixels."""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from gdviz.errors import GdvizError
from gdviz.export.film import Film
from gdviz.export.formats import THRIFTS, format_of
from gdviz.export.write import Progress, Target, encode
from gdviz.files import replacing

_FRAME_SHARES = (0.8, 2 / 3, 0.5, 0.4, 1 / 3)
_PIXEL_SHARES = (0.9, 0.8, 0.7, 0.6, 0.5, 5 / 12, 1 / 3)
# Below these an animation is no longer worth having.
_LEAST_FPS = 4
_LEAST_SIDE = 240


@dataclass(frozen=True)
class Rung:
    thrift: int = 0
    frame_share: float = 1.0
    pixel_share: float = 1.0

    @property
    def expected(self) -> float:
        """The logarithm of the size, roughly and up to a constant. It only guides the search."""
        return math.log(0.87**self.thrift * self.frame_share**0.7 * self.pixel_share**1.3)


@dataclass(frozen=True)
class Trial:
    rung: Rung
    file: Path
    bytes: int
    fps: float
    size: tuple[int, int]
    quality: str
    notes: list[str]


def write_within(
    budget: int,
    make_film: Callable[[float, float], Film],
    path: Path,
    progress: Progress | None = None,
) -> list[str]:
    """Write the best version that takes at most `budget` bytes; return notes for the user.

    `make_film(frame_share, pixel_share)` gives the animation with that share of its frame rate and
    of its width and height. `progress` hears of every frame of every attempt.
    """
    format_of(path)
    with replacing(path) as draft, TemporaryDirectory() as folder:

        def attempt(rung: Rung) -> Trial:
            film = make_film(rung.frame_share, rung.pixel_share)
            file = Path(folder, f"{rung.expected}{path.suffix}")
            (writer,) = encode(film, [Target(path, file, rung.thrift)], progress)
            size = file.stat().st_size
            return Trial(rung, file, size, film.fps, film.size, writer.quality(), writer.notes)

        asked = attempt(Rung())
        best = asked if asked.bytes <= budget else _search(budget, asked, attempt)
        if best.bytes > budget:
            raise GdvizError(
                f"{path} cannot fit in {budget:,} bytes: the smallest size possible is "
                f"{_kilobytes(best.bytes)}. Try --max-size {_kilobytes(best.bytes)}, "
                "a shorter --duration or fewer --panels."
            )
        shutil.copyfile(best.file, draft)
    return best.notes if best is asked else [*best.notes, _sacrifices(path, asked, best)]


def _ladder(asked: Trial) -> list[Rung]:
    """Every version on offer, from the best to the smallest."""
    rungs = [Rung(thrift) for thrift in range(THRIFTS)]
    thrift = rungs[-1].thrift
    rungs += [Rung(thrift, share) for share in _FRAME_SHARES if asked.fps * share >= _LEAST_FPS]
    frames = rungs[-1].frame_share
    shares = [share for share in _PIXEL_SHARES if max(asked.size) * share >= _LEAST_SIDE]
    return rungs + [Rung(thrift, frames, share) for share in shares]


def _search(budget: int, asked: Trial, attempt: Callable[[Rung], Trial]) -> Trial:
    """A rung that fits just below one that does not; failing that, the lowest rung."""
    untried = _ladder(asked)[1:]
    over, latest = asked, asked
    fitting = None
    while untried:
        index = _likeliest(budget, untried, latest)
        latest = attempt(untried[index])
        if latest.bytes <= budget:
            fitting, untried = latest, untried[:index]
        else:
            over, untried = latest, untried[index + 1 :]
    return fitting or over


def _likeliest(budget: int, rungs: list[Rung], known: Trial) -> int:
    """The first rung that should fit, going by a trial already made; else the last."""
    for index, rung in enumerate(rungs):
        if known.bytes * math.exp(rung.expected - known.rung.expected) <= budget:
            return index
    return len(rungs) - 1


def _sacrifices(path: Path, asked: Trial, best: Trial) -> str:
    losses = []
    if best.quality != asked.quality:
        kind = "colours" if best.quality.endswith("colours") else "quality"
        losses.append(f"{kind} ({asked.quality} to {best.quality})")
    if best.fps != asked.fps:
        losses.append(f"frames ({asked.fps:.3g} to {best.fps:.3g} a second)")
    if best.size != asked.size:
        losses.append("pixels ({}x{} to {}x{})".format(*asked.size, *best.size))
    return (
        f"To bring {path} from {_kilobytes(asked.bytes)} to {_kilobytes(best.bytes)}, "
        f"gave up {', '.join(losses) or 'some colour accuracy'}."
    )


def _kilobytes(size: int) -> str:
    """Rounded up and spelled as --max-size takes it."""
    return f"{math.ceil(size / 1000)}kB"
