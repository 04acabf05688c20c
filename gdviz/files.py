"""Reading a file within the limits, and writing one so that a failure leaves the old whole."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from gdviz import limits
from gdviz.errors import GdvizError

PathLike = str | os.PathLike[str]


def refuse_unwritable(path: PathLike) -> None:
    """The faults that can be seen without touching the disk."""
    target = os.path.realpath(Path(path).expanduser())
    nearest = next(each for each in (Path(target), *Path(target).parents) if os.path.lexists(each))
    if nearest == Path(target) and not nearest.is_file():
        raise GdvizError(f"Cannot write {path}: it is a folder or a device, not a file.")
    if nearest != Path(target) and not nearest.is_dir():
        raise GdvizError(f"Cannot write {path}: {nearest.name} is not a folder.")
    if not os.access(nearest, os.W_OK):
        raise GdvizError(f"Cannot write {path}: {nearest.name} is read-only.")


def refuse_replacing(source: PathLike | None, path: PathLike) -> None:
    if source and Path(source).exists() and Path(path).exists() and Path(path).samefile(source):
        raise GdvizError(f"Cannot write {path}: it is the input. Choose another name.")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield an empty file beside `path`, and rename it to `path` if the block succeeds.

    Entering the block proves that the target can be written. Close the file before leaving it.
    """
    target = Path(os.path.realpath(Path(path).expanduser()))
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
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            size = 0 if path == "-" else os.fstat(file.fileno()).st_size
            content = b"" if size > limit else file.read(size or limit + 1)
    except OSError as error:
        raise GdvizError(f"Cannot read {path}: {error.strerror or error}.") from error
    limits.refuse_above(limit, max(size, len(content)), f"bytes in {path}")
    return content
