"""The file beside a manifest that records what each output was made from, and what was written."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from gdviz.api.outputs import is_numbered, numbered
from gdviz.errors import GdvizError
from gdviz.files import read_bytes, resolved, write_text

_FORMAT = "gdviz-lock"
_TEXT = (".md", ".html", ".svg", ".json", ".csv", ".tex", ".txt")
"""Git may change the line ends of these on checkout."""


class Lock:
    def __init__(self, path: Path, outputs: dict[str, Path]) -> None:
        """`outputs` are the manifest's, by name. Entries for any others are dropped."""
        self._path, self._outputs = path, outputs
        entries = self._read() if os.path.lexists(path) else {}
        self._entries = {name: entry for name, entry in entries.items() if name in outputs}

    def state(self, name: str, fingerprint: str) -> str:
        output, entry = self._outputs[name], self._entries.get(name)
        # For a numbered name, it takes the loss of every file to be missing and not just stale.
        names = entry["files"] if entry and is_numbered(output) else [numbered(output, 0).name]
        if not any(resolved(output.parent / name).exists() for name in names):
            return "missing"
        if entry is None or entry["inputs"] != fingerprint:
            return "stale"
        files = entry["files"].items()
        is_intact = all(_digest(output.parent / file) == digest for file, digest in files)
        return "current" if is_intact else "stale"

    def knows(self, name: str) -> bool:
        return name in self._entries

    def record(self, written: dict[str, list[Path]], fingerprint: str) -> None:
        """`written` has the files for each name."""
        for name, files in written.items():
            digests = {file.name: _digest(file) for file in files}
            self._entries[name] = {"inputs": fingerprint, "files": digests}
        content = {"format": _FORMAT, "outputs": self._entries}
        write_text(self._path, json.dumps(content, indent=1, sort_keys=True) + "\n")

    def _read(self) -> dict[str, Any]:
        try:
            file = json.loads(read_bytes(self._path))
            if file.get("format") == _FORMAT:
                return {
                    name: {"inputs": entry["inputs"], "files": dict(entry["files"])}
                    for name, entry in file["outputs"].items()
                }
            # Version 0.1.0 wrote a bare fingerprint for each output, which vouches for no file.
            has_fingerprints = all(re.fullmatch("[0-9a-f]{64}", each) for each in file.values())
            if has_fingerprints and file.keys() & self._outputs.keys():
                return {}
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            pass
        raise GdvizError(
            f"{self._path} is not a lock that gdviz wrote, or it is damaged, so it is left alone. "
            "If it belongs to another program, rename the manifest. If not, delete it, and every "
            "figure is made again."
        )


def _digest(path: Path) -> str | None:
    try:
        content = resolved(path).read_bytes()
    except OSError:
        return None
    if path.suffix.lower() in _TEXT:
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()
