"""A web page that holds a scene's frames, within its budget, and what that cost."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

from gdviz.errors import GdvizError
from gdviz.export import Progress
from gdviz.export.budget import kilobytes
from gdviz.options import PictureOptions
from gdviz.scene.scene import Scene
from gdviz.web.player import PRESETS, SPARSE_PRESETS, Preset, Stored, within_budget

_USUAL_BUDGET = 2_000_000
_TIMING = ("fps", "duration", "frames")


def page_with_notes(
    path: Path,
    scenes: Sequence[Scene],
    make_page: Callable[[Stored], str],
    options: PictureOptions,
    progress: Progress | None,
    *,
    besides: int = 0,
) -> tuple[bytes, list[str]]:
    """A page stays light unless its timing was asked for. Only `max_size` costs it iterations.

    `besides` is how many bytes the usual budget is raised by, for what is not the player's.
    """
    is_usual = all(getattr(options, name) == getattr(PictureOptions(), name) for name in _TIMING)
    budget = options.max_size or (_USUAL_BUDGET + besides if is_usual else math.inf)
    presets = PRESETS + SPARSE_PRESETS if options.max_size else PRESETS
    content, preset = within_budget(
        scenes, make_page, presets, budget, loops=not options.once, progress=progress
    )
    size = kilobytes(len(content))
    if len(content) > budget and options.max_size:
        raise GdvizError(
            f"{path} cannot fit in {budget:,} bytes: the smallest size possible is {size}. "
            f"Try --max-size {size}, a shorter --duration or fewer --panels."
        )
    if len(content) > budget:
        return content, [f"{path} takes {size} to hold its iterations. --max-size keeps fewer."]
    if preset == PRESETS[0] or (preset.frame_gap == 1 and not options.max_size):
        return content, []
    return content, [f"To bring {path} to {size}, gave up {_losses(preset, scenes[0].fps)}."]


def _losses(preset: Preset, fps: float) -> str:
    losses = ["some smoothness of shapes"]
    if preset.frame_gap > 1:
        losses.append(f"frames ({fps:.3g} to {fps / preset.frame_gap:.3g} a second)")
    if preset.iteration_gap > 1:
        losses.append(f"iterations (it has one in every {preset.iteration_gap})")
    return ", ".join(losses)
