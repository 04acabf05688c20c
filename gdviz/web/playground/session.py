"""One page's playground: a request from the browser in, and all that it is to show out.

A change gets a quick preview of the run. When the hand rests, the page asks to finish it, and
that is called off as soon as the hand moves again.
"""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gdviz.backends.browser import Encoder
from gdviz.errors import GdvizError
from gdviz.options import PictureOptions
from gdviz.progress import Phase, watched
from gdviz.scene.descent import DescentScene
from gdviz.scene.layout import PanelKey
from gdviz.scene.marks import Drawing
from gdviz.scene.scales import View
from gdviz.scene.typesetting import Measure
from gdviz.text import PICTURE_WORDS, styled
from gdviz.text.inline_maths import with_dollars
from gdviz.trace import Trace
from gdviz.web.playback import playback
from gdviz.web.playground.command import command
from gdviz.web.playground.downloads import Download, MakeGif, downloads
from gdviz.web.playground.handles import Handles
from gdviz.web.playground.knobs import Knobs, Sliders
from gdviz.web.playground.picture import end_of, panels_for, scene_of, verdict
from gdviz.web.playground.rates import as_it_ran
from gdviz.web.playground.runs import Runs
from gdviz.web.playground.setup import Setup
from gdviz.web.playground.state import State
from gdviz.web.playground.turning import slid, turned, typed

Message = dict[str, Any]


class _Stale(Exception):
    pass


@dataclass(frozen=True)
class _Shown:
    state: State
    scene: DescentScene
    options: PictureOptions
    handles: Handles
    is_whole: bool
    is_finished: bool

    @property
    def trace(self) -> Trace:
        return self.scene.runs[-1].trace

    @cached_property
    def for_a_file(self) -> PictureOptions:
        """With the size that was asked for and the panels that suit it, not the window's."""
        picture, traces = self.state.setup.picture, [run.trace for run in self.scene.runs]
        panels = panels_for(traces, picture) if self.state.pinned else picture.panels
        return replace(picture, theme=self.options.theme, panels=panels)


