"""Each kind of mark, as pixels; and marks worked out by hand, found in the files."""

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import gdviz
from gdviz.backends.canvas import Canvas
from gdviz.backends.glyphs import measure
from gdviz.scene.geometry import Box
from gdviz.scene.marks import CENTRE, LEFT, RIGHT, Arrow, Dots, Drawing, Line, Rules, Shape
from gdviz.scene.page import Page
from gdviz.scene.theme import THEMES
from gdviz.scene.typesetting import Typesetter

import by_hand
from by_hand import LINE
from viewer import look

BLACK, RED, BLUE = "#000000", "#ff0000", "#0000ff"


def page_of(scale):
    return Page((200 * scale, 100 * scale), scale, THEMES["light"], Typesetter(measure), None)


def paint(*marks, scale=1):
    page = page_of(scale)
    return Canvas(page).paint(Drawing([], [], list(marks)))[..., :3]


def ink(*marks, scale=1):
    """How much of each pixel is covered."""
    return 1 - paint(*marks, scale=scale).min(axis=2) / 255


def extent(coverage):
    rows, columns = np.nonzero(coverage > 0.4)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def points(*numbers):
    return np.reshape(numbers, (-1, 2)).astype(float)


def text(words, x, y, size, align=LEFT, **style):
    return Typesetter(measure).label(words, x, y, size, BLACK, align, **style)


@pytest.mark.parametrize("scale", [1, 2])
def test_a_line_has_its_place_and_width(scale):
    covered = ink(Line(points(20, 30, 120, 80), BLACK, 4), scale=scale)
    assert extent(covered) == approx(scale * np.array([18, 28, 122, 82]), abs=1)
    assert covered.sum() == approx(scale**2 * (4 * np.hypot(100, 50) + 4 * np.pi), rel=0.02)
    assert covered[40 * scale, 40 * scale] == 1


def test_a_line_can_be_dashed_lifted_clipped_and_faint():
    assert (
        list(ink(Line(points(0, 10, 40, 10), BLACK, 2, (6, 4)))[10, :20]) == ([1] * 6 + [0] * 4) * 2
    )
    lifted = ink(Line(points(0, 10, 20, 10, np.nan, np.nan, 40, 10, 60, 10), BLACK))
    assert list(lifted[10, [10, 30, 50]]) == [1, 0, 1]
    clipped = ink(Line(points(0, 0, 100, 100), BLACK, 90, clip=Box(30, 20, 60, 40)))
    assert extent(clipped) == (30, 20, 60, 40)
    assert ink(Line(points(0, 10, 40, 10), BLACK, opacity=0.25)).max() == approx(0.25, abs=0.01)


def test_a_rule_is_one_sharp_pixel_wide():
    covered = ink(Rules([(10, 20.3, 90, 20.3), (150.8, 10, 150.8, 70)], BLACK))
    assert list(covered[19:22, 50]) == list(covered[40, 149:152]) == [0, 1, 0]


def test_a_shape_is_filled_and_edged_and_can_have_a_hole():
    assert ink(Shape(points(10, 10, 90, 10, 10, 70), BLACK)).sum() == approx(80 * 60 / 2, rel=0.01)
    pixels = paint(Shape(Box(10.5, 10.5, 50.5, 50.5).corners, RED, BLUE))
    assert (list(pixels[30, 30]), list(pixels[30, 10])) == ([255, 0, 0], [0, 0, 255])
    outer, inner = Box(10, 10, 70, 70).corners, Box(30, 30, 50, 50).corners[::-1]
    ring = np.vstack([outer, outer[:1], inner, inner[:1]])
    codes = np.array([1, 2, 2, 2, 79] * 2, np.uint8)
    assert ink(Shape(ring, BLACK, None, codes)).sum() == approx(60**2 - 20**2)


def test_dots_are_round_with_the_rim_outside_and_never_cut():
    covered = ink(Dots(points(40, 30, 150, 70), BLACK, 10))
    assert covered.sum() == approx(2 * np.pi * 100, rel=0.02)
    assert extent(covered[:, :100]) == (30, 20, 50, 40)
    pixels = paint(Dots(points(40, 30), RED, 10, BLUE))
    assert (list(pixels[30, 40]), list(pixels[30, 50])) == ([255, 0, 0], [0, 0, 255])
    clipped = ink(Dots(points(40, 30, 150, 70), BLACK, 10, clip=Box(0, 0, 42, 100)))
    assert extent(clipped) == (30, 20, 50, 40)


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1), (0.6, -0.8)])
def test_an_arrows_head_is_at_its_tip(way):
    tail = np.array([100.0, 50])
    rows, columns = np.nonzero(
        ink(Arrow(np.array([tail, tail + 40 * np.array(way)]), BLACK, 4)) > 0.4
    )
    offsets = np.column_stack([columns, rows]) + 0.5 - tail
    along, across = offsets @ way, np.abs(offsets @ [way[1], -way[0]])
    assert (along.min(), along.max()) == approx((-2, 40), abs=1.5)
    assert across[along < 20].max() < 2.6 and across[along > 37].max() < 2.6
    assert 24 < along[across.argmax()] < 29 and across.max() > 5.5


