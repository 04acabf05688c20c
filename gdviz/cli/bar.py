"""The line on a terminal that says what a slow command is doing."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TextIO

import click

from gdviz.progress import Name, Phase, watched

_DELAY, _INTERVAL = 1.5, 0.1
"""In seconds: a command that is done sooner shows nothing; and from one drawing to the next."""
_CELLS, _USUAL_COLUMNS = 20, 80
_MARGIN = 1
"""Some terminals start a new line as soon as the last column is filled."""
_COUNTED: dict[Name, str] = {"figure": "Figure", "run": "Run", "attempt": "Attempt"}
_LABELS: dict[Name, str] = {
    "read": "Reading",
    "rate": "Choosing a rate",
    "descend": "Descending",
    "diagnose": "Diagnosing",
    "check": "Checking",
    "diff": "Comparing",
    "explain": "Explaining",
    "save": "Saving",
    "draw": "Drawing",
}
_OF_TRIALS = ("rate", "diagnose", "check")
"""What is reported in these is one of many trial runs, and says nothing of the whole."""


class Bar:
    """A `Watcher`. It is on the screen only during a phase."""

    def __init__(self, terminal: TextIO, clock: Callable[[], float] = time.monotonic) -> None:
        self._terminal, self._clock = terminal, clock
        self._phases: Sequence[Phase] = ()
        self._started, self._due = clock(), clock() + _DELAY
        self._is_shown = self._is_held = False

    def __call__(self, phases: Sequence[Phase]) -> None:
        self._phases = phases
        if not phases:
            self._erase()
        elif phases[-1].is_slow:
            self._due = self._started
        self.refresh()

    def refresh(self) -> None:
        if self._phases and not self._is_held and (now := self._clock()) >= self._due:
            self._due = now + _INTERVAL
            self._show(line(self._phases, now - self._started, self._width))

    @contextmanager
    def hidden(self) -> Iterator[None]:
        self._is_held = True
        try:
            self._erase()
            yield
        finally:
            self._is_held = False

    @property
    def _width(self) -> int:
        with suppress(OSError):
            # A serial line, or a container's terminal, may say that it has none.
            if columns := os.get_terminal_size(self._terminal.fileno()).columns:
                return max(1, columns - _MARGIN)
        return _USUAL_COLUMNS - _MARGIN

    def _erase(self) -> None:
        if self._is_shown:
            self._show("")

    def _show(self, text: str) -> None:
        """With no escape codes, which an editor's terminal may print as they are."""
        # The timer must not start a second write in the middle of this one.
        was_held, self._is_held, self._is_shown = self._is_held, True, bool(text)
        try:
            with suppress(OSError):  # A job outlives its terminal under nohup.
                self._terminal.write(f"\r{text:{self._width}}\r")
                self._terminal.flush()
        finally:
            self._is_held = was_held


def line(phases: Sequence[Phase], seconds: float, width: int) -> str:
    """Such as "Run 2 of 4: Descending  [#####---------------]  25%  3 s"."""
    names = [
        f"{_COUNTED[each.name]} {each.done + 1}" + (f" of {each.total}" if each.total else "")
        for each in phases
        if each.name in _COUNTED and each.total != 1
    ]
    last, elapsed = phases[-1], f"{int(seconds)} s"
    doings = ["Working", *(_LABELS[each.name] for each in phases if each.name in _LABELS)]
    label = ": ".join([*names, doings[-1]])
    if last.name in (*_COUNTED, *_OF_TRIALS) or not last.done:
        amounts = []
    elif last.total:
        fraction = min(last.done / last.total, 1)
        amounts = [f"[{'#' * int(_CELLS * fraction):-<{_CELLS}}]", f"{int(100 * fraction):2}%"]
    else:
        amounts = [f"iteration {last.done:,}"]
    # A narrow terminal loses the cells first, and then the words.
    choices: list[list[str]] = [[label, *amounts], [label, *amounts[-1:]], amounts[-1:], []]
    texts = ("  ".join([*parts, elapsed]) for parts in choices)
    return next((text for text in texts if len(text) <= width), "")


@contextmanager
def showing_progress(context: click.Context) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    bar = context.meta[__name__] = Bar(sys.stderr)
    with watched(bar), _ticking(bar.refresh):
        yield


@contextmanager
def _ticking(tick: Callable[[], None]) -> Iterator[None]:
    """For the work between reports. It takes a timer and not a thread, as drawing forks.

    This timer counts only time on the processor, so it does not cut into a wait for input.
    """
    if sys.platform == "win32":
        yield
        return
    signal.signal(signal.SIGVTALRM, lambda *_: tick())
    signal.setitimer(signal.ITIMER_VIRTUAL, _INTERVAL, _INTERVAL)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def tell(lines: Iterable[str]) -> None:
    """On standard error, clear of any bar."""
    bar = click.get_current_context().meta.get(__name__)
    with bar.hidden() if bar else nullcontext():
        for each in lines:
            click.echo(each, err=True)
