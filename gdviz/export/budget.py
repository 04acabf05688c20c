"""Meeting a size limit by giving up quality, then frames, then pixels."""

import math
import shutil
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gdviz.errors import GdvizError
from gdviz.export.presets import Preset, Trial, presets_for
from gdviz.export.trials import MakeStream, Trials
from gdviz.export.write import Progress
from gdviz.files import replacing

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
_AIM_IF_SURE = 0.98
"""From a file that has been written to the same frames at another compression level."""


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


def _search(budget: int, asked: Trial, trials: Trials) -> Trial:
    """One that fits, and takes enough of the budget if any can; failing that, the smallest."""
    untried, fitting = presets_for(asked), None
    reduced = [each for each in untried if not each.is_whole]
    least_if_whole = min(asked.expected(each) for each in untried if each.is_whole)
    is_quick = asked.bytes < _QUICK_BYTES
    # Another compression level takes the frames from a spool, and only encodes them.
    is_replayed = least_if_whole <= budget and not trials.is_long
    caution = _IF_QUICK if is_quick or is_replayed else _IF_SLOW

    def likeliest(presets: list[Preset], known: Trial) -> Preset:
        for preset in presets:
            is_sure = known.is_written and known.preset.is_whole and preset.is_whole
            if known.expected(preset) <= budget * (_AIM_IF_SURE if is_sure else caution.aim):
                return preset
        return presets[-1]

    preset = asked.preset if asked.bytes <= caution.hope * budget else likeliest(untried, asked)
    if not (is_quick or preset.is_whole):
        # What fewer frames or pixels save differs much from one animation to another.
        preset = likeliest(reduced, trials.estimated(preset))
    may_need_redrawing = preset.is_whole and reduced and least_if_whole > _IF_SLOW.aim * budget
    # A long stream keeps both cores busy by itself.
    has_reserve = may_need_redrawing and not (is_quick or trials.is_long or asked.is_written)
    with trials.in_reserve(reduced[0]) if has_reserve else nullcontext():
        while True:
            latest, index = trials.written(preset), untried.index(preset)
            if latest.bytes <= budget:
                fitting, untried = latest, untried[:index]
            else:
                untried = untried[index + 1 :]
            if not untried or (fitting and fitting.bytes >= caution.enough * budget):
                return fitting or latest
            preset = likeliest(untried, latest)
            if has_reserve and not preset.is_whole and reduced[0] in untried:
                preset = reduced[0]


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
