"""Making the figures of a manifest that are missing or stale."""

import json
from collections.abc import Callable
from pathlib import Path

from gdviz.api.jobs import picture_for
from gdviz.api.manifest import read_manifest
from gdviz.errors import GdvizError
from gdviz.files import PathLike, read_bytes, write_text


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
    path = Path(manifest)
    figures, lock_path = read_manifest(path), path.with_suffix(".lock")
    listed = {name for figure in figures for name in figure.outputs}
    lock = {name: made_from for name, made_from in _read_lock(lock_path).items() if name in listed}
    states = {}
    for figure in figures:
        for name, output in figure.outputs.items():
            is_current = lock.get(name) == figure.fingerprint and not force
            states[name] = (
                "missing" if not output.exists() else "current" if is_current else "stale"
            )
        due = [name for name in figure.outputs if states[name] != "current"]
        if due and not check:
            try:
                picture = picture_for(figure.command, figure.options)
                notes = picture.save(*(figure.outputs[name] for name in due))
            except GdvizError as error:
                raise GdvizError(f"{due[0]}: {error}") from None
            for note in notes:
                report(f"{due[0]}: {note}")
            states |= dict.fromkeys(due, "built")
            lock |= dict.fromkeys(due, figure.fingerprint)
            write_text(lock_path, json.dumps(lock, indent=1, sort_keys=True) + "\n")
    return states


def _read_lock(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    try:
        return dict(json.loads(read_bytes(path)))
    except (ValueError, TypeError):
        raise GdvizError(f"{path} is damaged. Delete it, and every figure is made again.") from None
