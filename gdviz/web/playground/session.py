"""One page's playground: a request from the browser in, and all that it is to show out.

A change gets a quick preview of the run. When the hand rests, the page asks to finish it, and
that is called off as soon as the hand moves again.
"""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdviz.backends.browser import Encoder
from gdviz.engine import preview, run, watched
from gdviz.errors import GdvizError
from gdviz.options import PictureOptions, Settings
from gdviz.options.typed import as_typed, changed
from gdviz.scene.descent import DescentScene
from gdviz.scene.layout import PanelKey
from gdviz.scene.marks import Drawing
from gdviz.scene.scales import View
from gdviz.scene.typesetting import Measure
from gdviz.text import PICTURE_WORDS, styled
from gdviz.text.inline_maths import with_dollars
from gdviz.trace import Trace
from gdviz.web.playback import playback
from gdviz.web.playground.command import DATA_FILE, HELD_OUT_FILE, as_table, command
from gdviz.web.playground.handles import Handles
from gdviz.web.playground.knobs import Knobs, Sliders
from gdviz.web.playground.picture import end_of, panels_for, scene_of, verdict
from gdviz.web.playground.rates import as_it_ran
from gdviz.web.playground.setup import Setup
from gdviz.web.playground.state import State

Message = dict[str, Any]
MakeGif = Callable[[Sequence[Trace], PictureOptions], bytes]

_TRACE_FILE, _GIF_FILE = "playground-trace.json", "playground.gif"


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


