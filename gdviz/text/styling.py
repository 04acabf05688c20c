"""Words in a course's own notation and language."""

import re
from collections.abc import Collection
from dataclasses import replace
from string import Formatter

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.options import WordOptions, refuse_unknown
from gdviz.text.catalog import CATALOG, REPLACEABLE
from gdviz.text.inline_maths import FORMULA, marked
from gdviz.text.notation import in_notation
from gdviz.text.plain import without_controls
from gdviz.text.words import Words


def styled(words: Words, options: WordOptions) -> Words:
    texts = options.text or {}
    refuse_unknown(texts, REPLACEABLE, "text key", "gdviz style lists them all.")
    own = {key: _template(key, text, has_maths=options.math) for key, text in texts.items()}
    if len(own.get("months", CATALOG["months"]).split()) != 12:
        raise GdvizError("The text for months needs 12 names, with spaces between.")
    templates = {**words.templates, **own}
    return replace(
        words,
        templates=templates | in_notation(options.notation, templates) | own,
        notation=options.notation,
        decimal_mark=options.decimal_mark,
        has_maths=options.math,
    )


def placeholders(key: str) -> list[str]:
    return list(dict.fromkeys(name for _, name, _, _ in Formatter().parse(CATALOG[key]) if name))


def _template(key: str, text: str, *, has_maths: bool) -> str:
    """One in which `format_map` finds nothing but the bare names of the key's own placeholders."""
    limits.refuse_above(limits.TEXT_CHARACTERS, len(text), f"characters in the text for {key}")
    known, template = placeholders(key), without_controls(text)
    if has_maths:
        template = FORMULA.sub(lambda found: _as_latex(found[0], key, known), marked(template))
    try:
        fields = [field for _, *field in Formatter().parse(template) if field[0] is not None]
    except ValueError:
        raise GdvizError(
            f"The text for {key} has a lone brace. Write {{{{ or }}}} to show one."
        ) from None
    for name, form, conversion in fields:
        whole = f"{name}{f'!{conversion}' if conversion else ''}{f':{form}' if form else ''}"
        if whole not in known and "$" in text and not has_maths:
            raise GdvizError(
                f"The text for {key} has no placeholder {{{whole}}}. If it is LaTeX, add --math."
            )
        remedy = None if known else "It takes none."
        refuse_unknown([whole], known, f"placeholder, in the text for {key}, named", remedy)
    return template


def _as_latex(formula: str, key: str, known: Collection[str]) -> str:
    """Its braces are LaTeX's, so no name from the data can enter it."""
    for name in re.findall(r"(?<![\w^}])\{(\w+)\}", formula):
        if name in known:
            raise GdvizError(
                f"In the text for {key}, {{{name}}} is inside $...$. Close the formula before it."
            )
    return formula.replace("{", "{{").replace("}", "}}")
