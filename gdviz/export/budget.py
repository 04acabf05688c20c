"""Meeting a size limit by giving up quality, then frames, then pixels."""

import math
import shutil
from collections.abc import Callable
from dataclasses import astuple, replace
from functools import cache, lru_cache, partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from gdviz.errors import GdvizError
from gdviz.export.estimate import WORTH_ESTIMATING, estimate
from gdviz.export.frames import FrameStream
from gdviz.export.presets import Preset, Trial, presets_for
from gdviz.export.write import Progress, Target, encode
from gdviz.export.writer import Writer
from gdviz.files import replacing
from gdviz.progress import phase

_ESTIMATE_ERROR, _WORST_ERROR = 0.1, 0.15
"""The fraction by which an estimate is usually wrong, and the most that it has been too high."""
_CORRECTED_ERROR = 0.04
"""The same, once a written file has shown how the estimates err."""
_ENOUGH_IF_QUICK, _ENOUGH_IF_SLOW = 0.8, 0.65
"""A version that takes less of the budget is bettered, by a try that is quick or slow."""
_QUICK_BYTES, _QUICK_FRAME_FRACTION = 700_000, 0.5
"""Up to either of these, a file is quick to write."""

MakeStream = Callable[[float, float], FrameStream]


class _Trials:
    """Of presets, in a folder of their own. None is written twice."""

    def __init__(
        self, make_stream: MakeStream, path: Path, folder: Path, progress: Progress | None
    ) -> None:
        self._stream, self._path, self._folder = lru_cache(maxsize=2)(make_stream), path, folder
        self._progress, self._attempts = progress, count()
        self.estimated, self.written = cache(self._estimate), cache(self._write)
        self._latest: Trial | None = None

    def written_if_likely(self, preset: Preset, budget: int) -> Trial:
        """Estimates from the same frames err alike, so one written file corrects them all."""
        latest = self._latest
        if latest and latest.preset.fractions == preset.fractions:
            guess = self.estimated(preset)
            size = int(guess.bytes * latest.bytes / self.estimated(latest.preset).bytes)
            # What was asked for gets the benefit of the doubt.
            if size > budget * (1 + _CORRECTED_ERROR if preset == Preset() else 1):
                return replace(guess, bytes=size)
        return self.written(preset)

    def _estimate(self, preset: Preset) -> Trial:
        stream = self._stream(*preset.fractions)
        if len(stream.ticks) < WORTH_ESTIMATING:
            return self.written(preset)
        target = self._target("excerpt", preset)
        return self._trial(preset, stream, *estimate(stream, target))

    def _write(self, preset: Preset) -> Trial:
        stream = self._stream(*preset.fractions)
        target = self._target(str(astuple(preset)), preset)
        with phase("attempt", next(self._attempts)), phase("draw"):
            (writer,) = encode(stream, [target], self._progress)
        size = target.draft.stat().st_size
        self._latest = self._trial(preset, stream, size, writer)
        return self._latest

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
        best = trials.written(_best_preset(budget, asked, trials))
        if best.bytes > budget:
            raise GdvizError(
                f"{path} cannot fit in {budget:,} bytes: the smallest size possible is "
                f"{kilobytes(best.bytes)}. Try --max-size {kilobytes(best.bytes)}, "
                "a shorter --duration or fewer --panels."
            )
        shutil.copyfile(best.file, draft)
    is_whole = best.preset == asked.preset
    return best.notes if is_whole else [*best.notes, _sacrifices(path, asked, best)]


def _best_preset(budget: int, asked: Trial, trials: _Trials) -> Preset:
    """Estimates lead to the first file that is written, and most often that is the only one."""
    presets, start, is_quick = presets_for(asked), asked.preset, asked.bytes < _QUICK_BYTES
    may_fit = asked.bytes <= (1 + _WORST_ERROR) * budget
    if asked.bytes > budget and not (is_quick and may_fit):
        safe = (1 - _ESTIMATE_ERROR) * budget
        start = _search(safe, _ENOUGH_IF_QUICK, presets, asked, trials.estimated).preset
    is_quick |= start.frame_fraction <= _QUICK_FRAME_FRACTION
    enough = _ENOUGH_IF_QUICK if is_quick else _ENOUGH_IF_SLOW
    attempt = partial(trials.written_if_likely, budget=budget)
    return _search(budget, enough, presets, trials.written(start), attempt, may_fit).preset


def _search(
    budget: float,
    enough: float,
    presets: list[Preset],
    latest: Trial,
    attempt: Callable[[Preset], Trial],
    top_may_fit: bool = False,
) -> Trial:
    """The best that fits, or one that takes `enough` of the budget; failing that, the lowest.

    With `top_may_fit`, the first preset is also tried whenever it is expected to come near.
    """
    untried, fitting, top = presets, None, presets[0]
    while True:
        index = untried.index(latest.preset)
        if latest.bytes <= budget:
            fitting, untried = latest, untried[:index]
        else:
            untried = untried[index + 1 :]
        is_near = latest.expected(top) <= (1 + _ESTIMATE_ERROR) * budget
        if top_may_fit and top in untried and is_near:
            latest = attempt(top)
        elif not untried or (fitting and fitting.bytes >= enough * budget):
            return fitting or latest
        else:
            aim = (1 - _CORRECTED_ERROR) * budget
            likely = (preset for preset in untried if latest.expected(preset) <= aim)
            latest = attempt(next(likely, untried[-1]))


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
