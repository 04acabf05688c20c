"""The playground's Python side under Pyodide, where the browser measures the text."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from gdviz.backends.browser import compact_json
from gdviz.backends.direction import text_and_formulas
from gdviz.text.inline_maths import FORMULA
from gdviz.web.playground.session import Session
from gdviz.web.playground.setup import Setup


def answerer(
    start: str,
    measure_words: Callable[[str, bool], float],
    listen: Callable[[], Any],
    wait: Callable[[Any], bool],
) -> Callable[[str], str]:
    """From a request's JSON to its answer's. `start` holds the setup, and each formula's width.

    Now and then `listen` gives a promise of whether the request is stale, which `wait` waits for.
    """
    fields = json.loads(start)
    widths: Mapping[str, float] = fields["widths"]

    @lru_cache(maxsize=2048)
    def measure(text: str, bold: bool, maths: bool) -> float:
        parts = text_and_formulas(text, maths)
        return sum(
            widths[part] if maths or FORMULA.fullmatch(part) else measure_words(part, bold)
            for part in parts
        )

    def is_stale() -> bool:
        return bool((promise := listen()) and wait(promise))

    session = Session(Setup.from_dict(fields["setup"]), measure)
    return lambda request: compact_json(session.answer(json.loads(request), is_stale))
