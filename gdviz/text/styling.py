"""Words in a course's own notation and language."""

from dataclasses import replace

from gdviz.options import WordOptions
from gdviz.text.words import Words


def styled(words: Words, options: WordOptions) -> Words:
    return replace(
        words,
        templates={**words.templates, **(options.text or {})},
        notation=options.notation,
        decimal_mark=options.decimal_mark,
        has_maths=options.math,
    )
