"""Plain text as glyphs in their places. In ems, from the start of the baseline, with y up."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from numpy.typing import NDArray

from gdviz.arrays import Floats
from gdviz.backends.direction import is_right_to_left
from gdviz.backends.faces import Face, Family, face_for
from gdviz.scene.geometry import Box

EM = TextToPath.FONT_SCALE
"""The size at which matplotlib traces outlines."""
NARROW_SPACE, NARROW_WIDTH = "\u202f", 0.15
"""Between thousands. Some fonts lack it, and in Roboto it is as wide as any other space."""
_TRACER = TextToPath()


@dataclass(frozen=True)
class Outline:
    face: Face
    name: str
    vertices: Floats = field(compare=False)
    codes: NDArray[np.uint8] = field(compare=False)

    @classmethod
    def traced(cls, face: Face, name: str, vertices: Any = (), codes: Any = ()) -> "Outline":
        return cls(face, name, np.reshape(vertices, (-1, 2)) / EM, np.array(codes, np.uint8))


class Glyph(NamedTuple):
    outline: Outline
    text: str
    """What a reader who copies it gets: two letters for a ligature."""
    x: float
    y: float
    advance: float
    size: float = 1

    def moved(self, x: float, y: float = 0, scale: float = 1) -> "Glyph":
        place = x + scale * self.x, y + scale * self.y
        return Glyph(self.outline, self.text, *place, scale * self.advance, scale * self.size)


@dataclass(frozen=True)
class Piece:
    """A word, a formula or a whole line."""

    glyphs: Sequence[Glyph]
    width: float
    bars: Sequence[Floats] = ()
    """The four corners of each fraction's or root's."""

    @cached_property
    def path(self) -> tuple[Floats, NDArray[np.uint8]]:
        vertices, codes = self.bar_path
        placed = (each.size * each.outline.vertices + (each.x, each.y) for each in self.glyphs)
        return (
            np.concatenate([*placed, vertices]),
            np.concatenate([*(each.outline.codes for each in self.glyphs), codes]),
        )

    @cached_property
    def ink(self) -> Box:
        """With its origin. Accents and fractions reach beyond a line's usual height."""
        return Box.around(np.concatenate([self.path[0], [[0, 0]]]))

    @property
    def bar_path(self) -> tuple[Floats, NDArray[np.uint8]]:
        codes = np.array([Path.MOVETO, *[Path.LINETO] * 3], np.uint8)
        return np.reshape(self.bars, (-1, 2)), np.tile(codes, len(self.bars))

    def scaled(self, scale: float) -> "Piece":
        glyphs = [each.moved(0, 0, scale) for each in self.glyphs]
        return Piece(glyphs, scale * self.width, [scale * bar for bar in self.bars])


def joined(pieces: Iterable[Piece]) -> Piece:
    glyphs, bars, x = [], [], 0.0
    for piece in pieces:
        glyphs += [each.moved(x) for each in piece.glyphs]
        bars += [bar + np.array([x, 0]) for bar in piece.bars]
        x += piece.width
    return Piece(glyphs, x, bars)


def printable(text: str) -> str:
    """Without what no font draws and XML forbids."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def words(text: str, bold: bool, families: tuple[Family, ...]) -> list[Piece]:
    """Of text in one direction. Words and digits recur, so they are worth keeping."""
    return [_word(each, bold, families) for each in re.findall(r"[\d\s.,]|[^\d\s.,]+", text)]


def blank(face: Face, width: float, text: str = " ") -> Piece:
    return Piece([Glyph(Outline.traced(face, "space"), text, 0, 0, width)], width)


@lru_cache(maxsize=2048)
def _word(text: str, bold: bool, families: tuple[Family, ...]) -> Piece:
    if text == NARROW_SPACE:
        return blank(face_for(" ", bold, families), NARROW_WIDTH, text)
    runs: list[tuple[Face, str]] = []
    for letter in printable(text):
        # An accent or a joiner can do its work only in the font of the letter before it.
        kind = unicodedata.category(letter)
        clings = runs and (kind == "Cf" or (kind == "Mn" and runs[-1][0].has(letter)))
        face = runs[-1][0] if clings else face_for(letter, bold, families)
        runs.append((face, runs.pop()[1] + letter if runs and runs[-1][0] == face else letter))
    return joined(_run(*run) for run in (reversed(runs) if is_right_to_left(text) else runs))


def _run(face: Face, text: str) -> Piece:
    # matplotlib gives only where each glyph starts, so bars on both sides mark the two ends.
    placed, outlines = _laid_out(face, f"|{text}|")
    start, glyphs = _bar_width(face), []
    texts = _shared_out(face, text, len(placed) - 2)
    for (name, x, y, _), after, letters in zip(placed[1:-1], placed[2:], texts, strict=True):
        outline = Outline.traced(face, name, *outlines[name])
        glyphs.append(Glyph(outline, letters, (x - start) / EM, y / EM, (after[1] - x) / EM))
    return Piece(glyphs, (placed[-1][1] - start) / EM)


@lru_cache(maxsize=32)
def _bar_width(face: Face) -> float:
    return float(_laid_out(face, "||")[0][1][1])


def _laid_out(face: Face, text: str) -> tuple[Any, Any]:
    # A letter that no font has is drawn as a box, which says so well enough.
    with warnings.catch_warnings(action="ignore"):
        return _TRACER.get_glyphs_with_font(face.font, text)[:2]


def _shared_out(face: Face, text: str, count: int) -> list[str]:
    """The letters of each glyph, from the left. One that adds no glyph joins the one before."""
    texts = list(text)
    if count != len(text):
        texts, place = [""] * count, 0
        with warnings.catch_warnings(action="ignore"):
            for n, letter in enumerate(text if count else "", 1):
                place = min(max(place, len(face.font.set_text(text[:n])) - 1), count - 1)
                texts[place] += letter
    return [each[::-1] for each in reversed(texts)] if is_right_to_left(text) else texts
