"""The order of a line that holds right-to-left text.

This is the part of Unicode's algorithm that a label needs, with one difference: an equation runs
left to right, whatever the alphabet of the names in it.
"""

import re

from gdviz.text.inline_maths import FORMULA, cut_to

_RIGHT = "[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
"""Hebrew, Arabic and their neighbours, but for the digits."""
_WORD = f"{_RIGHT}(?:{_RIGHT}|[\u200c\u200d])*"
_FENCED = FORMULA.pattern.replace("(", "(?:")
_ATOM = rf"(?:{_FENCED}|(?!{_RIGHT})[\w∂∞⁻])"
_LEFT = rf"[−+]?{_ATOM}(?:(?:(?!{_RIGHT})[^\w()\x02])*{_ATOM})*%?"
"""Numbers, formulas and left-to-right words, with what lies between them."""
_MIRRORED = str.maketrans("()[]{}«»", ")(][}{»«")
_EMBED_LEFT, _EMBED_RIGHT, _POP, _LEFT_MARK = "\u202a", "\u202b", "\u202c", "\u200e"


def is_right_to_left(text: str) -> bool:
    return bool(re.search(_RIGHT, text))


def reads_from_the_right(text: str) -> bool:
    """Whether the whole line does, and not only some words in it."""
    return bool(re.match(rf"[\W\d]*{_RIGHT}", text)) and "=" not in text


def visual_order(text: str) -> list[str]:
    """Its parts from left to right. The letters within a part stay in the order of reading."""
    ordered = []
    for n, phrase in enumerate(_phrases(text)):
        if n % 2 == 0:
            ordered.append(phrase)
            continue
        found = re.findall(f"({_WORD}|{_LEFT})|(.)", phrase)
        ordered += [whole or sign.translate(_MIRRORED) for whole, sign in reversed(found)]
    return ordered


def text_and_formulas(text: str, maths: bool) -> list[str]:
    """Its formulas, the spaces round them and the text between, from left to right."""
    if maths or text.isprintable():  # A formula's fences are not printable.
        return [text]
    text = cut_to(text, len(text))
    phrases = visual_order(text) if FORMULA.search(text) else [text]
    return [part for each in phrases for part in re.split(f"( *)({_FENCED})( *)", each) if part]


def with_direction_marks(text: str) -> str:
    """With the invisible marks that make a browser choose the order of `visual_order`."""

    def embedded(phrase: str) -> str:
        inner = re.sub(_LEFT, lambda found: _EMBED_LEFT + found[0] + _POP + "\u200f", phrase)
        return _EMBED_RIGHT + inner + _POP + _LEFT_MARK

    if not re.search(_LEFT, text):
        return text
    return "".join(embedded(each) if n % 2 else each for n, each in enumerate(_phrases(text)))


def _phrases(text: str) -> list[str]:
    """By turns left to right and right to left."""
    if text.isascii() or not is_right_to_left(words := FORMULA.sub("", text)):
        return [text]
    if reads_from_the_right(words):
        return ["", text]
    return re.split(rf"({_WORD}(?:[ \d]+{_WORD})*)(?![^\x02]*\x03)", text)