class Session:
    def __init__(self, setup: Setup, measure: Measure, make_gif: MakeGif | None = None) -> None:
        self._setup, self._measure, self._make_gif = setup, measure, make_gif
        self._words = styled(PICTURE_WORDS, setup.picture)
        self._shown: _Shown | None = None
        self._keys: list[Any] = []
        self._runs = Runs()
        self._sliders = Sliders()
        self._views: dict[PanelKey, View] = {}
        """Of plots that were dragged on, which stay as they are for as long as all fits."""
        self._new_label = 1

    def answer(self, request: Mapping[str, Any], is_stale: Callable[[], bool]) -> Message:
        """`is_stale` says whether the page no longer wants it."""

        def watcher(phases: Sequence[Phase]) -> None:
            if phases and is_stale():
                raise _Stale

        try:
            with np.errstate(all="ignore"), watched(watcher):
                match request["kind"]:
                    case "frame":
                        return self._frame_numbered(request["number"])
                    case "download":
                        return self._download(request["name"])
                    case kind:
                        return self._update(request, finish=kind == "finish")
        except _Stale:
            return {"isStale": True}
        except GdvizError as error:
            return {"error": with_dollars(str(error))}

    def _update(self, request: Mapping[str, Any], *, finish: bool) -> Message:
        address, is_held = str(request["address"]), request["isHeld"]
        if self._shown is None or address != self._shown.state.address:
            self._start_afresh()
            self._shown = self._show(State.at(self._setup, address), request, finish=False)
            is_held = False
        state, refusal = self._shown.state, None
        try:
            if action := request.get("action"):
                state = self._after(action, self._shown)
            shown = self._show(state, request, finish=finish, is_held=is_held)
        except GdvizError as error:
            shown, refusal = self._shown, with_dollars(str(error))
        self._shown = shown
        return self._message(shown) | {"refusal": refusal}

    def _start_afresh(self) -> None:
        self._sliders = Sliders()
        self._views.clear()

    def _after(self, action: Mapping[str, Any], shown: _Shown) -> State:
        state, handles = shown.state, shown.handles
        knobs = Knobs(shown.trace, self._words, self._sliders)
        if action.get("knob") != "rate":
            self._sliders.limit = None
        match action:
            case {"kind": "theme", "isDark": is_dark}:
                return replace(state, theme="dark" if is_dark else "light")
            case {"kind": "reset"}:
                self._start_afresh()
                return State(self._setup, self._setup.settings, theme=state.theme)
            case {"kind": "choose", "knob": "label", "value": value}:
                self._new_label = int(value)
                return state
        state = as_it_ran(state, shown.trace.settings)
        match action:
            case {"kind": "slide", "knob": name, "value": position}:
                return slid(knobs, state, name, float(position))
            case {"kind": "type", "knob": name, "value": text}:
                return typed(knobs, state, name, str(text))
            case {"kind": "choose", "knob": name, "value": value}:
                self._start_afresh()
                return turned(knobs, state, name, value)
            case {"kind": "pin", "isPinned": is_pinned}:
                self._views.clear()
                return replace(state, pinned=state.settings if is_pinned else None)
        self._views = handles.views()
        match action:
            case {"kind": "start", "point": [x, y]}:
                return handles.with_start(state, np.array([x, y], float))
            case {"kind": "sample", "point": [x, y]}:
                point = np.array([x, y], float)
                return handles.with_sample(state, action.get("index"), point, self._new_label)
            case {"kind": "remove", "index": index}:
                return handles.without_sample(state, index)
        raise GdvizError("The page asked for something that gdviz does not know.")

    def _show(
        self, state: State, request: Mapping[str, Any], *, finish: bool, is_held: bool = False
    ) -> _Shown:
        traces, is_whole = self._runs.of(state, finish=finish)
        picture, before = self._setup.picture, self._shown
        by_system = "dark" if request["isDark"] else "light"
        theme = state.theme or (picture.theme if self._setup.has_own_theme else by_system)
        options = replace(picture, theme=theme, size=request["size"])
        options = replace(options, panels=panels_for(traces, options))
        if before and replace(before.options, theme=theme) != options:
            self._views.clear()

        def shown(like: DescentScene | None) -> _Shown:
            scene = scene_of(traces, options, self._measure, self._words, self._views, like)
            return _Shown(state, scene, options, Handles(scene, state), is_whole, finish)

        if is_held and before and len(before.scene.runs) == len(traces):
            return shown(before.scene)
        result = shown(None)
        if outgrown := self._views.keys() & result.handles.outgrown():
            self._views = {key: view for key, view in self._views.items() if key not in outgrown}
            result = shown(None)
        return result

    def _message(self, shown: _Shown) -> Message:
        state, scene, words = shown.state, shown.scene, self._words
        knobs = Knobs(shown.trace, words, self._sliders)
        label = [knobs.for_new_samples(self._new_label)] if shown.handles.has_two_labels else []
        text, needs_data = command(state, shown.for_a_file)
        offered = self._downloads(shown).items()
        message = {
            "address": state.address,
            "frame": _frame(scene, *end_of(scene, is_whole=shown.is_whole)),
            "knobs": [*knobs, *label],
            "verdict": verdict(scene, is_whole=shown.is_whole, is_diagnosed=shown.is_finished),
            "isPinned": state.pinned is not None,
            "command": text,
            "needsData": needs_data,
            "downloads": [(name, words(f"playground.download.{e}")) for name, (e, _) in offered],
            **shown.handles.described(),
        }
        self._keys = []
        if shown.is_finished:
            self._keys, message["timeline"] = playback(scene, scene.stops(), loops=False)
        return message

    def _frame_numbered(self, number: int) -> Message:
        if self._shown is None or number not in range(len(self._keys)):
            raise _Stale
        scene, key = self._shown.scene, self._keys[number]
        return {"frame": _frame(scene, scene.at(key), scene.caption(key))}

    def _downloads(self, shown: _Shown) -> dict[str, Download]:
        def traces() -> list[Trace]:
            return self._runs.of(shown.state, finish=True)[0]

        return downloads(shown.state.data, traces, shown.for_a_file, self._make_gif)

    def _download(self, name: str) -> Message:
        if not (self._shown and (found := self._downloads(self._shown).get(name))):
            raise _Stale
        return {"content": base64.b64encode(found[1]()).decode()}


def _frame(scene: DescentScene, drawing: Drawing, caption: str) -> Message:
    encoder = Encoder(scene.page)
    primitives = [each for mark in drawing.marks for each in encoder.primitives(mark)]
    return {"sheet": encoder.sheet, "primitives": primitives, "caption": caption}
