"""Fonts cut down to the letters of one file, to be embedded in it."""

# mypy: disable-error-code="import-untyped"

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from matplotlib.path import Path

from gdviz.backends.faces import Face
from gdviz.backends.letters import NARROW_SPACE, NARROW_WIDTH, Outline
from gdviz.errors import GdvizError

UNITS = 2000
"""To the em, in a font made by `truetype`."""
_EPOCH = 2_082_844_800
"""1970 as fonts count, so that the same text gives the same bytes."""
_PERMISSIONS, _RESTRICTED = 0b1111, 0b0010


@lru_cache(maxsize=32)
def web_font(face: Face, letters: str) -> bytes:
    """A WOFF that keeps the rules for kerning and joining, as a browser lays the text out anew."""
    from fontTools import subset, ttLib

    _refuse_restricted(face)
    options = subset.Options(hinting=False)
    options.drop_tables += ["MATH", "SVG"]
    opened = ttLib.TTFont(face.path, fontNumber=face.number, recalcTimestamp=False, lazy=True)
    with opened as font, _quiet(logging.getLogger("fontTools")):
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=letters)
        subsetter.subset(font)
        names = font.getBestCmap() or {}
        if (narrow := names.get(ord(NARROW_SPACE))) not in (None, names.get(ord(" "))):
            font["hmtx"][narrow] = round(NARROW_WIDTH * font["head"].unitsPerEm), 0
        font.flavor = "woff"
        return _saved(font)


def truetype(face: Face, name: str, glyphs: Sequence[tuple[Outline, int]]) -> bytes:
    """From outlines and their advances, numbered from 1, whatever kind of font they came from."""
    from fontTools.fontBuilder import FontBuilder

    _refuse_restricted(face)
    named = dict(enumerate([(Outline.traced(face, "space"), 0), *glyphs]))
    drawn = {str(n): (*_contours(outline), advance) for n, (outline, advance) in named.items()}
    builder = FontBuilder(UNITS)
    builder.font.recalcTimestamp = False
    builder.updateHead(created=_EPOCH, modified=_EPOCH)
    builder.setupGlyphOrder(list(drawn))
    builder.setupCharacterMap({})
    builder.setupGlyf({key: glyph for key, (glyph, _, _) in drawn.items()}, calcGlyphBounds=False)
    builder.setupHorizontalMetrics({key: (width, left) for key, (_, left, width) in drawn.items()})
    builder.setupHorizontalHeader(ascent=UNITS, descent=-UNITS // 4)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name}, mac=False)
    builder.setupPost(keepGlyphNames=False)
    return _saved(builder.font)


@lru_cache(maxsize=1024)
def _contours(outline: Outline) -> tuple[Any, int]:
    """The TrueType glyph, and its left edge."""
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    glyph_pen = TTGlyphPen(None)
    pen, points = Cu2QuPen(glyph_pen, max_err=1), []
    moves = {
        (Path.MOVETO, 1): pen.moveTo,
        (Path.LINETO, 1): pen.lineTo,
        (Path.CURVE3, 2): pen.qCurveTo,
        (Path.CURVE4, 3): pen.curveTo,
    }
    for point, code in zip((UNITS * outline.vertices).tolist(), outline.codes, strict=True):
        if code == Path.CLOSEPOLY:
            pen.closePath()
            continue
        points.append(tuple(point))
        if move := moves.get((code, len(points))):
            move(*points)
            points = []
    glyph = glyph_pen.glyph()
    glyph.recalcBounds(None)
    return glyph, glyph.xMin


def _refuse_restricted(face: Face) -> None:
    table = face.font.get_sfnt_table("OS/2")
    if table and table["fsType"] & _PERMISSIONS == _RESTRICTED:
        raise GdvizError(
            f"The licence of the font {face.font.family_name} does not let it be embedded in an "
            "SVG, a PDF or a web page. Choose another --font, or write a PNG."
        )


@contextmanager
def _quiet(log: logging.Logger) -> Iterator[None]:
    """fontTools warns of every harmless oddity in a font."""
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


def _saved(font: Any) -> bytes:
    font.save(file := io.BytesIO())
    return file.getvalue()
