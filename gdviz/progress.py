"""Letting a caller hear how far a long job has come, and call it off."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

Name = Literal[
    "figure",
    "run",
    "attempt",
    "read",
    "rate",
    "descend",
    "diagnose",
    "check",
    "diff",
    "explain",
    "save",
    "draw",
]


class Phase(NamedTuple):
    name: Name
    done: int = 0
    total: int | None = None
    is_slow: bool = False
    """Whether it is known beforehand to take a while."""


Watcher = Callable[[Sequence[Phase]], None]
"""Hears the phases under way, from the outermost, when one begins or reports, and may then raise.

It also hears when none is left.
"""

_WATCH: ContextVar[tuple[Watcher, list[Phase]] | None] = ContextVar("watch", default=None)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = _WATCH.set((watcher, []))
    try:
        yield
    finally:
        _WATCH.reset(token)


@contextmanager
def phase(name: Name, done: int = 0, total: int | None = None) -> Iterator[None]:
    """Round a block, or as a decorator."""
    watcher, phases = _WATCH.get() or (lambda _: None, [])
    phases.append(Phase(name, done, total))
    try:
        watcher(phases)
        yield
    finally:
        phases.pop()
        if not phases:
            watcher(phases)


def report(done: int, total: int | None = None, *, is_slow: bool = False) -> None:
    """Of the innermost phase. `is_slow` warns of a step that is too long to report from."""
    if watch := _WATCH.get():
        watcher, phases = watch
        if phases:
            phases[-1] = Phase(phases[-1].name, done, total, is_slow)
        watcher(phases)
