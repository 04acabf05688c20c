"""Any text as LaTeX that pdflatex sets with no packages."""

import re
import unicodedata
from itertools import groupby

from gdviz.text.inline_maths import segments

_NUMBER = re.compile(r"([-−+]?\d[\d.,·\u202f]*)(?:e\+?(-?)0*(\d+))?")
GREEK = {
    letter: "\\" + (name.title() if letter.isupper() else name)
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
    # Unicode spells it without the b.
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
}
"""The command for each letter."""
_MATHS = {
    **GREEK,
    **{sign: sign for sign in "<>|"},
    "−": "-",
    "∂": r"\partial",
    "∇": r"\nabla",
    "∑": r"\Sigma",
    "∆": r"\Delta",
    "µ": r"\mu",
    "×": r"\times",
    "÷": r"\div",
    "·": r"\cdot",
    "±": r"\pm",
    "√": r"\surd",
    "∞": r"\infty",
    "≈": r"\approx",
    "≤": r"\leq",
    "≥": r"\geq",
    "→": r"\rightarrow",
    "°": r"{}^\circ",
}
_TEXT = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    # At the start of a row, these would be read as part of the line break before it.
    "[": "{[}",
    "*": "{*}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "€": r"\texteuro{}",
    "…": r"\dots{}",
    "\u202f": r"\,",
    "\xa0": "~",
}
_OTHER_LETTERS = "ßæÆœŒøØłŁı£¥¢§©¿¡½¼¾‰–—‘’“”"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENT_COMMANDS = dict(zip(_ACCENTS, "`'^~=u.\"rHvc", strict=True))
_SCRIPTS = "<sub>", "<super>"


def latex_text(text: str) -> str:
    """For a table's cell. A number is set as mathematics, which gives it a true minus sign."""
    if text == "...":
        return r"$\vdots$"
    if found := _NUMBER.fullmatch(text):
        digits = found[1].replace("−", "-").replace(",", "{,}").replace("\u202f", r"\,")
        power = rf"{{\times}}10^{{{found[2]}{found[3]}}}" if found[3] else ""
        return "$" + digits.replace("·", r"{\cdot}") + power + "$"
    return "".join(f"${part}$" if is_maths else _words(part) for part, is_maths in segments(text))


def _words(text: str) -> str:
    parts = []
    for kind, run in groupby(re.sub(r"(?<![\w-])-(?=[\d ])", "−", text), _kind):
        letters = "".join(run)
        if kind == "text":
            parts.append("".join(map(_letter, letters)).replace("--", "-{}-"))
        elif kind == "maths":
            parts.append("$" + " ".join(map(_MATHS.__getitem__, letters)) + "$")
        elif kind == "other":
            # XeLaTeX and LuaLaTeX take any script. pdflatex would stop at it.
            parts.append(rf"\ifdefined\Uchar {letters}\else {'?' * len(letters)}\fi{{}}")
        else:
            plain = _words(unicodedata.normalize("NFKC", letters))
            parts.append(rf"\text{kind[1:-1]}script{{{plain}}}")
    return "".join(parts)


def _kind(letter: str) -> str:
    if letter in _MATHS:
        return "maths"
    if (tag := unicodedata.decomposition(letter).partition(" ")[0]) in _SCRIPTS:
        return tag
    return "text" if _letter(letter) else "other"


def _letter(letter: str) -> str:
    """Empty if the default fonts lack it."""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if letter in _TEXT or letter.isascii() or letter in _OTHER_LETTERS:
        return _TEXT.get(letter, letter)
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENT_COMMANDS:
        return f"\\{_ACCENT_COMMANDS[marks[0]]}{{{base}}}"
    return ""
