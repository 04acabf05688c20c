"""A line of text as cached outlines, far cheaper to fill than a matplotlib Text is to lay out."""

from functools import lru_cache, partial
from itertools import accumulate

import numpy as np
from matplotlib.path import Path

from gdviz.backends.direction import visual_order
from gdviz.backends.faces import family_named
from gdviz.backends.formulas import formula, inline_formula
from gdviz.backends.letters import Piece, words
from gdviz.scene.typesetting import Measure
from gdviz.text.inline_maths import cut_to, segments


def measure_in(font: str | None) -> Measure:
    """The way to measure text in a font family, or in gdviz's own. An unknown one is refused."""
    family_named(font)
    return partial(measure, font=font)


@lru_cache(maxsize=512)
def measure(text: str, bold: bool, maths: bool, font: str | None = None) -> float:
    """The width in ems, for a scene to lay itself out by."""
    return sum(piece.width for piece in pieces(text, bold, maths, font))


@lru_cache(maxsize=512)
def shaped(text: str, bold: bool = False, maths: bool = False, font: str | None = None) -> Path:
    """The outlines of a line of text, in ems from the start of its baseline."""
    line = pieces(text, bold, maths, font) or (Piece([], 0),)
    starts = list(accumulate((piece.width for piece in line[:-1]), initial=0.0))
    vertices, codes = zip(*(piece.path for piece in line), strict=True)
    placed = np.concatenate(vertices)
    placed[:, 0] += np.array(starts).repeat(list(map(len, codes)))
    return Path(placed, np.concatenate(codes))


@lru_cache(maxsize=512)
def pieces(text: str, bold: bool, maths: bool, font: str | None) -> tuple[Piece, ...]:
    """From left to right. Only `maths`, and what `inline_maths` has fenced, is read as markup."""
    family, line = family_named(font), []
    if maths:
        return (formula(text, family),)
    for part in visual_order(cut_to(text, len(text))):
        for each, is_latex in segments(part):
            line += [inline_formula(each, family)] if is_latex else words(each, bold, (family,))
    return tuple(line)
