"""The words of a deck's notes and alt text."""

WORDS: dict[str, str] = {}
