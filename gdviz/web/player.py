"""The player: every frame and every stop of a scene in one file, within a budget of bytes."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count
from statistics import fmean
from typing import Any, NamedTuple

from gdviz import parallel
from gdviz.backends.browser import Encoder
from gdviz.backends.embedding import lettering, simplified
from gdviz.export import Progress
from gdviz.options import PictureOptions
from gdviz.scene.marks import Drawing
from gdviz.scene.scene import Scene
from gdviz.web.page import page
from gdviz.web.playback import Playback, playback
from gdviz.web.stored import frame_lines, packed

_UPRIGHT, _LEVEL = (424, 640), (960, 540)
"""The second layout: for a phone or, if the first is upright, for any other screen."""
_SAMPLED_EVERY, _MARGIN = 30, 1.05
"""To guess too low would mean drawing every frame again."""
_BESIDES_FRAMES, _FOR_A_CAPTION = 50_000, 40
"""About how many bytes."""


class Preset(NamedTuple):
    coarseness: float = 1
    """Of the shapes that move, such as a classifier's shades."""
    frame_gap: int = 1
    iteration_gap: int = 1


PRESETS = Preset(), Preset(2), Preset(4), Preset(4, 2), Preset(7, 2), Preset(7, 4)
"""From the best to the smallest that has every iteration."""
SPARSE_PRESETS = tuple(Preset(7, 6, gap) for gap in (2, 5, 10, 50))


class Layout(NamedTuple):
    """Every frame at one size."""

    frames: str
    sheet: dict[str, Any]
    letters: dict[bool, set[str]]
    formulas: set[str]


class Stored(NamedTuple):
    scene: Scene
    data: dict[str, Any]
    """For `stored.js`."""
    layouts: Sequence[Layout]

    @property
    def frames(self) -> list[str]:
        return [each.frames for each in self.layouts]


def other_size(options: PictureOptions) -> tuple[int, int]:
    width, height = options.size
    return _UPRIGHT if width >= height else _LEVEL


def player_page(stored: Stored) -> str:
    letters = {
        bold: set().union(*(each.letters[bold] for each in stored.layouts))
        for bold in (False, True)
    }
    formulas = set().union(*(each.formulas for each in stored.layouts))
    data = {
        "stored": stored.data,
        "lettering": lettering(letters, formulas, stored.scene.page.font),
    }
    return page(stored.scene, "player", data, stored.frames)


def within_budget(
    scenes: Sequence[Scene],
    make_page: Callable[[Stored], str],
    presets: Sequence[Preset],
    budget: float,
    *,
    loops: bool,
    progress: Progress | None = None,
) -> tuple[bytes, Preset]:
    """The best page that fits, or else the smallest. The scenes are versions of the first."""
    scene, allowed = scenes[0], budget
    for preset in presets:
        played = _playback(scene, preset, loops)
        expected = _expected_bytes(scenes, played.keys, preset) if budget < math.inf else 0
        if expected > allowed and preset != presets[-1]:
            continue
        content = make_page(_stored(scenes, played, preset, progress)).encode(errors="replace")
        if len(content) <= budget:
            break
        allowed = expected * budget / len(content)
    return content, preset


def _playback(scene: Scene, preset: Preset, loops: bool) -> Playback:
    *early, last = scene.stops()
    kept = (each for each in early if (each.iteration or 0) % preset.iteration_gap == 0)
    return playback(scene, [*kept, last], loops=loops, frame_gap=preset.frame_gap)


def _expected_bytes(scenes: Sequence[Scene], keys: Sequence[Hashable], preset: Preset) -> float:
    """From what a frame adds to the one before it, here and there."""
    scene = scenes[0]

    def added_after(start: int) -> int:
        drawings = map(scene.at, keys[start : start + 2])
        *lines, _ = frame_lines(drawings, Encoder(scene.page, simplified), preset.coarseness)
        return len(packed(lines)) - len(packed(lines[:1]))

    added = parallel.mapped(added_after, range(0, len(keys), _SAMPLED_EVERY))
    for_a_frame = _FOR_A_CAPTION + _MARGIN * len(scenes) * fmean(added)
    return _BESIDES_FRAMES + len(keys) * for_a_frame


def _stored(
    scenes: Sequence[Scene], played: Playback, preset: Preset, progress: Progress | None
) -> Stored:
    # Layouts that are drawn side by side keep step, so those of this process speak for all.
    keys, reporting = played.keys, scenes[: parallel.own_share(len(scenes))]
    done = count(1)

    def drawings(scene: Scene) -> Iterator[Drawing]:
        for key in keys:
            yield scene.at(key)
            if progress and scene in reporting:
                progress(next(done), len(reporting) * len(keys))

    def layout(scene: Scene) -> Layout:
        encoder = Encoder(scene.page, simplified)
        frames = packed(frame_lines(drawings(scene), encoder, preset.coarseness))
        return Layout(frames, encoder.sheet, encoder.letters, encoder.formulas)

    layouts = parallel.mapped(layout, scenes)
    data = {
        "timeline": played.timeline,
        "captions": [scenes[0].caption(key) for key in keys],
        "sheets": [each.sheet for each in layouts],
    }
    return Stored(scenes[0], data, layouts)
