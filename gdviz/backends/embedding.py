"""What a web page needs from matplotlib beforehand: fonts, formulas, and simpler lines."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.path import Path

from gdviz import parallel
from gdviz.arrays import Floats
from gdviz.backends.browser import Strokes
from gdviz.backends.faces import Face, face_for, family_named
from gdviz.backends.glyphs import pieces
from gdviz.backends.letters import Piece, joined, printable
from gdviz.backends.subsets import web_font
from gdviz.text.inline_maths import FORMULA

_OUTLINE_UNITS = 500
"""To the em."""
_COMMANDS = {Path.LINETO: ("l", 1), Path.CURVE3: ("q", 2), Path.CURVE4: ("c", 3)}
"""SVG's letter for each, and how many points it takes."""


def lettering(
    letters: Mapping[bool, Iterable[str]], formulas: Iterable[str], font: str | None
) -> dict[str, Any]:
    """`letters` are by whether they are bold. A formula is LaTeX, or fenced as within a line."""
    families = (family_named(font),)
    by_face: dict[tuple[bool, Face], str] = defaultdict(str)
    for bold, own in letters.items():
        for letter in sorted(set(printable("".join(own)))):
            by_face[bold, face_for(letter, bold, families)] += letter
    subsets = parallel.mapped(lambda key: web_font(key[1], by_face[key]), list(by_face))
    fonts = [
        {"bold": bold, "data": base64.b64encode(subset).decode()}
        for (bold, _), subset in zip(by_face, subsets, strict=True)
    ]
    lines = {e: joined(pieces(e, False, not FORMULA.fullmatch(e), font)) for e in sorted(formulas)}
    shaped = {text: {"ems": e.width, "path": _svg_path(e)} for text, e in lines.items()}
    return {"fonts": fonts, "formulas": shaped, "outlineUnits": _OUTLINE_UNITS}


def simplified(points: Floats, tolerance: float) -> Strokes:
    """Less the points that keep within so many pixels of a straight line. NaN lifts the pen."""
    path = Path(points)
    path.simplify_threshold, path.should_simplify = tolerance, True
    path = path.cleaned(remove_nans=True, simplify=True)
    later_starts = (np.asarray(path.codes)[1:-1] == Path.MOVETO).nonzero()[0] + 1
    return np.asarray(path.vertices)[:-1], later_starts.tolist()


def _svg_path(line: Piece) -> str:
    """In relative moves, so that a letter is spelled alike wherever it stands, and compresses."""
    glyphs = [((e.x, e.y), e.size * e.outline.vertices, e.outline.codes) for e in line.glyphs]
    commands = []
    for origin, vertices, codes in [*glyphs, ((0, 0), *line.bar_path)]:
        points, n = np.rint(_OUTLINE_UNITS * vertices).astype(int), 0
        while n < len(codes):
            letter, count = _COMMANDS.get(codes[n], ("", 1))
            if letter:
                numbers = (points[n : n + count] - points[n - 1]).ravel().tolist()
                commands.append(letter + " ".join(map(str, numbers)))
            elif codes[n] == Path.MOVETO:
                x, y = points[n] + np.rint(_OUTLINE_UNITS * np.array(origin)).astype(int)
                commands.append(f"M{x} {y}")
            n += count
    return "".join(commands)
