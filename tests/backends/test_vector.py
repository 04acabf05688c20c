"""SVG and PDF, read back by other libraries."""

import base64
import io
import re
import weakref
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from pypdf import PdfReader
from pytest import approx

import gdviz
from gdviz.backends.stills import pages_bytes, still_bytes
from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, LEFT, RIGHT, Dots, Drawing, Label, Line, Shape
from gdviz.scene.page import Page
from gdviz.scene.theme import THEMES
from gdviz.text.inline_maths import marked

SVG = "{http://www.w3.org/2000/svg}"
PAGE = Page((400, 200), 2, THEMES["light"], None, None)
AWKWARD = 'first office: θ₁ = −3×10⁻⁴ → <b> & "Größe"  (шаг) \\ 1\u202f234'


def pdf(content):
    return PdfReader(io.BytesIO(content), strict=True)


def elements(content, tag):
    return list(ElementTree.fromstring(content).iter(SVG + tag))


def operations(content):
    return [
        (name.decode(), given) for given, name in pdf(content).pages[0].get_contents().operations
    ]


def test_every_label_of_a_picture_is_text(heights):
    animation = gdviz.animate(heights, at="end")
    animation.save("a.svg", "a.pdf")
    marks = animation.scene.still(None).marks
    labels = [mark.text for mark in marks if isinstance(mark, Label) and mark.opacity and mark.text]
    assert [each.text for each in elements(Path("a.svg").read_bytes(), "text")] == labels
    assert PdfReader("a.pdf").pages[0].extract_text().split() == " ".join(labels).split()
    assert Path("a.svg").stat().st_size < 100_000 and Path("a.pdf").stat().st_size < 50_000


@pytest.mark.parametrize("font", [None, "DejaVu Serif"])
def test_text_comes_back_as_it_was(written, font):
    assert pdf(written("pdf", AWKWARD, font)).pages[0].extract_text() == AWKWARD
    (text,) = elements(written("svg", AWKWARD, font), "text")
    assert text.text == AWKWARD
    assert text.get("{http://www.w3.org/XML/1998/namespace}space") == "preserve"


def test_what_xml_forbids_is_left_out(written):
    assert elements(written("svg", "a\x00b\uffffc"), "text")[0].text == "a b c"


@pytest.mark.parametrize(("align", "anchor"), [(LEFT, None), (CENTRE, "middle"), (RIGHT, "end")])
def test_svg_text_is_anchored_by_its_alignment(written, align, anchor):
    (text,) = elements(written("svg", "weight", align=align), "text")
    assert [text.get(each) for each in ("x", "y", "text-anchor")] == ["200", "107", anchor]
    assert "textLength" not in text.attrib
    (text,) = elements(written("svg", "weight", align=align, upright=False), "text")
    assert (text.get("transform"), text.get("text-anchor")) == ("rotate(-90 207 100)", anchor)


def test_an_svg_holds_its_fonts_and_asks_for_nothing(written):
    content = written("svg", "Ab →").decode()
    found = re.findall(r"font-family: '([^']*)'.*?base64,([^)]*)", content)
    fonts = {name: TTFont(io.BytesIO(base64.b64decode(data))) for name, data in found}
    letters = {name: "".join(map(chr, font.getBestCmap())) for name, font in fonts.items()}
    usual = " '()+,.0123456789:=Aabcdefghijklmnopqrstuvwxyz×−"
    assert letters == {"Roboto": usual, "DejaVuSans subset": "→"}
    families = elements(content, "text")[0].get("font-family")
    assert re.fullmatch("'Roboto', 'DejaVuSans subset', 'Arial', .*, sans-serif", families)
    assert set(re.findall(r"url\((data:|#|.)", content)) == {"data:"} and "href" not in content


@pytest.mark.parametrize(
    ("font", "generic"), [("STIXGeneral", " serif"), ("DejaVu Sans Mono", " monospace")]
)
def test_substitutes_are_of_the_fonts_kind(written, font, generic):
    families = ElementTree.fromstring(written("svg", "a", font)).get("font-family")
    assert families.startswith(f"'{font}'") and families.endswith(generic)


def test_a_pdf_embeds_the_outlines_as_truetype(written):
    content = written("pdf", "H", "DejaVu Sans", align=RIGHT)
    (font,) = pdf(content).pages[0]["/Resources"]["/Font"].values()
    font = font["/DescendantFonts"][0]
    assert font["/Subtype"] == "/CIDFontType2" and font["/BaseFont"].endswith("+DejaVuSans")
    program = TTFont(io.BytesIO(font["/FontDescriptor"]["/FontFile2"].get_data()))
    glyph, em = program["glyf"][program.getGlyphName(1)], program["head"].unitsPerEm
    # DejaVu's H, in its own 2048 units to the em.
    expected = np.array([201, 1339, 1493]) / 2048
    assert np.array([glyph.xMin, glyph.xMax, glyph.yMax]) / em == approx(expected, abs=0.001)
    assert font["/W"][1][0] == approx(1000 * 1540 / 2048, abs=0.5)
    start = [float(each) for each in dict(operations(content))["Tm"]]
    assert start == approx([1, 0, 0, 1, 200 - 20 * 1540 / 2048, 93], abs=0.02)


