"""The words of a worksheet and its key."""

WORDS: dict[str, str] = {}
