"""The words, by key. A name in braces is filled in, and `key.plural` is for any count but one."""

from gdviz.text.catalog import (
    diagnosis,
    lesson,
    picture,
    recording,
    slides,
    summary,
    verdict,
    worksheet,
)

_PARTS = summary, diagnosis, verdict, picture, lesson, recording, slides, worksheet
CATALOG = {key: words for part in _PARTS for key, words in part.WORDS.items()}
