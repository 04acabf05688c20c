"""The way back to the main job: the command for what is on the screen."""

import shlex
from dataclasses import replace
from typing import Any

from gdviz.options import PictureOptions, Settings
from gdviz.options.examples import example_named
from gdviz.options.typed import as_arguments, as_typed, changed
from gdviz.text.tables import as_cell
from gdviz.web.playground.downloads import DATA_FILE, HELD_OUT_FILE
from gdviz.web.playground.state import State

_TRACE_FILES = "pinned.json", "current.json"


def command(state: State, options: PictureOptions) -> tuple[str, bool]:
    """With whether it reads the downloaded data. Two runs take a line each, and one to draw."""
    picture = {**state.setup.picture_given, **as_typed(changed(options, state.setup.picture))}
    runs = [_arguments(state, each) for each in state.runs]
    lines = [["animate", *runs[0], *as_arguments(picture)]]
    if len(runs) > 1:
        lines = [["trace", *run, "-o", file] for run, file in zip(runs, _TRACE_FILES, strict=True)]
        lines.append(["render", *_TRACE_FILES, *as_arguments(picture)])
    needs_data = any(run[:1] == [DATA_FILE] for run in runs)
    return "\n".join(shlex.join(["gdviz", *line]) for line in lines), needs_data


def _arguments(state: State, settings: Settings) -> list[str]:
    setup, data = state.setup, state.data
    settings = _plain(settings)
    changes = changed(settings, Settings())
    if setup.source is not None and state.samples is None:
        given = _beyond_example(setup.example, settings) if setup.example else changes
        if given is not None:
            return [*setup.source, *as_arguments(as_typed(given))]
    assert data is not None
    options: dict[str, Any] = {"x": tuple(map(as_cell, data.features)), "y": as_cell(data.target)}
    if not any(name[0].isalpha() for name in (*data.features, data.target)):
        options["header"] = 1
    if data.held_out:
        options["validation"] = HELD_OUT_FILE
    for name, value in changes.items():
        is_by_name = isinstance(value, dict)
        options[name] = {as_cell(k): v for k, v in value.items()} if is_by_name else value
    return [DATA_FILE, *as_arguments(as_typed(options))]


def _plain(settings: Settings) -> Settings:
    """A given rate means that the data is not scaled, unless that is asked for."""
    return (
        replace(settings, scale="auto")
        if settings.has_rate and not settings.is_scaled
        else settings
    )


def _beyond_example(name: str, settings: Settings) -> dict[str, Any] | None:
    """The options that turn the example's settings into these. None if no options can."""
    given: dict[str, Any] = {}
    while missing := changed(settings, Settings(**example_named(name).settings_under(given))):
        more = {k: v for k, v in missing.items() if v is not None and k not in given}
        if not more:
            return None
        given |= more
    return given
