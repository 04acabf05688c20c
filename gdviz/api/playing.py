"""The playground, served on this computer or saved as a static page."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Unpack

from gdviz import limits
from gdviz.api.animation import animate, stream_of
from gdviz.api.descending import holds_values, prepare
from gdviz.api.keywords import PlayKeywords, spelled_out
from gdviz.api.outputs import PLAYER
from gdviz.api.pages import page_with_notes
from gdviz.api.style import with_style
from gdviz.backends.glyphs import measure_in
from gdviz.engine import preview, run
from gdviz.errors import GdvizError
from gdviz.export import Progress
from gdviz.export.gif import gif_bytes
from gdviz.files import PathLike, expanded, is_path, refuse_unwritable, replacing
from gdviz.options import DataOptions, PictureOptions, refuse_unknown
from gdviz.options.examples import DEFAULT_EXAMPLE
from gdviz.options.kinds import whole
from gdviz.options.picture import is_one_moment
from gdviz.options.style import THEME_NAMES
from gdviz.options.typed import as_arguments, as_typed, changed
from gdviz.progress import phase
from gdviz.scene.descent import DescentScene
from gdviz.text import PICTURE_WORDS, styled
from gdviz.trace import Trace
from gdviz.web.playground.picture import panels_for, scene_of
from gdviz.web.playground.session import Session
from gdviz.web.playground.setup import Setup
from gdviz.web.playground_page import served_page, static_page
from gdviz.web.runtime import runtime_folder
from gdviz.web.server import PlaygroundServer

_FOR_PYTHON, _FOR_A_CELL = 500_000, 12
"""About how many bytes a static page needs besides its player."""
_ON_A_PHONE = 400, 420
"""Above the controls."""
_SHORT_RUN = 300
"""Iterations. The frames of a longer one are stored in one theme only."""
_NOT_OF_THE_SCREEN = ("at", "max_size")


class Playground:
    """A page on which a descent's knobs can be turned. `play` makes one."""

    def __init__(self, setup: Setup, position: str) -> None:
        self.setup, self._position = setup, position
        self._measure = measure_in(setup.picture.font)

    def __repr__(self) -> str:
        return f"<Playground: {self._first_look.title}>"

    def serve(self, *, port: int = 0, browser: bool = True) -> None:
        """Serve it to this computer alone, and print its address. Returns after Ctrl-C.

        Args:
            port: Default: any free one.
            browser: Whether to open the page.
        """
        with self.server(port) as server:
            server.serve_until_interrupted(browser=browser)

    def server(self, port: int = 0) -> PlaygroundServer:
        """An `http.server.HTTPServer` with an `address`, for you to run and to close."""
        try:
            port = whole(0, 65_535).read(port)
        except (ValueError, TypeError):
            raise GdvizError(f"--port takes a number from 0 to 65535, not {port!r:.40}.") from None
        page = served_page(self.setup, self._first_look, self._position)
        return PlaygroundServer(page, partial(Session, self.setup, self._measure, _gif), port)

    def save(
        self, path: PathLike, *, runtime: str | None = None, progress: Progress | None = None
    ) -> list[str]:
        """Write a static page, which holds the columns in use. Returns any notes.

        Args:
            path: Ends in .html.
            runtime: The address of a folder that holds Pyodide. Default: its public one.
            progress: Is told how many frames are done, and of how many.
        """
        file, folder, data = expanded(path), runtime_folder(runtime), self.setup.data
        if file.suffix.lower() != PLAYER:
            raise GdvizError(f"Cannot write {file}: a playground's name ends in {PLAYER}.")
        refuse_unwritable(file, data.inputs if data else ())
        cells = (len(data) + len(data.held_out or ())) * (len(data.features) + 1) if data else 0
        limits.refuse_above(limits.PAGE_CELLS, cells, "cells, in a static page,")
        setup, trace = _for_publishing(self.setup), run(data, self.setup.settings)
        options = setup.picture
        has_both = not setup.has_own_theme and trace.iterations <= _SHORT_RUN
        scenes = [
            self._scene(trace, replace(options, theme=theme, size=size))
            for theme in (THEME_NAMES if has_both else (options.theme,))
            for size in (options.size, _ON_A_PHONE)
        ]
        content, notes = page_with_notes(
            file,
            scenes,
            partial(static_page, setup, scenes[0], self._position, folder),
            replace(options, once=True),
            progress,
            besides=_FOR_PYTHON + _FOR_A_CELL * cells,
        )
        with replacing(file) as draft:
            draft.write_bytes(content)
        return notes

    @cached_property
    @phase("descend")
    def _first_look(self) -> DescentScene:
        """It refuses what cannot be run or drawn, before a page is opened on it."""
        trace, _ = preview(self.setup.data, self.setup.settings)
        return self._scene(trace, self.setup.picture)

    def _scene(self, trace: Trace, options: PictureOptions) -> DescentScene:
        options = replace(options, panels=panels_for([trace], options))
        return scene_of([trace], options, self._measure, styled(PICTURE_WORDS, options))


