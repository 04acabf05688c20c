"""Doing two things at once, on two cores, where a process can safely be copied."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

First = TypeVar("First")
Second = TypeVar("Second")


def both(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """`second` may run in a copy of this process, so only what it returns can matter."""
    if not can_fork():
        return first(), second()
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
                return own, receiver.recv()
            # Whatever stopped the copy is best raised here, or else has passed.
            return own, second()
        finally:
            if child.pid:
                child.kill()
                child.join()


def can_fork() -> bool:
    """macOS's own libraries do not survive a fork, and nor does a lock that a thread holds."""
    return (
        sys.platform == "linux"
        and len(os.sched_getaffinity(0)) > 1
        and threading.active_count() == 1
        and not multiprocessing.current_process().daemon
    )


def _send(task: Callable[[], object], receiver: Connection, sender: Connection) -> None:
    # Or it would wait for ever to be heard by a parent that has been killed.
    receiver.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(BaseException):
        sender.send(task())
