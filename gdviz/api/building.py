"""Making the figures of a manifest that are missing or stale."""

from collections.abc import Callable
from typing import NamedTuple

from gdviz.api.golden import first_difference
from gdviz.api.jobs import make, trace_for
from gdviz.api.lock import Lock
from gdviz.api.manifest import Figure, read_manifest
from gdviz.errors import GdvizError, refuse_unless_bool
from gdviz.files import PathLike, expanded
from gdviz.progress import phase

_OUTDATED = ("missing", "stale")


def build(
    manifest: PathLike = "gdviz.toml",
    *,
    check: bool = False,
    force: bool = False,
    report: Callable[[str], None] = lambda line: None,
) -> dict[str, str]:
    """Make the figures of a manifest that are missing or stale, and return each output's state.

    A state is "current" or "built" or, with `check`, "missing" or "stale". A golden trace whose
    numbers differ, though nothing that it is made from does, is "changed", and is kept. What each
    figure was made from is in a .lock file beside the manifest, to be committed with it.

    Args:
        manifest: The path of a TOML file with a [[figure]] table for each figure.
        check: Write nothing.
        force: Make even the figures that are current, and replace changed golden traces.
        report: Is given each note, such as what `max-size` gave up.

    Example:
        >>> with open("gdviz.toml", "w") as file:
        ...     print("[[figure]]", "output = 'end.png'", sep="\\n", file=file)
        >>> gdviz.build(check=True)
        {'end.png': 'missing'}
    """
    refuse_unless_bool(check=check, force=force)
    if not callable(report):
        raise GdvizError(f"report must be a function, not {report!r:.40}.")
    path = expanded(manifest)
    with phase("read"):
        figures = read_manifest(path)
    outputs = {name: output for figure in figures for name, output in figure.outputs.items()}
    lock = Lock(path.with_suffix(".lock"), outputs)
    states: dict[str, str] = {}
    for done, figure in enumerate(figures):
        found = {name: lock.state(name, figure.fingerprint) for name in figure.outputs}
        update = _update_golden if figure.job == "golden-trace" else _update
        try:
            with phase("figure", done, len(figures)):
                states |= update(figure, found, lock, _Request(check, force, report))
        except GdvizError as error:
            raise GdvizError(f"{next(iter(figure.outputs))}: {error}") from None
    return states


class _Request(NamedTuple):
    check: bool
    force: bool
    report: Callable[[str], None]

    def due(self, states: dict[str, str]) -> list[str]:
        return [name for name, state in states.items() if self.force or state in _OUTDATED]


def _update(figure: Figure, states: dict[str, str], lock: Lock, asked: _Request) -> dict[str, str]:
    due = asked.due(states)
    if asked.check or not due:
        return states | {name: "stale" for name in due if states[name] == "current"}
    files, notes = make(figure.job, figure.options, [figure.outputs[name] for name in due])
    for note in notes:
        asked.report(f"{due[0]}: {note}")
    lock.record({name: files[figure.outputs[name]] for name in due}, figure.fingerprint)
    return states | dict.fromkeys(due, "built")


def _update_golden(
    figure: Figure, states: dict[str, str], lock: Lock, asked: _Request
) -> dict[str, str]:
    """The run is always made again. Numbers that differ for no known reason are kept."""
    trace = trace_for(figure.options)
    for name, path in figure.outputs.items():
        if states[name] != "missing" and (difference := first_difference(trace, path)):
            asked.report(f"{name}: today's run against the file: {difference.rstrip('.')}.")
            if states[name] == "current" or not lock.knows(name):
                states[name] = "changed"
    due = [] if asked.check else asked.due(states)
    for name in due:
        with phase("save"):
            trace.save(figure.outputs[name])
        lock.record({name: [figure.outputs[name]]}, figure.fingerprint)
        states[name] = "built"
    for name in (name for name, state in states.items() if state == "changed"):
        asked.report(
            f"{name} is kept, as no change to its inputs explains that. If the new numbers are "
            "right, force the build."
        )
    return states
