"""A PDF whose labels are text, in embedded TrueType subsets. A pixel is a point."""

import hashlib
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from gdviz.backends.faces import Face
from gdviz.backends.glyphs import pieces
from gdviz.backends.letters import Glyph, Outline, joined
from gdviz.backends.pen import Pen
from gdviz.backends.subsets import UNITS, truetype
from gdviz.backends.vector import VectorRenderer, dashes_of, em_of, number
from gdviz.scene.marks import Label

_WORDS = {
    (Path.MOVETO, 0): "%g %g m\n",
    (Path.LINETO, 0): "%g %g l\n",
    (Path.CURVE4, 0): "%g %g ",
    (Path.CURVE4, 1): "%g %g ",
    (Path.CURVE4, 2): "%g %g c\n",
    (Path.CLOSEPOLY, 0): "h\n",
}
_CATALOG, _INFO, _PAGES, _RESOURCES = 1, 2, 3, 4
"""The numbers of the objects that are written last."""
_SAME_PLACE = 0.02
"""In ems. Glyphs that are out of step by less belong to one run."""
_MAPPINGS_A_BLOCK = 100
_TO_UNICODE = """/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def
1 begincodespacerange
<0000> <ffff>
endcodespacerange
{}endcmap
CMapName currentdict /CMap defineresource pop
end
end"""

_Codes = dict[tuple[Outline, int, str], int]
"""A code for each outline, advance and text. Kerning is in the advance, so words stay whole."""


class PdfRenderer(VectorRenderer):
    """Each page is compressed as it ends. The fonts follow the last, and serve them all."""

    def __init__(self, size: tuple[int, int], background: str) -> None:
        super().__init__(size)
        self._background = background
        self._file = io.BytesIO()
        self._file.write(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
        self._offsets = dict.fromkeys((_CATALOG, _INFO, _PAGES, _RESOURCES), 0)
        self._pages: list[str] = []
        self._content: list[str] = []
        self._fonts: dict[Face, _Codes] = {}
        self._opacities: dict[str, int] = {}

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        if not (data := self.spelled(path, transform, bool(rgbFace), _WORDS)):
            return
        state, width = ["q", self._opacity((rgbFace or gc.get_rgb())[3])], gc.get_linewidth()
        if clip := gc.get_clip_rectangle():
            state.append(f"{_numbers(*clip.bounds)} re W n")
        if rgbFace:
            state.append(f"{_numbers(*rgbFace[:3])} rg")
        if width:
            dashes = dashes_of(gc)
            state.append(f"{_numbers(*gc.get_rgb()[:3])} RG {number(width)} w")
            state.append(f"[{_numbers(*dashes)}] 0 d" if dashes else "1 J")
        paint = "S" if not rgbFace else "B" if width else "f"
        self._content.append(f"{' '.join(state)}\n{data}{paint} Q")

    def draw_label(self, label: Label, place: Affine2D, pen: Pen) -> None:
        line = joined(pieces(label.text, label.bold, label.maths, pen.font))
        colour = _numbers(*to_rgb(label.colour))
        self._content.append(f"q {self._opacity(label.opacity)} {colour} rg BT")
        em = em_of(place)
        turn = _numbers(*(each / em for each in place.to_values()[:4]))
        for run in _runs(line.glyphs):
            first, text = run[0], "".join(f"{self._code(glyph):04x}" for glyph in run)
            font = f"/F{list(self._fonts).index(first.outline.face)} {_numbers(em * first.size)}"
            start = _numbers(*place.transform((first.x, first.y)))
            self._content.append(f"{font} Tf {turn} {start} Tm <{text}> Tj")
        self._content.append("ET Q")
        pen.draw(Path(*line.bar_path), fill=label.colour, transform=place, opacity=label.opacity)

    def end_page(self) -> None:
        box = f"0 0 {_numbers(*self.size)}"
        paper = f"{_numbers(*to_rgb(self._background))} rg {box} re f 1 j"
        content = self._stream("\n".join([paper, *self._content]).encode())
        page = f"/Type /Page /Parent {_PAGES} 0 R /Resources {_RESOURCES} 0 R /MediaBox [{box}]"
        self._pages.append(self._object(f"{page} /Contents {content}"))
        self._content = []

    def finished(self, title: str = "") -> bytes:
        fonts = (f"/F{n} {self._font(*each)}" for n, each in enumerate(self._fonts.items()))
        states = (f"/A{n} << /ca {each} /CA {each} >>" for each, n in self._opacities.items())
        resources = f"/Font << {' '.join(fonts)} >> /ExtGState << {' '.join(states)} >>"
        self._object(resources, _RESOURCES)
        kids = " ".join(self._pages)
        self._object(f"/Type /Pages /Kids [{kids}] /Count {len(self._pages)}", _PAGES)
        heading = f" /Title <feff{_utf16(title)}>" if title else ""
        self._object(f"/Producer (gdviz){heading}", _INFO)
        self._object(f"/Type /Catalog /Pages {_PAGES} 0 R", _CATALOG)
        count, start = len(self._offsets) + 1, self._file.tell()
        table = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets.values())
        trailer = f"<< /Size {count} /Root {_CATALOG} 0 R /Info {_INFO} 0 R >>"
        end = f"xref\n0 {count}\n0000000000 65535 f \n{table}trailer\n{trailer}\nstartxref\n{start}"
        return self._file.getvalue() + end.encode() + b"\n%%EOF\n"

    def _opacity(self, opacity: float) -> str:
        return f"/A{self._opacities.setdefault(_numbers(opacity), len(self._opacities))} gs"

    def _code(self, glyph: Glyph) -> int:
        codes = self._fonts.setdefault(glyph.outline.face, {})
        key = glyph.outline, round(UNITS * glyph.advance / glyph.size), glyph.text
        return codes.setdefault(key, len(codes) + 1)

    def _font(self, face: Face, codes: _Codes) -> str:
        font, advances = face.font, [advance for _, advance, _ in codes]
        plain_name = re.sub(r"[^\w-]", "", font.postscript_name, flags=re.ASCII)
        program = truetype(face, plain_name, [(each, max(0, width)) for each, width, _ in codes])
        # A subset's name begins with six capitals that set it apart from any other.
        tag = "".join(chr(ord("A") + each % 26) for each in hashlib.sha256(program).digest()[:6])
        name, box = f"/{tag}+{plain_name}", (1000 * each / font.units_per_EM for each in font.bbox)
        descriptor = self._object(
            f"/Type /FontDescriptor /FontName {name} /Flags 4 /FontBBox [{_numbers(*box)}] "
            "/ItalicAngle 0 /Ascent 850 /Descent -230 /CapHeight 710 /StemV 80 "
            f"/FontFile2 {self._stream(program, f'/Length1 {len(program)}')}"
        )
        glyphs = self._object(
            f"/Type /Font /Subtype /CIDFontType2 /BaseFont {name} /FontDescriptor {descriptor} "
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> "
            f"/CIDToGIDMap /Identity /W [1 [{_numbers(*(1000 * a / UNITS for a in advances))}]]"
        )
        return self._object(
            f"/Type /Font /Subtype /Type0 /BaseFont {name} /Encoding /Identity-H "
            f"/DescendantFonts [{glyphs}] /ToUnicode {self._stream(_to_unicode(codes))}"
        )

    def _stream(self, data: bytes, entries: str = "") -> str:
        packed = zlib.compress(data)
        entries += f" /Filter /FlateDecode /Length {len(packed)}"
        return self._object(entries, stream=b"stream\n" + packed + b"\nendstream\n")

    def _object(self, entries: str, reserved: int | None = None, stream: bytes = b"") -> str:
        """Writes a dictionary, and gives the reference to it."""
        own = reserved or len(self._offsets) + 1
        self._offsets[own] = self._file.tell()
        self._file.write(f"{own} 0 obj\n<< {entries} >>\n".encode() + stream + b"endobj\n")
        return f"{own} 0 R"