def test_a_short_arrow_stays_within_its_length():
    assert extent(ink(Arrow(points(50, 50, 56, 50), BLACK))) == approx((50, 48, 56, 52), abs=1)


@pytest.mark.parametrize("align", [LEFT, CENTRE, RIGHT])
@pytest.mark.parametrize("scale", [1, 2])
def test_a_label_fills_its_box_about_its_anchor(align, scale):
    label = text("HHHH", 100, 40, 20, align)
    left, top, right, bottom = np.array(extent(ink(label, scale=scale))) / scale
    assert (left, right) == approx((label.box.left + 2, label.box.right - 2), abs=1)
    assert left - 2 + align * (right - left + 4) == approx(100, abs=1)
    assert ((top + bottom) / 2, bottom - top) == approx((40, 0.73 * 20), abs=1)


def test_text_is_the_right_way_round_and_reads_upwards_when_turned():
    level = ink(text("L", 100, 50, 60, CENTRE))
    left, top, right, bottom = extent(level)
    letter = level[top:bottom, left:right]
    assert letter[-2].mean() > 0.9 and letter[:, 1].mean() > 0.9 and letter[2, -2] == 0
    turned = ink(text("L", 100, 50, 60, CENTRE, upright=False))
    left, top, right, bottom = extent(turned)
    letter = turned[top:bottom, left:right]
    assert letter[-2].mean() > 0.9 and letter[:, -2].mean() > 0.9 and letter[2, 2] == 0


def test_a_halo_clears_the_ground_and_bold_is_heavier():
    ground = Shape(Box(0, 0, 200, 100).corners, RED)
    assert (paint(ground, text("H", 50, 50, 30, halo=BLUE)) == [0, 0, 255]).all(axis=2).any()
    assert ink(text("H", 50, 50, 30, bold=True)).sum() > 1.2 * ink(text("H", 50, 50, 30)).sum()


def test_later_layers_cover_earlier_ones():
    squares = [Shape(Box(20 * n, 0, 100, 50).corners, c) for n, c in enumerate([BLACK, RED, BLUE])]
    pixels = Canvas(page_of(1)).paint(Drawing(*([s] for s in squares)))
    assert pixels[9, [10, 30, 50], :3].tolist() == [[0, 0, 0], [255, 0, 0], [0, 0, 255]]


def dot_in(image):
    """The middle of the only disc in the model's colour."""
    colour = list(bytes.fromhex(THEMES["light"].model[1:]))
    is_model = (np.abs(np.asarray(image.convert("RGB")).astype(int) - colour) < 9).all(axis=2)
    windows = np.lib.stride_tricks.sliding_window_view(is_model, (7, 7))
    return np.argwhere(windows.all(axis=(2, 3))).mean(axis=0)[::-1] + 3.5


def test_the_dot_is_at_the_right_place_in_the_files():
    trace, rows = gdviz.descend(LINE, lr=0.01, iterations=9), by_hand.descent(9)
    gdviz.animate(trace, panels="contour", frames=8, at=2).save("a.gif", "a.png")
    picture = look(trace, "contour", 0)
    with Image.open("a.gif") as gif, Image.open("a.png") as png:
        found = [dot_in(gif), dot_in(png)]
        gif.seek(gif.n_frames - 1)
        assert picture.read(np.array([*found, dot_in(gif)])) == approx(rows[[0, 2, 9]], abs=0.005)


def test_a_storyboard_runs_in_reading_order():
    trace = gdviz.descend(LINE, lr=0.01, iterations=3)
    gdviz.animate(trace, panels="contour", size="700x740", storyboard=4).save("a.png")
    picture = look(trace, "contour", 0, size="700x740")
    with Image.open("a.png") as png:
        cells = [png.crop((x, y, x + 700, y + 740)) for y in (0, 740) for x in (0, 700)]
    found = picture.read(np.array(list(map(dot_in, cells))))
    assert found == approx(by_hand.descent(3), abs=0.005)