def test_formulas_can_be_copied(written):
    latex, copied = r"\mathrm{step\ size} = {-}1.4^2 \times \theta_{1}", "step size = −1.4² × θ₁"
    assert pdf(written("pdf", latex, maths=True)).pages[0].extract_text() == copied
    content = written("svg", latex, maths=True)
    (text,) = elements(content, "text")
    assert (text.text, text.get("fill-opacity")) == (copied, "0") and elements(content, "path")


def test_words_grow_away_from_a_formula_among_them(written):
    texts = elements(written("svg", marked(r"Rate $\frac{1}{2}$ or $x$ here")), "text")
    assert [each.text for each in texts] == ["Rate", "1 2", "or", "x", "here"]
    assert [each.get("text-anchor") for each in texts[::2]] == ["end", "middle", None]


def test_a_right_to_left_label_stays_one_string(written):
    (text,) = elements(written("svg", "שלום עולם"), "text")
    assert (text.text, text.get("direction")) == ("שלום עולם", "rtl")


def test_a_line_keeps_its_place_dashes_clip_and_gaps():
    points = np.array([[10, 20], [50, 60], [np.nan, np.nan], [70, 20], [90, 30]])
    line = Line(points, "#ff0000", 3, (4, 2), clip=Box(5, 10, 100, 80), opacity=0.5)
    content = still_bytes([Drawing([line])], PAGE, "svg")
    (path,), (clip,) = elements(content, "path"), elements(content, "clipPath")
    assert path.get("d") == "M20 40L100 120M140 40L180 60"
    style = [path.get(f"stroke{each}") for each in ("", "-width", "-dasharray", "-opacity")]
    assert style == ["#ff0000", "6", "8 4", "0.5"]
    assert clip[0].attrib == {"x": "10", "y": "20", "width": "190", "height": "140"}
    assert path.get("clip-path") == f"url(#{clip.get('id')})"

    content = still_bytes([Drawing([line])], PAGE, "pdf")
    drawn = operations(content)
    moves = [(name, *given) for name, given in drawn if name in ("m", "l")]
    assert moves == [("m", 20, 160), ("l", 100, 80), ("m", 140, 160), ("l", 180, 140)]
    last = dict(drawn)
    assert (last["RG"], last["w"], last["d"]) == ([1, 0, 0], [6], [[8, 4], 0])
    assert last["re"] == [10, 40, 190, 140] and "S" in last
    assert pdf(content).pages[0]["/Resources"]["/ExtGState"][last["gs"][0]]["/CA"] == 0.5


def test_a_dot_is_round():
    dot = Drawing([Dots(np.array([[50.0, 30.0]]), "#0000ff", 5)])
    ends = [given[4:] for name, given in operations(still_bytes([dot], PAGE, "pdf")) if name == "c"]
    assert np.hypot(*(np.array(ends, float) - (100, 140)).T) == approx([10] * 8, abs=0.01)


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_points_far_off_the_page_are_plain_numbers(kind):
    points = np.array([[0, 0], [1e200, 5], [5, -1e12], [np.inf, 0]])
    content = still_bytes(
        [Drawing([Line(points, "#000000"), Shape(points, "#000000")])], PAGE, kind
    )
    if kind == "pdf":
        assert {name for name, _ in operations(content)} <= {
            "q",
            "Q",
            "gs",
            "rg",
            "RG",
            "re",
            "w",
            "j",
            "J",
            "m",
            "l",
            "h",
            "f",
            "S",
        }
    else:
        assert all(
            re.fullmatch(r"[MLz\d. -]+", each.get("d")) for each in elements(content, "path")
        )


def test_pages_are_taken_one_at_a_time_and_share_their_fonts():
    seen = []

    def drawings():
        for n in range(5):
            assert sum(each() is not None for each in seen) <= 1
            drawing = Drawing([Label(f"page {n}", 3, 10, 50, 12, "#000000")])
            seen.append(weakref.ref(drawing))
            yield drawing

    content = pages_bytes(drawings(), PAGE, "Größe (1)")
    document = pdf(content)
    assert [page.extract_text() for page in document.pages] == [f"page {n}" for n in range(5)]
    assert (document.metadata.title, document.pages[4].mediabox) == ("Größe (1)", [0, 0, 400, 200])
    assert content.count(b"/FontFile2") == 1
