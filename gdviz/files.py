"""Reading a file within the limits, and writing one so that nothing is lost."""

import hashlib
import json
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeGuard

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.progress import report

PathLike = str | os.PathLike[str]
_SLOW_BYTES = 50_000_000


def is_path(value: object) -> TypeGuard[PathLike]:
    return isinstance(value, str | os.PathLike)


def expanded(path: PathLike) -> Path:
    if not is_path(path) or "\0" in str(path):
        raise GdvizError(f"Expected a file's path, not {path!r:.60}.")
    # Path.expanduser raises on a name like ~$book.xlsx, which this leaves alone.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def resolved(path: PathLike) -> Path:
    """Where a name leads, through any ~, .. or link, whether or not the file exists."""
    return Path(os.path.realpath(expanded(path)))


@dataclass(frozen=True)
class Input:
    """Something that was read, and that no output may replace."""

    path: Path | None
    size: int = 0
    digest: bytes = b""
    """A pipe has no name, so the file behind it is known by its content."""

    @classmethod
    def of(cls, path: PathLike, content: bytes = b"") -> Self:
        if path == "-" or not resolved(path).is_file():
            return cls(None, len(content), hashlib.sha256(content).digest())
        return cls(resolved(path))

    def is_at(self, path: PathLike) -> bool:
        target = resolved(path)
        try:
            if self.path is not None:
                return target.samefile(self.path)
            if target.stat().st_size != self.size:
                return False
            return hashlib.sha256(target.read_bytes()).digest() == self.digest
        except OSError:
            return False


def refuse_unwritable(path: PathLike, inputs: Iterable[Input] = ()) -> None:
    """The faults that can be seen without writing anything."""
    target = resolved(path)
    nearest = next(each for each in (target, *target.parents) if os.path.lexists(each))
    if nearest == target and not nearest.is_file():
        raise GdvizError(f"Cannot write {path}: it is a folder or a device, not a file.")
    if nearest != target and not nearest.is_dir():
        raise GdvizError(f"Cannot write {path}: {nearest.name} is not a folder.")
    if any(each.is_at(path) for each in inputs):
        raise GdvizError(f"Cannot write {path}: it is the input. Choose another name.")
    if not os.access(nearest, os.W_OK):
        raise GdvizError(f"Cannot write {path}: {nearest.name} is read-only.")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield an empty file beside `path`, and rename it to `path` if the block succeeds.

    Entering the block proves that the target can be written. Close the file before leaving it.
    """
    target = resolved(path)
    draft = target.with_name(f".gdviz-{secrets.token_hex(6)}{target.suffix}")
    try:
        refuse_unwritable(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(exist_ok=False)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GdvizError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def read_bytes(path: PathLike, limit: int = limits.FILE_BYTES) -> bytes:
    """A file's content, or standard input's for "-"."""
    name = expanded(path)
    if path == "-" and sys.stdin is None:
        raise GdvizError("Cannot read standard input: it is closed.")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else name.open("rb") as file:
            size = 0 if path == "-" else os.fstat(file.fileno()).st_size
            content = b"" if size > limit else file.read(size or limit + 1)
    except OSError as error:
        raise GdvizError(f"Cannot read {path}: {error.strerror or error}.") from error
    limits.refuse_above(limit, max(size, len(content)), f"bytes in {path}")
    if len(content) > _SLOW_BYTES:
        report(0, is_slow=True)  # Parsing it may be one long call.
    return content


def read_toml(path: PathLike, limit: int = limits.FILE_BYTES) -> dict[str, Any]:
    import tomllib

    content = read_bytes(path, limit)
    try:
        # PowerShell's > writes UTF-16, which JSON's rule for Unicode finds too.
        return tomllib.loads(content.decode(json.detect_encoding(content)))
    except UnicodeError:
        raise GdvizError(f"{path} is not Unicode text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        is_escape = re.search("Unescaped|hex value", str(error))
        hint = " For a backslash, put the text in 'single quotes'." if is_escape else ""
        raise GdvizError(f"{path}: {error}.{hint}") from None
