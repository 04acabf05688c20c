"""Meeting a size limit by giving up quality, then frames, then pixels."""

import math
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from gdviz.errors import GdvizError
from gdviz.export.presets import Preset, Trial
from gdviz.export.search import Search
from gdviz.export.trials import MakeStream, Trials
from gdviz.export.write import Progress
from gdviz.files import replacing


def write_within(
    budget: int,
    make_stream: MakeStream,
    path: Path,
    progress: Progress | None = None,
) -> list[str]:
    """Write the best version that takes at most `budget` bytes; return notes for the user.

    `make_stream(frame_fraction, pixel_fraction)` gives the animation at that fraction of its frame
    rate and of its width and height. `progress` hears of the frames of each attempt.
    """
    # The ffmpeg of an unwanted reserve may still be writing there.
    with replacing(path) as draft, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trials = Trials(make_stream, path, Path(folder), progress)
        asked = trials.estimated(Preset())
        best = Search(budget, asked, trials).best()
        if best.bytes > budget:
            raise GdvizError(
                f"{path} cannot fit in {budget:,} bytes: the smallest size possible is "
                f"{kilobytes(best.bytes)}. Try --max-size {kilobytes(best.bytes)}, "
                "a shorter --duration or fewer --panels."
            )
        shutil.copyfile(best.file, draft)
    is_as_asked = best.preset == asked.preset
    return best.notes if is_as_asked else [*best.notes, _sacrifices(path, asked, best)]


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
