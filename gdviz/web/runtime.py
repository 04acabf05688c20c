"""What a static playground runs on: a release of Pyodide, and the part of gdviz that it needs."""

import re
from pathlib import Path

from gdviz.errors import GdvizError

PYODIDE_VERSION = "314.0.8"
PUBLIC_RUNTIME = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"

_PACKAGE = Path(__file__).parents[1]
_SOURCES = (
    *("__init__", "arrays", "errors", "files", "findings", "limits", "progress", "version"),
    *(f"{part}/**/*" for part in ("options", "text", "data", "problems", "trace", "engine")),
    *("scene/**/*", "web/__init__", "web/playback", "web/playground/*"),
    *(f"backends/{name}" for name in ("__init__", "browser", "direction", "primitives")),
)


def sources() -> dict[str, str]:
    files = sorted(file for pattern in _SOURCES for file in _PACKAGE.glob(f"{pattern}.py"))
    return {file.relative_to(_PACKAGE.parent).as_posix(): file.read_text("utf-8") for file in files}


def runtime_folder(address: str | None) -> str:
    """That of the folder that holds pyodide.mjs, in full or relative to the page."""
    if address is None:
        return PUBLIC_RUNTIME
    if not isinstance(address, str) or not re.fullmatch(
        r"(https?://[^/\s]|(?![^/]*:)\S)\S*", address
    ):
        raise GdvizError(
            "--runtime takes the web address of a folder that holds Pyodide, such as "
            f"https://example.org/pyodide/ or ../pyodide/, not {address!r:.80}."
        )
    return re.sub(r"/*(pyodide\.m?js)?$", "", address, count=1) + "/"
