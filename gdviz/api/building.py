"""Making the figures of a manifest that are missing or stale."""

from collections.abc import Callable

from gdviz.api.jobs import picture_for
from gdviz.api.lock import Lock
from gdviz.api.manifest import read_manifest
from gdviz.errors import GdvizError
from gdviz.files import PathLike, expanded


def build(
    manifest: PathLike = "gdviz.toml",
    *,
    check: bool = False,
    force: bool = False,
    report: Callable[[str], None] = lambda line: None,
) -> dict[str, str]:
    """Each output's state: "current" or "built" or, with `check`, "missing" or "stale".

    What each was made from is kept in a .lock file beside the manifest, to be committed with it.
    """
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
