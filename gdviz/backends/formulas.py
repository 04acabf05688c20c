"""LaTeX as glyphs in their places, by matplotlib's mathtext."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import matplotlib
import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from gdviz import limits, parallel
from gdviz.arrays import Floats
from gdviz.backends.direction import is_right_to_left, visual_order
from gdviz.backends.faces import STIX, Face, Family
from gdviz.backends.letters import EM, NARROW_SPACE, Glyph, Outline, Piece, blank, joined, words
from gdviz.errors import GdvizError

_TRACER = TextToPath()
_STAND_INS = "".join(map(chr, range(ord("Ⓐ"), ord("ⓩ") + 1)))
"""Each holds the place of a word that mathtext cannot set, as it has one font and no shaping."""
_GROUP = re.compile(
    r"\\(?P<kind>mathrm|mathbf|(?P<is_text>text))\{"
    r"(?P<word>(?:\\[ %$#&_{}]|\{[-,]\}|(?(is_text)[^\\{}]|[^\\{}_^]))+)\}"
)
"""Upright, and with no command or script in it."""
_PROSE = re.compile(r"[^ -~]|['\"`#&%.,:;!?]|\{-\}|.{32}")
"""What a word may hold, but mathematics would misread, refuse, or take long to read."""
_SYNONYMS = {r"\le": r"\leq", r"\ge": r"\geq", r"\lVert": r"\Vert", r"\rVert": r"\Vert"}
_SYNONYMS |= {r"\tfrac": r"\frac", r"\textbf": r"\mathbf", r"\textrm": r"\text"}
"""Common in course notes, but unknown to mathtext."""
_MISSING = "¤"
"""What mathtext draws for a symbol that it has no glyph for."""
_WORD_GAP = 0.12
_RAISED = str.maketrans("0123456789+−=()in", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿ")
_LOWERED = str.maketrans("0123456789+−=()ij", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼ")
_LARGEST = 1000
"""In ems."""
_DEEPEST, _WIDEST, _TALLEST = 8, 100, 4
"""Of a formula in a line of text: its groups within groups, and its ems."""
_SET_AHEAD: dict[tuple[str, Family], Piece] = {}


def set_ahead(formulas: Iterable[str], family: Family) -> None:
    """On two cores, as mathtext takes a hundredth of a second or more for each."""
    wanted = [(latex, family) for latex in dict.fromkeys(formulas)]
    pieces = parallel.mapped(lambda each: formula(*each), wanted)
    _SET_AHEAD.clear()
    _SET_AHEAD.update(zip(wanted, pieces, strict=True))


@lru_cache(maxsize=512)
def formula(latex: str, family: Family) -> Piece:
    """In STIX. The family is the first choice for the letters which that lacks."""
    if piece := _SET_AHEAD.get((latex, family)):
        return piece
    try:
        known = re.sub(r"\\[a-zA-Z]+", lambda name: _SYNONYMS.get(name[0], name[0]), latex)
        piece = _typeset(*_with_stand_ins(known, family))
    except RecursionError:
        raise _refusal(latex, "it is nested too deeply") from None
    except Exception as error:
        # Besides its parser's errors, mathtext trips over some odd formulas in its own code.
        found = re.search(r"Unknown symbol: \\\w+|Double \w+script|Expected \\[^,]*", str(error))
        reason = found[0][0].lower() + found[0][1:] if found else "matplotlib cannot read it"
        raise _refusal(latex, reason) from None
    if not max(piece.width, np.abs(piece.path[0]).max(initial=0)) < _LARGEST:
        raise _refusal(latex, "it does not fit on a page")
    return piece


@lru_cache(maxsize=256)
def inline_formula(latex: str, family: Family) -> Piece:
    """A user's own, as large as the letters beside it."""
    if len(latex) > limits.FORMULA_CHARACTERS:
        raise _refusal(latex, f"it has over {limits.FORMULA_CHARACTERS} characters")
    opens = {"{": 1, r"\left": 1, "[": 1, "}": -1, r"\right": -1, "]": -1}
    tokens = re.findall(r"\\[a-zA-Z]+|\\?.", latex)
    if max(accumulate(opens.get(each, 0) for each in tokens), default=0) > _DEEPEST:
        raise _refusal(latex, "it is nested too deeply")
    piece = formula(latex, family) if latex.strip() else None
    if piece is None or not len(piece.path[0]):
        raise _refusal(latex, "it is empty")
    x, y = piece.path[0].T
    if not (x.min() > -1 and 0 < piece.width < _WIDEST and np.ptp(y) < _TALLEST):
        raise _refusal(latex, "it does not fit in a line")
    return piece.scaled(_letter_height(family) / _letter_height(STIX))


def _refusal(latex: str, reason: str) -> GdvizError:
    shown = latex if len(latex) <= 80 else latex[:80] + "…"
    return GdvizError(
        f"The formula ${shown}$ cannot be set: {reason}. Write \\$ for a plain dollar sign."
    )


@cache
def _letter_height(family: Family) -> float:
    return sum(float(words(each, False, (family,))[0].path[0][:, 1].max()) for each in "xH")


