"""What a player shows when, and where its steps stop."""

from collections.abc import Hashable
from itertools import pairwise
from typing import Any, NamedTuple

from gdviz.scene.scene import Scene, Stop
from gdviz.text import Words
from gdviz.text.inline_maths import with_dollars


class Playback(NamedTuple):
    keys: list[Hashable]
    """Of the distinct frames, which the page knows by their places in this list."""
    timeline: dict[str, Any]
    """For `player.js`. Its entries are in order, each a time in seconds and a frame."""


def playback(scene: Scene, stops: list[Stop], *, loops: bool, frame_gap: int = 1) -> Playback:
    """A stop is an entry that takes no time. Only one frame in `frame_gap` is kept."""
    chapters = scene.chapters()
    # Or what follows a slide would open on a frame that is left over from it.
    firsts = {each.frame for each in chapters} | {
        e.frame for e in stops if chapters and not e.is_minor
    }
    kept = {*range(0, scene.length, frame_gap), *firsts, scene.length - 1} - {scene.length}
    frames: dict[Hashable, int] = {}
    entries: list[tuple[float, int]] = []
    stopped: list[dict[str, Any]] = []
    entry_at = {}
    # The sort is stable, so a stop comes before the frame that follows it.
    events = [*((stop.frame, stop) for stop in stops), *((frame, None) for frame in kept)]
    for frame, stop in sorted(events, key=lambda event: event[0]):
        number = frames.setdefault(stop.key if stop else scene.key(frame), len(frames))
        follows_stop = bool(stopped) and stopped[-1]["entry"] == len(entries) - 1
        if not entries or entries[-1][1] != number or follows_stop:
            entries.append((round(frame / scene.fps, 3), number))
        if stop:
            about = {"iteration": stop.iteration, "isMinor": stop.is_minor}
            stopped.append({"entry": len(entries) - 1, **about})
        else:
            entry_at[frame] = len(entries) - 1
    timeline = {
        "seconds": round(scene.length / scene.fps, 3),
        "loops": loops and scene.loops,
        "entries": entries,
        "stops": stopped,
        "chapters": [{"entry": entry_at.get(e.frame, 0), "name": e.name} for e in chapters],
        **_on_iterations([e.iteration for e in stops if e.iteration is not None], scene.page.words),
    }
    return Playback(list(frames), timeline)


def _on_iterations(iterations: list[int], words: Words) -> dict[str, Any]:
    """Which of them the page has, in a sentence."""
    first, last = iterations[0], iterations[-1]
    gaps = [after - before for before, after in pairwise(iterations)] or [1]
    widest = max(gaps)
    values = {"first": first, "last": last, "gap": widest}
    if widest == 1:
        sentence = words("player.has.all", first=first, last=last)
    elif (until := next((n for n, gap in enumerate(gaps) if gap > gaps[0]), None)) is None:
        sentence = words("player.has.some", **values)
    else:
        key = "player.has.early" if gaps[0] == 1 else "player.has.early-some"
        sentence = words(key, until=iterations[until], step=gaps[0], **values)
    return {"has": with_dollars(sentence), "hasAll": widest == 1}
