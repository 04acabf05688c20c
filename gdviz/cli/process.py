"""The command as a process: its standard streams, and the signals that stop it."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_INTERRUPTED, _BROKEN_PIPE = 130, 141
"""The statuses that a shell reports for SIGINT and SIGPIPE."""
_OBJECTS_TO_A_COLLECTION = 30_000


def prepare_streams() -> None:
    # Python has None for a closed stream. Results must then fail to print; messages may vanish.
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def collect_garbage_seldom() -> None:
    """At Python's usual pace, and once more on the way out, it takes a tenth of a quick job."""
    gc.set_threshold(_OBJECTS_TO_A_COLLECTION)
    atexit.register(gc.freeze)


def interrupt_on_signals() -> None:
    """Being told to stop, or losing the terminal, is like Ctrl-C: the drafts must go."""
    for number in _STOP_SIGNALS:
        # Under nohup, a hang-up is ignored on purpose.
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _interrupt)


def _interrupt(*_: object) -> NoReturn:
    # A closing terminal signals twice, and the second must not cut the clean-up short.
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def exit_interrupted() -> NoReturn:
    _exit("\nInterrupted.\n", _INTERRUPTED)


def exit_after(error: OSError) -> NoReturn:
    """gdviz's own files fail as a GdvizError, so an error with no file's name is a stream's."""
    if isinstance(error, BrokenPipeError):
        _exit("", _BROKEN_PIPE)
    what = f"use {error.filename}" if error.filename else "write to standard output"
    _exit(f"Error: Cannot {what}: {error.strerror or error}.\n", 2)


def _exit(message: str, status: int) -> NoReturn:
    for stream, text in ((sys.stdout, ""), (sys.stderr, message)):
        try:
            stream.write(text)
            stream.flush()
        except OSError:
            # Or Python would try the unwritten text again as it exits, and complain.
            with suppress(OSError):
                stream.close()
    sys.exit(status)
