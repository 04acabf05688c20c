"""The words, by key. A name in braces is filled in, and `key.plural` is for any count but one."""

from gdviz.text.catalog import (
    diagnosis,
    lesson,
    names,
    picture,
    recording,
    slides,
    summary,
    verdict,
    web,
    worksheet,
)

_PARTS = names, summary, diagnosis, verdict, picture, lesson, recording, slides, worksheet, web
CATALOG = {key: words for part in _PARTS for key, words in part.WORDS.items()}
_TERMINAL_ONLY = (
    *("columns.", "distance.", "diff.", "note.", "rate.chosen", "finding.saved", "run.default."),
    *("measure.sentence", "measure.accuracy", "measure.both-accuracies", "measure.parts"),
    *("measure.unpenalised", "measure.directions", "comparison.shared", "comparison.only-data"),
    *("comparison.same-split", "comparison.verdicts", "comparison.best", "comparison.overfits"),
    *("comparison.underfits", "comparison.advice"),
    "typed.",
)
REPLACEABLE = [
    key for key in CATALOG if key not in verdict.WORDS and not key.startswith(_TERMINAL_ONLY)
]
"""Those that a style can replace: all but what is said only in messages to the terminal."""
