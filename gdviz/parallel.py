"""Sharing work with a second core, where a process can safely be copied."""

import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Result = TypeVar("Result")
_PIPE_BYTES = 1 << 20
"""The most that Linux allows by default. A copy may be so far ahead."""


def own_share(count: int) -> int:
    """How many of so many items, from the first, `mapped` takes in this process."""
    return math.ceil(count / 2) if _can_fork() else count


def mapped(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Some calls may run in a copy of this process, so only what they return can matter."""
    share = own_share(len(items))
    if share == len(items):
        return [function(item) for item in items]
    # As one list, or the copy would wait to be heard after its first few.
    with ahead(lambda: [[function(item) for item in items[share:]]]) as rest:
        return [function(item) for item in items[:share]] + next(rest)


@contextmanager
def ahead(make: Callable[[], Iterable[Item]]) -> Iterator[Iterator[Item]]:
    """The items of `make()`, which a copy of this process starts on at once if it can."""
    import multiprocessing

    if not _can_fork():
        yield iter(make())
        return
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_send, args=(make, receiver, sender), daemon=True)
    with receiver, sender:
        try:
            with suppress(OSError):
                child.start()
            sender.close()
            yield _received(make, receiver)
        finally:
            if child.pid:
                child.kill()
                child.join()


def _can_fork() -> bool:
    """macOS's own libraries do not survive a fork, and nor does a lock that a thread holds."""
    import multiprocessing

    return (
        sys.platform == "linux"
        and len(os.sched_getaffinity(0)) > 1
        and threading.active_count() == 1
        and not multiprocessing.current_process().daemon
    )


def _send(
    make: Callable[[], Iterable[object]], receiver: "Connection", sender: "Connection"
) -> None:
    """Each item in a tuple, and then an empty one."""
    import fcntl

    # Or it would wait for ever to be heard by a parent that has been killed.
    receiver.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError):
        fcntl.fcntl(sender, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    with suppress(BaseException):
        for item in make():
            sender.send((item,))
        sender.send(())


def _received(make: Callable[[], Iterable[Item]], receiver: "Connection") -> Iterator[Item]:
    count = 0
    with suppress(EOFError, OSError):
        while message := receiver.recv():
            count += 1
            yield message[0]
        return
    # Whatever stopped the copy is best raised here, or else has passed.
    yield from islice(make(), count, None)