class Session:
    def __init__(self, setup: Setup, measure: Measure, make_gif: MakeGif | None = None) -> None:
        self._setup, self._measure, self._make_gif = setup, measure, make_gif
        self._words = styled(PICTURE_WORDS, setup.picture)
        self._shown: _Shown | None = None
        self._keys: list[Any] = []
        self._finished: dict[str, Trace] = {}
        """The runs on show, by their addresses."""
        self._sliders = Sliders()
        self._views: dict[PanelKey, View] = {}
        """Of plots that were dragged on, which stay as they are for as long as all fits."""
        self._new_label = 1

    def answer(self, request: Mapping[str, Any], is_stale: Callable[[], bool]) -> Message:
        """`is_stale` says whether the page no longer wants it."""

        def watcher() -> None:
            if is_stale():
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
                return knobs.slid(state, name, float(position))
            case {"kind": "type", "knob": name, "value": text}:
                return knobs.typed(state, name, str(text))
            case {"kind": "choose", "knob": name, "value": value}:
                self._start_afresh()
                return knobs.turned(state, name, value)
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
        runs = [self._run(state, e, finish=finish) for e in state.runs]
        traces, picture, before = [trace for trace, _ in runs], self._setup.picture, self._shown
        by_system = "dark" if request["isDark"] else "light"
        theme = state.theme or (picture.theme if self._setup.has_own_theme else by_system)
        options = replace(picture, theme=theme, size=request["size"])
        options = replace(options, panels=panels_for(traces, options))
        if before and (options.size, options.panels) != (
            before.options.size,
            before.options.panels,
        ):
            self._views.clear()

        def shown(like: DescentScene | None) -> _Shown:
            scene = scene_of(traces, options, self._measure, self._words, self._views, like)
            is_whole = all(is_whole for _, is_whole in runs)
            return _Shown(state, scene, options, Handles(scene, state), is_whole, finish)

        if is_held and before and len(before.scene.runs) == len(traces):
            return shown(before.scene)
        result = shown(None)
        if outgrown := self._views.keys() & result.handles.outgrown():
            self._views = {key: view for key, view in self._views.items() if key not in outgrown}
            result = shown(None)
        return result

    def _run(self, state: State, settings: Settings, *, finish: bool) -> tuple[Trace, bool]:
        """With whether it is the whole run."""

        def key(settings: Settings) -> str:
            return State(self._setup, settings, samples=state.samples).address

        wanted = [key(each) for each in state.runs]
        self._finished = {name: e for name, e in self._finished.items() if name in wanted}
        if key(settings) not in self._finished:
            if not finish:
                return preview(state.data, settings)
            self._finished[key(settings)] = run(state.data, settings)
        return self._finished[key(settings)], True

    def _message(self, shown: _Shown) -> Message:
        state, scene, words = shown.state, shown.scene, self._words
        knobs = [*Knobs(shown.trace, words, self._sliders), *self._label_knob(shown)]
        typed, needs_data = command(state, self._picture_typed(shown))
        message = {
            "address": state.address,
            "frame": _frame(scene, *end_of(scene, is_whole=shown.is_whole)),
            "knobs": knobs,
            "verdict": verdict(scene, is_whole=shown.is_whole, is_diagnosed=shown.is_finished),
            "isPinned": state.pinned is not None,
            "command": typed,
            "needsData": needs_data,
            "downloads": [*self._downloads(state).items()],
            **shown.handles.described(),
        }
        self._keys = []
        if shown.is_finished:
            self._keys, message["timeline"] = playback(scene, scene.stops(), loops=False)
        return message

    def _label_knob(self, shown: _Shown) -> list[Message]:
        if not (shown.handles.has_two_labels and (data := shown.trace.data)):
            return []
        names = data.classes or map(self._words.typed, (data.y.min(), data.y.max()))
        choices = {"choices": [*zip("01", names, strict=True)], "value": str(self._new_label)}
        return [
            {
                "name": "label",
                "label": self._words("playground.knob.label"),
                **choices,
                "isMain": True,
            }
        ]

    def _picture_typed(self, shown: _Shown) -> Message:
        return dict(self._setup.picture_given) | as_typed(
            changed(self._for_a_file(shown), self._setup.picture)
        )

    def _for_a_file(self, shown: _Shown) -> PictureOptions:
        """At the size that was asked for, and not the window's."""
        picture = self._setup.picture
        traces = [run.trace for run in shown.scene.runs]
        panels = (
            panels_for(traces, replace(picture, size=PictureOptions().size))
            if len(traces) > 1
            else picture.panels
        )
        return replace(picture, theme=shown.options.theme, panels=panels)

    def _frame_numbered(self, number: int) -> Message:
        if self._shown is None or number not in range(len(self._keys)):
            raise _Stale
        scene, key = self._shown.scene, self._keys[number]
        return {"frame": _frame(scene, scene.at(key), scene.caption(key))}

    def _downloads(self, state: State) -> dict[str, str]:
        """Each file's name, and what its button says."""
        data = state.data
        offered = {
            _GIF_FILE: self._make_gif and "gif",
            _TRACE_FILE: "trace",
            DATA_FILE: data and "data",
            HELD_OUT_FILE: data and data.held_out and "held-out",
        }
        return {k: self._words(f"playground.download.{v}") for k, v in offered.items() if v}

    def _download(self, name: str) -> Message:
        shown = self._shown
        if shown is None or name not in self._downloads(shown.state):
            raise _Stale
        state, data = shown.state, shown.state.data
        if name in (DATA_FILE, HELD_OUT_FILE) and data:
            content = as_table(data.held_out or data if name == HELD_OUT_FILE else data).encode()
        else:
            traces = [self._run(state, each, finish=True)[0] for each in state.runs]
            if name == _GIF_FILE and self._make_gif:
                content = self._make_gif(traces, self._for_a_file(shown))
            else:
                content = "".join(traces[-1].text("json")).encode()
        return {"content": base64.b64encode(content).decode()}


def _frame(scene: DescentScene, drawing: Drawing, caption: str) -> Message:
    encoder = Encoder(scene.page)
    primitives = [each for mark in drawing.marks for each in encoder.primitives(mark)]
    return {"sheet": encoder.sheet, "primitives": primitives, "caption": caption}
