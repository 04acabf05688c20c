"""Widths are checked against the font files, as fontTools reads them."""

import io
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image
from pytest import approx

import gdviz
from gdviz.backends import faces
from gdviz.backends.direction import visual_order
from gdviz.backends.glyphs import measure, measure_in, pieces, shaped
from gdviz.backends.letters import joined
from gdviz.text.inline_maths import marked

MATPLOTLIBS = Path(matplotlib.get_data_path(), "fonts", "ttf")
ROBOTO = Path(gdviz.__file__).with_name("backends") / "fonts" / "Roboto-Regular.ttf"


def advance(path, text):
    font = TTFont(path)
    names = font.getBestCmap()
    return sum(font["hmtx"][names[ord(each)]][0] for each in text) / font["head"].unitsPerEm


def glyphs(text, maths=False):
    return {each.text: each for each in joined(pieces(text, False, maths, None)).glyphs}


@pytest.fixture
def install(monkeypatch):
    """Puts a copy of DejaVu Serif among the system's fonts, under a new name."""

    def installed(name, permissions=0):
        font, path = TTFont(MATPLOTLIBS / "DejaVuSerif.ttf"), Path("new.ttf").resolve()
        for record in font["name"].names:
            if record.nameID in (1, 16):
                record.string = name
        font["OS/2"].fsType = permissions
        font.save(path)
        Path("broken.ttf").write_text("not a font")
        find = faces.findSystemFonts
        monkeypatch.setattr(faces, "findSystemFonts", lambda folders: find(folders or "."))

    return installed


@pytest.mark.parametrize("text", ["θ₁", "w₁₂", "α", "∂", "−1.5 × 10⁻⁴"])
def test_letters_take_their_advance_and_not_their_ink(text):
    assert measure(text, False, False) == approx(advance(ROBOTO, text), abs=0.005)


@pytest.mark.parametrize("font", [None, "STIXGeneral", "DejaVu Sans Mono"])
def test_the_space_between_thousands_is_narrow_and_blank(font):
    path, width = shaped("\u202f", font=font), measure("\u202f", False, False, font)
    assert len(path) == 0 and 0.1 < width < 0.2


@pytest.mark.parametrize(
    ("name", "bold", "file"),
    [
        ("dejavu serif", False, MATPLOTLIBS / "DejaVuSerif.ttf"),
        ("DEJAVU SERIF", True, MATPLOTLIBS / "DejaVuSerif-Bold.ttf"),
        ("STIXGeneral", True, MATPLOTLIBS / "STIXGeneralBol.ttf"),
        ("cmr10", True, MATPLOTLIBS / "cmr10.ttf"),
        ("roboto", False, ROBOTO),
    ],
)
def test_a_family_is_found_with_its_bold_face(name, bold, file):
    assert measure_in(name)("mill 10", bold, False) == approx(advance(file, "mill 10"), abs=0.005)


def test_a_letter_that_the_family_lacks_comes_from_the_next():
    for family, following in (("cmss10", ROBOTO), ("cmr10", MATPLOTLIBS / "STIXGeneral.ttf")):
        assert measure_in(family)("ж", False, False) == approx(advance(following, "ж"), abs=0.002)


def test_an_unknown_font_is_refused_until_it_is_installed(cli, install):
    assert "DejaVu Serif" in cli(["animate", "--font", "Dejavu Serf", "-o", "a.png"], 2).stderr
    assert not Path("a.png").exists()
    with pytest.raises(gdviz.GdvizError, match="no font 'Fresh Type'"):
        measure_in("Fresh Type")
    install("Fresh Type")
    expected = advance(MATPLOTLIBS / "DejaVuSerif.ttf", "mill")
    assert measure_in("Fresh Type")("mill", False, False) == approx(expected, abs=0.005)


def test_a_font_that_may_not_be_embedded_is_not(install, written):
    install("Locked Type", permissions=2)
    assert written("png", "a", "Locked Type")
    for kind in ("svg", "pdf"):
        with pytest.raises(gdviz.GdvizError, match="licence of the font Locked Type"):
            written(kind, "a", "Locked Type")


