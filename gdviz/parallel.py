"""Sharing work with a second core, where a process can safely be copied."""

import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Result = TypeVar("Result")


def own_share(count: int) -> int:
    """How many of so many items, from the first, `mapped` takes in this process."""
    return math.ceil(count / 2) if _can_fork() else count


def mapped(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Some calls may run in a copy of this process, so only what they return can matter."""
    import multiprocessing

    share = own_share(len(items))

    def first() -> list[Result]:
        return [function(item) for item in items[:share]]

    def second() -> list[Result]:
        return [function(item) for item in items[share:]]

    if share == len(items):
        return first()
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_send, args=(second, receiver, sender))
    with receiver, sender:
        try:
            with suppress(OSError):
                child.start()
            sender.close()
            own = first()
            with suppress(EOFError, OSError):
                return [*own, *receiver.recv()]
            # Whatever stopped the copy is best raised here, or else has passed.
            return own + second()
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


def _send(task: Callable[[], object], receiver: "Connection", sender: "Connection") -> None:
    # Or it would wait for ever to be heard by a parent that has been killed.
    receiver.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(BaseException):
        sender.send(task())
