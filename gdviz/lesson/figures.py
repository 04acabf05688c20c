"""Posters and a lesson's figures, and telling them from files that are somebody else's.

gdviz names these files itself, so it replaces or deletes one only if its seal still holds. The
seal is a PNG text chunk with a digest of the file's name and of the rest of its bytes.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Collection
from itertools import count
from pathlib import Path

from gdviz.files import resolved

_END_CHUNK_BYTES = 12


def sealed(png: bytes, name: str) -> bytes:
    return png[:-_END_CHUNK_BYTES] + _seal(png, name) + png[-_END_CHUNK_BYTES:]


def _seal(png: bytes, name: str) -> bytes:
    digest = hashlib.sha256(os.fsencode(name) + png).hexdigest()
    text = f"Comment\0gdviz lesson figure {digest}".encode()
    chunk = b"tEXt" + text
    return len(text).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


def _is_sealed(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    content = path.read_bytes()
    png = content[: -len(_seal(b"", "")) - _END_CHUNK_BYTES] + content[-_END_CHUNK_BYTES:]
    return content == sealed(png, path.name)


def own_figures(document: Path) -> list[Path]:
    """Those that gdviz wrote for a lesson of this name, and that nobody has changed since."""
    folder = resolved(document.parent)
    named = [path for path in folder.glob("*.png") if is_figure_name(path.name, document)]
    return sorted(filter(_is_sealed, named))


def is_figure_name(name: str, document: Path) -> bool:
    return bool(re.fullmatch(re.escape(document.stem) + r"-figure-\d+(-\d+)?\.png", name))


def usual_name(document: Path, number: int) -> str:
    return f"{document.stem}-figure-{number:02}.png"


def free_path(wanted: Path, taken: Collection[Path]) -> Path:
    """Where a figure can go at no loss: under this name, or that with -2, -3 and so on."""
    path = usual = resolved(wanted.parent) / wanted.name
    for copy in count(2):
        is_empty = path.is_file() and not path.is_symlink() and not path.stat().st_size
        if path not in taken and (not os.path.lexists(path) or is_empty or _is_sealed(path)):
            break
        path = usual.with_stem(f"{usual.stem}-{copy}")
    return path
