"""The one or two runs that a playground shows."""

from gdviz.engine import preview, run
from gdviz.trace import Trace
from gdviz.web.playground.state import State


class Runs:
    """Keeps those that are finished, so that a pinned one is not run again at every move."""

    def __init__(self) -> None:
        self._finished: dict[str, Trace] = {}

    def of(self, state: State, *, finish: bool) -> tuple[list[Trace], bool]:
        """With whether they are whole. Without `finish`, a new one is only previewed."""
        keys = [State(state.setup, each, samples=state.samples).address for each in state.runs]
        self._finished = {key: e for key, e in self._finished.items() if key in keys}
        found = []
        for key, settings in zip(keys, state.runs, strict=True):
            if finish and key not in self._finished:
                self._finished[key] = run(state.data, settings)
            kept = self._finished.get(key)
            found.append(preview(state.data, settings) if kept is None else (kept, True))
        return [trace for trace, _ in found], all(is_whole for _, is_whole in found)