def _with_stand_ins(latex: str, family: Family) -> tuple[str, dict[str, Piece]]:
    pieces: dict[str, Piece] = {}

    def stand_in(text: str, bold: bool = False) -> str:
        # A word is better all in one font than in STIX with odd letters from another.
        is_whole = all(STIX.regular.has(each) for each in text if each.isalpha())
        families = (STIX, family) if is_whole else (family,)
        parts = (words(part, bold, families) for part in visual_order(text))
        letter, piece = _STAND_INS[len(pieces)], joined(each for part in parts for each in part)
        pieces[letter] = piece
        own, quad = _stand_in_widths()
        return rf"{{\mathrm{{{letter}}}\hspace{{{(piece.width - own) / quad:.4f}}}}}"

    def replaced(found: re.Match[str]) -> str:
        if found["word"] and _PROSE.search(found["word"]):
            text = re.sub(r"\\(.)|\{(.)\}", r"\1\2", found["word"])
            return stand_in(text, found["kind"] == "mathbf")
        return stand_in(found[0]) if any(map(_is_foreign, found[0])) else found[0]

    foreign = "".join(each for each in set(latex) if _is_foreign(each))
    loose = f"|[{foreign}]+" if foreign else ""
    return re.sub(_GROUP.pattern + loose, replaced, latex), pieces


def _is_foreign(letter: str) -> bool:
    is_special = letter in _STAND_INS + _MISSING + NARROW_SPACE or is_right_to_left(letter)
    return not letter.isascii() and (is_special or not STIX.regular.has(letter))


@cache
def _stand_in_widths() -> tuple[float, float]:
    """That of the letter itself, and that of `\\hspace{1}`."""
    first, *_, last = _typeset(rf"\mathrm{{{_STAND_INS[0]}\hspace{{1}}{_STAND_INS[0]}}}", {}).glyphs
    own = STIX.regular.font.load_char(ord(_STAND_INS[0])).linearHoriAdvance / 2**16 / EM
    return own, last.x - first.x - own


@cache
def _default_settings() -> dict[Any, Any]:
    """Those that bear on a formula, in place of the user's."""
    return dict(matplotlib.rcParamsDefault.find_all(r"^(font|mathtext|text)\."))


def _typeset(latex: str, stand_ins: dict[str, Piece]) -> Piece:
    with matplotlib.rc_context(_default_settings()):
        font = FontProperties(family=STIX.name, size=EM, math_fontfamily="stix")
        placed, outlines, bars = _TRACER.get_glyphs_mathtext(font, f"${latex}$")
        # The same parse again, from its cache, for the font and the letter of each glyph.
        parsed = _TRACER.mathtext_parser.parse(f"${latex}$", _TRACER.DPI, font)
    # mathtext rounds a formula's height up, which lifts it off the baseline by that much.
    lift = min((y for _, _, y, _ in placed if 0 <= y < 1), default=0)
    placed = [(name, x, y - lift, size) for name, x, y, size in placed]
    glyphs = []
    for (name, x, y, size), (used, _, code, *_) in zip(placed, parsed.glyphs, strict=True):
        if chr(code) == _MISSING:
            raise ValueError(latex)
        if chr(code) in stand_ins:
            glyphs += [each.moved(x / EM, y / EM, size) for each in stand_ins[chr(code)].glyphs]
            continue
        face = Face(str(used.fname))
        advance = face.font.load_char(code).linearHoriAdvance / 2**16 / EM
        glyph = Glyph(Outline.traced(face, name, *outlines[name]), chr(code), 0, 0, advance)
        glyphs.append(glyph.moved(x / EM, y / EM, size))
    corners = [(np.array(vertices[:4]) - (0, lift)) / EM for vertices, _ in bars]
    ink = Piece(glyphs, 0, corners).path[0][:, 0].max(initial=0)
    return Piece(
        list(_spaced(list(_with_scripts(glyphs, corners)))),
        float(max(ink, parsed.width / EM)),
        corners,
    )


def _with_scripts(glyphs: list[Glyph], bars: list[Floats]) -> Iterator[Glyph]:
    """With raised and lowered digits spelled as such, so that 1.4² is not copied as 1.42."""

    def bars_across(glyph: Glyph) -> list[bool]:
        return [bar[:, 0].min() < glyph.x + glyph.advance / 2 < bar[:, 0].max() for bar in bars]

    for n, glyph in enumerate(glyphs):
        base = next((each for each in reversed(glyphs[:n]) if each.size > glyph.size), None)
        if base and bars_across(base) == bars_across(glyph):
            yield glyph._replace(
                text=glyph.text.translate(_RAISED if glyph.y > base.y else _LOWERED)
            )
        else:
            yield glyph


def _spaced(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """With real spaces in the gaps, so that a copied formula keeps its words apart."""
    for glyph, after in zip(glyphs, [*glyphs[1:], None], strict=False):
        gap = after.x - glyph.x - glyph.advance if after else 0
        if gap >= _WORD_GAP * glyph.size:
            space = blank(glyph.outline.face, gap / glyph.size).glyphs[0]
            yield from (glyph, space.moved(glyph.x + glyph.advance, glyph.y, glyph.size))
        else:
            yield glyph
