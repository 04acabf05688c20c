"""The playground's scene, and what it says of a run."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from gdviz.options import PENALTIES, PictureOptions
from gdviz.options.picture import PanelChoice
from gdviz.scene.descent import DescentScene
from gdviz.scene.layout import PanelKey
from gdviz.scene.marks import Drawing, Label
from gdviz.scene.outcome import how_good, what_went_wrong
from gdviz.scene.panels.defaults import panels_together
from gdviz.scene.run import Run
from gdviz.scene.scales import View
from gdviz.scene.typesetting import Measure
from gdviz.text import Phrase, Words, with_commas
from gdviz.text.inline_maths import with_dollars
from gdviz.trace import Trace, describe
from gdviz.trace.labels import differing_settings, in_plain_words

_FIRST_STEPS, _MOST_NAMED = 3, 2
_ROOM_FOR_THREE = 250_000
"""In pixels."""
_NAMED_BY = (
    "optimizer",
    "degree",
    "hidden",
    "batch_size",
    *PENALTIES,
    "activation",
    "momentum",
    "scale",
)
_ABOUT_THE_END = ("counter", "outcome", "result", "verdict", "steps", "fate")


def panels_for(traces: Sequence[Trace], options: PictureOptions) -> tuple[PanelChoice, ...]:
    """Two runs share their axes. In a small window, the plots that can be dragged on come first."""
    if options.panels:
        return options.panels
    panels, *fewer = panels_together(traces)
    if len(panels) > 2 and math.prod(options.size) < _ROOM_FOR_THREE:
        dragged = [each for each in panels if each.name in ("fit", "contour")]
        return tuple(dragged if len(dragged) == 2 else fewer[0])
    # Pinning a run must not move the contours.
    if panels_together(traces[-1:])[0][-1].name == "contour":
        panels.sort(key=lambda each: each.name == "contour")
    return tuple(panels)


def _names(traces: Sequence[Trace], words: Words) -> list[str]:
    """With the first few settings in which they differ. The picture shows rates and starts."""
    differing = differing_settings(traces)
    shown = [name for name in _NAMED_BY if name in differing][:_MOST_NAMED]
    shown = [name for name in shown if name != "scale" or "degree" not in differing]
    names = []
    for trace, role in zip(traces, ("pinned", "current"), strict=True):
        own = vars(trace.settings) | {"degree": trace.settings.degree or 1}
        parts = [_setting(name, own[name], words) for name in shown]
        names.append(words.of(with_commas([words(f"playground.run.{role}"), *parts])))
    return names


def _setting(name: str, value: Any, words: Words) -> Phrase | str:
    return words(f"playground.scale.{value}") if name == "scale" else in_plain_words(name, value)


def scene_of(
    traces: Sequence[Trace],
    options: PictureOptions,
    measure: Measure,
    words: Words,
    views: Mapping[PanelKey, View] | None = None,
    like: DescentScene | None = None,
) -> DescentScene:
    """Any pinned run, then the current one. Nothing but the runs moves from where `like` has it."""
    return DescentScene(
        traces,
        _names(traces, words) if len(traces) > 1 else [""],
        options,
        measure,
        words,
        views=like.views if like else views,
        like=like.layout if like else None,
        has_remarks=False,
    )


def end_of(scene: DescentScene, *, is_whole: bool) -> tuple[Drawing, str]:
    """The whole path, and its caption. A run that is cut short has no outcome to show yet."""
    drawing = scene.still(None)
    if is_whole:
        return drawing, scene.caption(scene.end)
    marks = [e for e in drawing.marks if not (isinstance(e, Label) and e.role in _ABOUT_THE_END)]
    return Drawing(marks), ""


def verdict(scene: DescentScene, *, is_whole: bool, is_diagnosed: bool) -> dict[str, Any]:
    """In plain words, for the current run."""
    run, words = scene.runs[-1], scene.page.words
    trace = run.trace
    if not is_whole:
        headline = words("playground.unfinished", iterations=describe.length(trace, words))
        return {"headline": with_dollars(headline), "detail": "", "status": "running"}
    return {
        "headline": with_dollars(describe.ending(trace, words)),
        "detail": with_dollars(_diagnosis(run, words)) if is_diagnosed else "",
        "status": trace.status,
    }


def _diagnosis(run: Run, words: Words) -> str:
    if fault := what_went_wrong(run.trace, words):
        return fault
    zigzags = run.swings or all(map(run.overshoots, range(_FIRST_STEPS)))
    sentences = words("playground.zigzags") if zigzags else "", how_good(run.trace, words)
    return " ".join(filter(None, sentences))