def _gif(traces: Sequence[Trace], options: PictureOptions) -> bytes:
    return gif_bytes(stream_of(animate(traces, **vars(options)).scene, options))


def _for_publishing(setup: Setup) -> Setup:
    """Its readers have none of its author's files, and need not hear where those are."""
    given = dict(setup.picture_given)
    if "style" in given:
        given["style"] = Path(given["style"]).name
    has_files = setup.data is not None and (setup.data.inputs or not setup.example)
    return replace(setup, picture_given=given, source=None if has_files else setup.source)


def _source(data: Any, target: Any, options: Mapping[str, Any]) -> list[str] | None:
    """The arguments that give the same data, if a command can."""
    if holds_values(options) or not (target is None or isinstance(target, str)):
        return None
    columns = DataOptions.of(DataOptions.pick({**options, "y": target or options.get("y")}))
    files = [e for e in (data, columns.validation) if e is not None and not isinstance(e, float)]
    if not all(is_path(each) and expanded(each).is_file() for each in files):
        return None
    named = {"example": options["example"]} if options.get("example") else {}
    path = [] if data is None else [os.fspath(data)]
    path = [f"./{each}" if each.startswith("-") else each for each in path]
    return [*path, *as_arguments(as_typed(named | changed(columns, DataOptions())))]


def _position(options: PictureOptions) -> str:
    if options.storyboard:
        raise GdvizError("--storyboard makes a still, and a playground moves. Use gdviz animate.")
    if options.at is None:
        return ""
    if not is_one_moment(options.at):
        raise GdvizError("A playground opens at one moment, so give --at only one.")
    first = options.at[0].first
    return "time=Infinity" if first is None else f"iteration={first}"


@spelled_out
def play(data: Any = None, target: Any = None, /, **options: Unpack[PlayKeywords]) -> Playground:
    """A playground that starts from this descent and this picture.

    Args:
        data: As for `descend`.
        target: As for `descend`.
        **options: Those of `descend` and of `animate`. With `at`, it opens paused there.

    Example:
        >>> gdviz.play(example="houses")
        <Playground: Fitting price to 4 features>
    """
    refuse_unknown(options, PlayKeywords.__annotations__, "option")
    given = PictureOptions.pick(options)
    picture = with_style(PictureOptions, given)
    position = _position(picture)
    descent = {k: v for k, v in options.items() if k not in PictureOptions.declared()}
    dataset, settings = prepare(data, target, descent)
    if callable(settings.function):
        raise GdvizError("A playground cannot hold a Python function. Give a formula instead.")
    alone = PictureOptions(**given)
    typed = as_typed({k: getattr(alone, k) for k in given if k not in _NOT_OF_THE_SCREEN})
    is_example = data is None and dataset is not None and not holds_values(descent)
    example = (options.get("example") or DEFAULT_EXAMPLE) if is_example else None
    has_own_theme = "theme" in given or picture.theme != "light" or bool(picture.color)
    picture, source = replace(picture, style=None, at=None), _source(data, target, descent)
    setup = Setup(dataset, settings, picture, typed, source, example, has_own_theme)
    return Playground(setup, position)
