"""An SVG whose labels are text. It holds subsets of its fonts, and names others like them."""

import base64
import re
import string
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from gdviz.backends.direction import (
    reads_from_the_right,
    text_and_formulas,
    with_direction_marks,
)
from gdviz.backends.faces import REGULAR_WEIGHT, Face, Family, family_named
from gdviz.backends.glyphs import pieces
from gdviz.backends.letters import Glyph, Piece, joined, printable, words
from gdviz.backends.pen import Pen
from gdviz.backends.subsets import web_font
from gdviz.backends.vector import VectorRenderer, dashes_of, em_of, number
from gdviz.scene.marks import CENTRE, LEFT, RIGHT, Label
from gdviz.text.inline_maths import FORMULA

_WORDS = {
    (Path.MOVETO, 0): "M%g %g",
    (Path.LINETO, 0): "L%g %g",
    (Path.CURVE3, 0): "Q%g %g",
    (Path.CURVE3, 1): " %g %g",
    (Path.CURVE4, 0): "C%g %g",
    (Path.CURVE4, 1): " %g %g",
    (Path.CURVE4, 2): " %g %g",
    (Path.CLOSEPOLY, 0): "z",
}
_NAMESPACE = "http://www.w3.org/2000/svg"
_SHORT = 3
"""Letters. So few keep clear of their neighbours in any font."""
_LONG, _TIGHTER = 15, 0.02
"""In ems. A long label is set tighter, or in a slightly wider font it could run off the page."""
_IN_A_BROWSER = "@supports (color: red) { .gdviz-long { letter-spacing: normal } }"
"""Which has the embedded font, and alone reads such a rule."""
_USUAL_LETTERS = set(string.ascii_lowercase + string.digits + ".,:()+−×='")
"""Always embedded, so that the files of one run can share a subset, which is slow to make."""
_ANCHORS = {LEFT: None, CENTRE: "middle", RIGHT: "end"}
_SANS = "Arial", "Helvetica", "Liberation Sans", "DejaVu Sans Condensed", "sans-serif"
_SERIF = "Times New Roman", "Times", "Liberation Serif", "DejaVu Serif Condensed", "serif"
_MONO = "Courier New", "Liberation Mono", "DejaVu Sans Mono", "monospace"
"""For programs that ignore embedded fonts. Narrow ones come first, so that labels stay apart."""


