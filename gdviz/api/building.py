"""Making the figures of a manifest that are missing or stale."""

from collections.abc import Callable

from gdviz.api.jobs import picture_for
from gdviz.api.lock import Lock
from gdviz.api.manifest import read_manifest
from gdviz.errors import GdvizError, refuse_unless_bool
from gdviz.files import PathLike, expanded


def build(
    manifest: PathLike = "gdviz.toml",
    *,
    check: bool = False,
    force: bool = False,
    report: Callable[[str], None] = lambda line: None,
) -> dict[str, str]:
    """Make the figures of a manifest that are missing or stale, and return each output's state.

    A state is "current" or "built" or, with `check`, "missing" or "stale". What each figure was
    made from is kept in a .lock file beside the manifest, to be committed with it.

    Args:
        manifest: The path of a TOML file with a [[figure]] table for each figure.
        check: Write nothing.
        force: Make even the figures that are current.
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
    figures = read_manifest(path)
    outputs = {name: output for figure in figures for name, output in figure.outputs.items()}
    lock = Lock(path.with_suffix(".lock"), outputs)
    states = {}
    for figure in figures:
        for name in figure.outputs:
            state = lock.state(name, figure.fingerprint)
            states[name] = "stale" if force and state == "current" else state
        due = [name for name in figure.outputs if states[name] != "current"]
        if due and not check:
            try:
                picture = picture_for(figure.command, figure.options)
                notes = picture.save(*(outputs[name] for name in due))
            except GdvizError as error:
                raise GdvizError(f"{due[0]}: {error}") from None
            for note in notes:
                report(f"{due[0]}: {note}")
            states |= dict.fromkeys(due, "built")
            lock.record(due, figure.fingerprint)
    return states