def test_two_fonts_in_one_process_each_draw_their_own(heights, written):
    def right_edge(font):
        pixels = np.asarray(Image.open(io.BytesIO(written("png", "l" * 12, font))).convert("L"))
        return np.nonzero(pixels < 200)[1].max()

    for font, file in [
        (None, ROBOTO),
        ("DejaVu Sans Mono", MATPLOTLIBS / "DejaVuSansMono.ttf"),
    ] * 2:
        assert right_edge(font) == approx(200 + 20 * advance(file, "l" * 12), abs=4)
    animation = gdviz.animate(heights, font="DejaVu Sans Mono", size="480x270", frames=2)
    animation.save("a.png", "a.gif")
    (gif := Image.open("a.gif")).seek(1)
    still, frame = (np.asarray(each.convert("L"), float) for each in (Image.open("a.png"), gif))
    assert np.abs(still - frame)[:25].mean() < 2


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("אב גד", ["גד", "אב"]),
        ("אב 12 גד (SSR)", ["(", "SSR", ")", "גד", "12", "אב"]),
        ("Fitting אב גד to הו", ["Fitting", "גד", "אב", "to", "הו"]),
        ("אב = −2 × גד", ["אב", "= −2 ×", "גד"]),
    ],
)
def test_words_run_from_the_right_but_equations_from_the_left(text, order):
    assert [each.strip() for each in visual_order(text) if each.strip()] == order


def test_a_formula_sits_on_the_baseline_between_its_spaces():
    line = glyphs(marked("H $x$ T"))
    letter = line["x"]
    assert letter.y == approx(0, abs=0.01)
    assert letter.x == approx(advance(ROBOTO, "H "), abs=0.01)
    assert line["T"].x - letter.x - letter.advance == approx(advance(ROBOTO, " "), abs=0.03)
    own, beside = (shaped(each).vertices[:, 1].max() for each in (marked("$x$"), "x"))
    assert own == approx(beside, rel=0.1)


@pytest.mark.parametrize(
    ("latex", "reason"),
    [
        (r"\alpah", r"unknown symbol: \alpah"),
        ("x^", "cannot read"),
        (" ", "empty"),
        (r"\,", "empty"),
        ("{" * 30 + "x" + "}" * 30, "nested"),
        (r"\hat" * 70 + " x", "nested"),
        (r"x\hspace{99999999}y", "does not fit"),
        (r"x\hspace{-50}y", "does not fit"),
        (r"\genfrac{(}{)}{99999999}{0}{a}{b}", "cannot be set"),
        ("x" * 301, "over 300 characters"),
    ],
)
def test_a_formula_that_cannot_be_set_is_quoted(latex, reason):
    with pytest.raises(gdviz.GdvizError) as refusal:
        measure(marked(f"a ${latex}$"), False, False)
    assert f"${latex[:80]}" in str(refusal.value) and reason in str(refusal.value)


def test_a_formula_that_is_cut_short_is_left_out():
    assert measure(marked(r"a $\alpha$")[:-3], False, False) == measure("a ", False, False)


def test_letters_that_stix_lacks_take_their_place_in_a_formula(caplog):
    word, line = "աբգ", glyphs(r"1\mathrm{աբգ}2^{\mathrm{դ}}", maths=True)
    start = advance(MATPLOTLIBS / "STIXGeneral.ttf", "1")
    assert line["ա"].x == approx(start, abs=0.02)
    assert line["2"].x == approx(start + advance(MATPLOTLIBS / "DejaVuSans.ttf", word), abs=0.02)
    assert line["դ"].size == approx(0.7) and line["դ"].y > 0.2
    assert not caplog.records


def test_a_word_in_a_formula_keeps_its_punctuation():
    line = joined(pieces(r"\mathrm{l'a{-}b:\ \%\$\#\_\{\}&\&ß}", False, True, None))
    assert "".join(each.text for each in line.glyphs) == "l'a-b: %$#_{}&&ß"


def test_a_decimal_comma_takes_no_space():
    expected = advance(MATPLOTLIBS / "STIXGeneral.ttf", "0,5")
    assert measure("0{,}5", False, True) == approx(expected, abs=0.03)
