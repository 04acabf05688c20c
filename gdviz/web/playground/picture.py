"""The playground's scene, and what it says of a run."""

from collections.abc import Mapping, Sequence
from typing import Any

from gdviz.options import RATES, PictureOptions
from gdviz.options.picture import PanelChoice
from gdviz.scene.descent import DescentScene
from gdviz.scene.marks import Drawing, Label
from gdviz.scene.outcome import how_good, what_went_wrong
from gdviz.scene.panels.defaults import panels_together
from gdviz.scene.scales import View
from gdviz.scene.typesetting import Measure
from gdviz.text import Words
from gdviz.text.inline_maths import with_dollars
from gdviz.trace import Trace, describe
from gdviz.trace.labels import differing_settings, run_labels

_FIRST_STEPS = 3
_ABOUT_THE_END = ("counter", "outcome", "result", "verdict", "steps", "fate")


def panels_for(traces: Sequence[Trace], options: PictureOptions) -> tuple[PanelChoice, ...]:
    """All that suit, however small the window, and with two runs on the same axes."""
    return options.panels or tuple(panels_together(traces)[0])


def scene_of(
    traces: Sequence[Trace],
    options: PictureOptions,
    measure: Measure,
    words: Words,
    views: Mapping[int, View] | None = None,
    like: DescentScene | None = None,
) -> DescentScene:
    """The current run, then any pinned one. Nothing but the runs moves from where `like` has it."""
    labels = [""]
    if len(traces) > 1:
        labels = [words(f"playground.run.{each}") for each in ("current", "pinned")]
        if set(differing_settings(traces)) - set(RATES):
            pairs = zip(labels, run_labels(traces, words), strict=True)
            labels = [words("list.comma", first=a, second=b) if b else a for a, b in pairs]
    return DescentScene(
        traces,
        labels,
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
    run, words = scene.runs[0], scene.page.words
    trace, sentences = run.trace, []
    if not is_whole:
        headline = words("playground.unfinished", iterations=describe.length(trace, words))
        return {"headline": with_dollars(headline), "detail": "", "status": "running"}
    if is_diagnosed:
        sentences = [what_went_wrong(trace, words)]
    if is_diagnosed and not sentences[0]:
        zigzags = run.swings or all(map(run.overshoots, range(_FIRST_STEPS)))
        sentences = [words("playground.zigzags") if zigzags else "", how_good(trace, words)]
    return {
        "headline": with_dollars(describe.ending(trace, words)),
        "detail": with_dollars(" ".join(filter(None, sentences))),
        "status": trace.status,
    }