class SvgRenderer(VectorRenderer):
    def __init__(self, size: tuple[int, int], background: str, font: str | None) -> None:
        super().__init__(size)
        self._family = family_named(font)
        self._flip = Affine2D.from_values(1, 0, 0, -1, 0, size[1])
        self._elements = [_element("rect", width=size[0], height=size[1], fill=background)]
        self._clips: dict[str, str] = {}
        self._letters: dict[tuple[str, int, Face], set[str]] = {}
        """Those to embed, by the family and weight that ask for a face."""

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        flipped = Affine2D(self._flip.get_matrix() @ transform.get_matrix())
        if not (data := self.spelled(path, flipped, bool(rgbFace), _WORDS)):
            return
        style: dict[str, Any] = {"fill": to_hex(rgbFace) if rgbFace else "none"}
        if width := gc.get_linewidth():
            style |= {"stroke": to_hex(gc.get_rgb()), "stroke_width": width}
            if dashes := dashes_of(gc):
                style |= {"stroke_dasharray": " ".join(map(number, dashes))}
            style["stroke_linecap"] = "butt" if dashes else "round"
        if (opacity := (rgbFace or gc.get_rgb())[3]) < 1:
            style |= {"fill_opacity": opacity, "stroke_opacity": opacity}
        if clip := gc.get_clip_rectangle():
            box = clip.xmin, self.size[1] - clip.ymax, abs(clip.width), abs(clip.height)
            # Named for what it is, so that two pictures in one web page cannot disagree.
            name = "clip-" + "-".join(map(number, box))
            rect = _element("rect", x=box[0], y=box[1], width=box[2], height=box[3])
            self._clips[name] = _element("clipPath", rect, id=name)
            style["clip_path"] = f"url(#{name})"
        self._elements.append(_element("path", d=data, **style))

    def draw_label(self, label: Label, place: Affine2D, pen: Pen) -> None:
        """A formula would fall apart in another font, so it is outlines under clear text.

        The words beside one are anchored against it, so that wider letters grow away from it.
        """
        parts, start = text_and_formulas(label.text, label.maths), 0.0
        for n, text in enumerate(parts):
            line = joined(pieces(text, label.bold, label.maths, pen.font))
            at = Affine2D(place.get_matrix() @ Affine2D().translate(start, 0).get_matrix())
            start += line.width
            if label.maths or FORMULA.fullmatch(text):
                pen.draw(Path(*line.path), fill=label.colour, transform=at, opacity=label.opacity)
                length = em_of(at) * line.width
                self._text(_copied(line), at, 0, label.upright, fill_opacity=0, textLength=length)
            elif text.strip():
                align = RIGHT if n == 0 else LEFT if n == len(parts) - 1 else CENTRE
                self._words(label, printable(text), line, at, align if parts[1:] else label.align)

    def _words(self, label: Label, text: str, line: Piece, at: Affine2D, align: float) -> None:
        align = min(_ANCHORS, key=lambda each: abs(each - align))
        style = self._font_style(line.glyphs, label.bold)
        if reads_from_the_right(text):
            # Programs disagree on which end of such a line is its start.
            align, style["direction"] = CENTRE, "rtl"
        # LibreOffice tries only the first font in the list, so it is told the width. No other
        # program reads the prefixed name, which leaves edited text free to grow there.
        style["svg:textLength"] = em_of(at) * line.width if len(text) > _SHORT else None
        if line.width > _LONG:
            style |= {"class": "gdviz-long", "letter_spacing": -_TIGHTER * em_of(at)}
        self._text(
            with_direction_marks(text),
            at,
            align * line.width,
            label.upright,
            text_anchor=_ANCHORS[align],
            fill=label.colour,
            fill_opacity=label.opacity if label.opacity < 1 else None,
            **style,
        )

    def finished(self) -> bytes:
        width, height = self.size
        style = _element("style", "\n".join([*self._font_faces(), _IN_A_BROWSER]))
        definitions = _element("defs", "\n".join([style, *self._clips.values()]))
        svg = _element(
            "svg",
            "\n".join(["", definitions, *self._elements, ""]),
            **{"xmlns": _NAMESPACE, "xmlns:svg": _NAMESPACE},
            width=f"{width}pt",
            height=f"{height}pt",
            viewBox=f"0 0 {width} {height}",
            font_family=self._font_list([]),
            stroke_linejoin="round",
            text_rendering="geometricPrecision",
        )
        return f'<?xml version="1.0" encoding="utf-8"?>\n{svg}\n'.encode()

    def _text(self, text: str, at: Affine2D, anchor: float, upright: bool, **style: Any) -> None:
        x, y = self._flip.transform(at.transform((anchor, 0)))
        if not upright:
            style["transform"] = f"rotate(-90 {number(x)} {number(y)})"
        if text != " ".join(text.split()):
            style["xml:space"] = "preserve"
        content = escape(text, quote=False)
        self._elements.append(_element("text", content, x=x, y=y, font_size=em_of(at), **style))

    def _font_style(self, glyphs: Iterable[Glyph], bold: bool) -> dict[str, Any]:
        """Notes the letters to embed. A fallback font goes by a name that no installed one has,
        or that would take over the whole label where nothing embedded is read."""
        family, fallbacks = self._family, []
        weight = max(100, round(family.face(bold).weight, -2))
        for glyph in glyphs:
            name, face = family.name, glyph.outline.face
            if face != family.face(bold):
                fallbacks.append(name := f"{face.font.postscript_name} subset")
            self._letters.setdefault((name, weight, face), set()).update(glyph.text)
        return {
            "font_family": self._font_list(fallbacks) if fallbacks else None,
            "font_weight": None if weight == REGULAR_WEIGHT else weight,
        }

    def _font_list(self, fallbacks: Iterable[str]) -> str:
        *substitutes, generic = _substitutes(self._family)
        names = dict.fromkeys(map(_plain, [self._family.name, *fallbacks, *substitutes]))
        return ", ".join([*(f"'{name}'" for name in names), generic])

    def _font_faces(self) -> Iterator[str]:
        for (name, weight, face), letters in self._letters.items():
            if face in (self._family.regular, self._family.bold):
                letters = letters | _USUAL_LETTERS
            data = base64.b64encode(web_font(face, "".join(sorted(letters)))).decode()
            yield (
                f"@font-face {{ font-family: '{_plain(name)}'; font-weight: {weight}; "
                f"src: url(data:font/woff;base64,{data}) }}"
            )


def _copied(formula: Piece) -> str:
    """With a space wherever it goes back, as from a numerator to its denominator."""
    text, end = "", 0.0
    for glyph in formula.glyphs:
        text += f" {glyph.text}" if glyph.x + glyph.advance / 2 < end else glyph.text
        end = glyph.x + glyph.advance
    return " ".join(text.split())


def _substitutes(family: Family) -> tuple[str, ...]:
    narrow, wide = (words(each, False, (family,))[0] for each in "im")
    if narrow.width == wide.width:
        return _MONO
    return _SERIF if family.has_serifs else _SANS


def _plain(name: str) -> str:
    return re.sub(r"[^\w .-]", "", name)


def _element(tag: str, content: str = "", **attributes: Any) -> str:
    """No attribute holds a user's text, so none needs escaping."""
    spelled = "".join(
        f' {name.replace("_", "-")}="{value if isinstance(value, str) else number(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{spelled}>{content}</{tag}>" if content else f"<{tag}{spelled}/>"