def _runs(glyphs: Sequence[Glyph]) -> Iterator[list[Glyph]]:
    """Stretches in one face and size, each glyph starting where the one before it ends."""
    run: list[Glyph] = []
    end = 0.0
    for glyph, after in zip_longest(glyphs, glyphs[1:]):
        if glyph.text.isspace() and run and after and after.outline.face == run[0].outline.face:
            # Readers find the order of right-to-left words only if the spaces are in their font.
            glyph = glyph._replace(outline=Outline.traced(after.outline.face, "space"))
        if run and (_style(glyph) != _style(run[0]) or abs(glyph.x - end) > _SAME_PLACE):
            yield run
            run = []
        end = (end if run else glyph.x) + glyph.advance
        run.append(glyph)
    if run:
        yield run


def _style(glyph: Glyph) -> tuple[object, ...]:
    return glyph.outline.face, glyph.size, glyph.y


def _to_unicode(codes: _Codes) -> bytes:
    # A glyph that stands for no letter, such as the second half of one, is a zero-width space.
    texts = {code: text or "\u200b" for (_, _, text), code in codes.items()}
    lines = [f"<{code:04x}> <{_utf16(text)}>\n" for code, text in texts.items()]
    blocks = (lines[n : n + _MAPPINGS_A_BLOCK] for n in range(0, len(lines), _MAPPINGS_A_BLOCK))
    mappings = (f"{len(block)} beginbfchar\n{''.join(block)}endbfchar\n" for block in blocks)
    return _TO_UNICODE.format("".join(mappings)).encode()


def _utf16(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()


def _numbers(*values: float) -> str:
    return " ".join(number(value, 3) for value in values)
