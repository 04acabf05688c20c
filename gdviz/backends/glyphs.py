"""Text as cached outlines, which are far cheaper to fill than a matplotlib Text is to lay out."""

import re
import warnings
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path as FilePath
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.font_manager import FontProperties, findSystemFonts
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from gdviz.arrays import Floats
from gdviz.scene.typesetting import Measure

_OWN = FilePath(__file__).with_name("fonts")
_MATPLOTLIBS = FilePath(matplotlib.get_data_path(), "fonts", "ttf")
_FONTS = {
    False: (str(_OWN / "Roboto-Regular.ttf"), str(_MATPLOTLIBS / "DejaVuSans.ttf")),
    True: (str(_OWN / "Roboto-Medium.ttf"), str(_MATPLOTLIBS / "DejaVuSans-Bold.ttf")),
}
"""By whether the text is bold: the first choice, and one with more alphabets."""
_SPACE = 0.25


class Outline(NamedTuple):
    """In ems, from the start of the baseline, with y up."""

    vertices: Floats
    codes: NDArray[np.uint8]
    width: float


def measure_in(font: str | None) -> Measure:
    """The way to measure text in a font family, or in gdviz's own."""
    return measure


def measure(text: str, bold: bool, maths: bool) -> float:
    """The width in ems, for a scene to lay itself out by."""
    return shaped(text, bold, maths)[1]


@lru_cache(maxsize=512)
def shaped(text: str, bold: bool = False, maths: bool = False) -> tuple[Path, float]:
    """The outlines of a line of text, and its width. Only `maths` is ever read as markup."""
    pieces = [_maths(text)] if maths else [_piece(piece, bold) for piece in _pieces(text)]
    starts = np.cumsum([0.0, *(piece.width for piece in pieces)])
    vertices = np.concatenate([piece.vertices for piece in pieces])
    vertices[:, 0] += np.repeat(starts[:-1], [len(piece.codes) for piece in pieces])
    return Path(vertices, np.concatenate([piece.codes for piece in pieces])), float(starts[-1])


def _pieces(text: str) -> list[str]:
    """Words and digits recur, so they are worth keeping. Right-to-left text must stay whole."""
    right_to_left = "[\u0590-\u08ff]"
    phrase = f"{right_to_left}+(?: +{right_to_left}+)*"
    return re.findall(rf"{phrase}|[\d .,]|(?:(?!{right_to_left})[^\d .,])+", text) or [""]


@lru_cache(maxsize=2048)
def _piece(text: str, bold: bool) -> Outline:
    if not text.strip():
        return Outline(np.empty((0, 2)), np.empty(0, np.uint8), _SPACE * len(text))
    runs = [(font, "".join(run)) for font, run in groupby(text, lambda c: _font_for(c, bold))]
    vertices, codes, width = [], [], 0.0
    for font, run in runs:
        outline = _run(run, font)
        vertices.append(outline.vertices + np.array([width, 0]))
        codes.append(outline.codes)
        width += outline.width
    return Outline(np.concatenate(vertices), np.concatenate(codes), width)


def _run(text: str, font: str) -> Outline:
    if not text.isascii():
        vertices, codes = _traced(text, FontProperties(fname=font))
        right = float(vertices[codes != Path.CLOSEPOLY, 0].max(initial=0))
        left = float(vertices[codes != Path.CLOSEPOLY, 0].min(initial=right))
        return Outline(vertices, codes, right + min(abs(left), 0.12) if len(codes) else _SPACE)
    # Outlines give only the ink, so the advance is read from how far a bar is pushed along.
    bar = _bar(font)
    vertices, codes = _traced(text + "|", FontProperties(fname=font))
    own = len(codes) - len(bar)
    return Outline(vertices[:own], codes[:own], float(vertices[own, 0] - bar[0, 0]))


@cache
def _bar(font: str) -> Floats:
    return _traced("|", FontProperties(fname=font))[0]


@lru_cache(maxsize=256)
def _maths(formula: str) -> Outline:
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        font = FontProperties(family="STIXGeneral", math_fontfamily="stix")
        vertices, codes = _traced(f"${formula}$", font, maths=True)
    return Outline(vertices, codes, float(vertices[:, 0].max()))


def _traced(
    text: str, font: FontProperties, maths: bool = False
) -> tuple[Floats, NDArray[np.uint8]]:
    # A letter that no font has is drawn as a box, which says so well enough.
    with warnings.catch_warnings(action="ignore"):
        vertices, codes = text_to_path.get_text_path(font, text, ismath=maths)
    return np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, np.array(codes, np.uint8)


@cache
def _font_for(letter: str, bold: bool) -> str:
    """The first that has the letter, from those that come with gdviz and then the system's."""
    for font in (*_FONTS[bold], *_FONTS[False]):
        if _has(font, letter):
            return font
    return next((font for font in _system_fonts(bold) if _has(font, letter)), _FONTS[bold][1])


@cache
def _system_fonts(bold: bool) -> list[str]:
    def suitability(font: str) -> tuple[bool, bool, bool, str]:
        name = FilePath(font).name.lower()
        return "serif" in name, ("bold" in name) != bold, "regular" not in name, name

    return sorted(findSystemFonts(), key=suitability)


def _has(font: str, letter: str) -> bool:
    opened = _opened(font)
    return bool(opened and opened.scalable and opened.get_char_index(ord(letter)))


@lru_cache(maxsize=32)
def _opened(font: str) -> FT2Font | None:
    try:
        return FT2Font(font)
    except (OSError, RuntimeError):
        return None
