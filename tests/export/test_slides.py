"""Decks and numbered files."""

import io
import itertools
import re
import time
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pptx
import pytest
from PIL import Image
from pypdf import PdfReader
from pytest import approx

import gdviz
from gdviz.scene.working import working
from gdviz.text import PICTURE_WORDS

from viewer import Picture

X, Y = np.array([0.5, 2.3, 2.9]), np.array([1.4, 1.9, 3.2])


def slides(path):
    return list(pptx.Presentation(path).slides)


def image(slide):
    return Image.open(io.BytesIO(slide.shapes[1].image.blob))


def titles(animation):
    return [click.title for click in animation.scene.clicks(animation.options.at)]


def texts(click):
    return [mark.text for mark in click.drawing().marks if hasattr(mark, "text")]


def test_a_deck_is_wide_and_sharp_and_has_titles_alt_text_and_notes(heights):
    heard = []
    gdviz.animate(heights).save("a.pptx", progress=lambda *counts: heard.append(counts))
    deck, every = pptx.Presentation("a.pptx"), slides("a.pptx")
    assert deck.slide_width * 9 == deck.slide_height * 16 and heard[-1] == (13, 13)
    assert {image(each).size for each in every} == {(1920, 1080)}
    assert len({each.shapes[1].image.sha1 for each in every}) == 13
    assert len({each.shapes[1].element.nvPicPr.cNvPr.get("descr") for each in every}) == 13
    title, picture = every[0].shapes
    assert title == every[0].shapes.title and title.text == "Iteration 0, slope: the tangent"
    assert (picture.left, picture.width) == (0, deck.slide_width)
    assert every[3].shapes.title.text == "Iteration 0, intercept: the derivative"
    assert every[-1].shapes.title.text == "Converged after 131 iterations"
    notes = every[1].notes_slide.notes_text_frame.text
    assert "−28.7 × 0.01 = −0.287" in notes and "0 − (−0.287) = 0.287" in notes
    assert not deck.core_properties.author and not deck.core_properties.comments
    assert not [n for n in zipfile.ZipFile("a.pptx").namelist() if re.search("thumb|app|print", n)]


def test_a_deck_is_the_same_bytes_on_another_day_and_takes_any_title(heights, monkeypatch):
    animation = gdviz.animate(heights, at=0, title="<a> & \uffff" + "long " * 60)
    animation.save("a.pptx")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    animation.save("b.pptx")
    assert Path("a.pptx").read_bytes() == Path("b.pptx").read_bytes()


def test_the_dot_lands_where_the_arrow_pointed():
    trace = gdviz.descend(function="x^2", start=[3], lr=0.25, iterations=5)
    clicks = gdviz.animate(trace, panels="parabola").scene.clicks()
    tangent, step, move = (Picture(click.drawing().marks) for click in clicks[:3])
    assert tangent.all("tangent") and not tangent.all("step")
    assert step.one("dot").points == approx(tangent.one("dot").points)
    assert move.one("step").points == approx(step.one("step").points)
    assert move.one("dot").points[0] == approx(step.one("step").points[1, 0])
    assert "3 − 1.5 = 1.5" in clicks[2].notes and "from 9 to 2.25" in clicks[2].notes


def recorded():
    recorder = gdviz.record()
    for n in range(30):
        recorder.add(np.array([1, 2, 3]) * 0.8**n, loss=0.64**n)
    return recorder


@pytest.mark.parametrize(
    "make",
    [
        lambda: gdviz.descend(optimizer="momentum", iterations=20),
        lambda: gdviz.descend(batch_size=1, iterations=20),
        lambda: gdviz.descend(example="dosage", iterations=20),
        lambda: gdviz.descend(example="houses", update="sequential", iterations=20),
        lambda: gdviz.descend(lr=1e6),
        lambda: gdviz.descend(iterations=1),
        lambda: gdviz.descend(function="x^2", start=[3], lr=1e-9, iterations=9),
        lambda: gdviz.descend(iterations=0),
        lambda: [gdviz.descend(batch_size=n, epochs=4) for n in (1, 3)],
        recorded,
    ],
)
def test_every_click_of_any_run_shows_something_new(make):
    clicks = gdviz.animate(make()).scene.clicks()
    seen = [texts(click) for click in clicks]
    assert all(before != after for before, after in itertools.pairwise(seen))
    assert len({click.title for click in clicks}) == len(clicks) <= 13
    assert not re.search(r"\bnan\b", " ".join(each.notes + each.alt_text for each in clicks))


def figure(text):
    text = text.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--", "(),"))
    return Decimal(text.replace("×10", "e"))


@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
@pytest.mark.parametrize("scale", [1e-7, 1, 31_415.9])
def test_the_notes_add_up_as_printed(optimizer, scale):
    keywords = {"lr": 0.0123, "update": "simultaneous", "scale": "none", "iterations": 60}
    trace = gdviz.descend(X, scale * Y, optimizer=optimizer, **keywords)
    values, velocity = np.zeros(2), np.zeros(2)
    for row in range(60):
        residuals = scale * Y - values[0] * X - values[1]
        kept = 0.9 * velocity if optimizer == "momentum" else 0
        velocity = kept - 2 * np.array([residuals @ X, residuals.sum()])
        values = values - 0.0123 * velocity
        for parameter in (0, 1):
            lines = working(trace, row, parameter, PICTURE_WORDS)
            *sums, (factor, rate, step), (old, less, new) = (
                [figure(each) for each in line.split(": ")[1].split()[::2]] for line in lines
            )
            assert old - less == new and less == step
            assert float(new) == approx(values[parameter], rel=1e-3)
            assert is_round(factor * rate, step) and float(factor) == approx(
                velocity[parameter], rel=1e-3
            )
            assert all(is_round(m * before + d, after) for m, before, d, after in sums)


def is_round(exact, printed):
    """A whole number's last zeros may not be significant."""
    unit = Decimal(1).scaleb(printed.normalize().as_tuple().exponent)
    return abs(exact - printed) <= unit / 2


def test_no_product_is_claimed_for_a_step_that_is_none():
    notes = gdviz.animate(gdviz.descend(optimizer="adam", lr=0.1)).scene.clicks()[1].notes
    assert "× learning rate" not in notes and "0 − (−0.1) = 0.1" in notes


def test_a_lesson_has_each_scene_with_all_its_formulas_and_then_the_end(heights):
    lesson = gdviz.explain(heights)
    clicks, printed = lesson.scene.clicks(), str(lesson).splitlines()
    formulas = [line.strip() for line in printed if line.startswith("    ")]
    drawn = [each for click in clicks for each in click.drawing().marks]
    assert sum(getattr(mark, "maths", False) for mark in drawn) == len(formulas)
    assert set(formulas) <= {line for click in clicks for line in click.notes.splitlines()}
    assert not Picture(drawn).all("lit formula") and "iteration 131 of 131" in texts(clicks[-1])
    assert titles(gdviz.explain(heights, at="2,3")) == ["Iteration 2", "Iteration 3"]


def test_a_pdf_is_a_deck_unless_it_has_one_moment_or_a_storyboard(cli):
    def pages(options):
        cli(f"animate --size 800x800 -o a.pdf {options}")
        return [[round(n) for n in page.mediabox[2:]] for page in PdfReader("a.pdf").pages]

    assert pages("--iterations 1") == [[960, 540]] * 7
    assert pages("--at 0..1 --at end") == [[960, 540]] * 3
    assert pages("--at end") == [[800, 800]] and len(pages("--storyboard 2")) == 1


def test_another_shape_is_fitted_on_the_background(heights):
    gdviz.animate(heights, size="1080x1080", theme="dark", at=1).save("a.pptx", "a.png")
    slide = np.array(image(slides("a.pptx")[0]), int)
    assert (slide[:, :420] == [0x0D, 0x11, 0x17]).all() and (slide[:, 1500:] == slide[0, 0]).all()
    assert np.abs(slide[:, 420:1500] - np.array(Image.open("a.png"))[..., :3]).mean() < 0.5


@pytest.mark.parametrize(
    ("at", "rows"),
    [
        ("2, 0,2", [2, 0, 2]),
        ("0..2", [0, 1, 2]),
        (["7", "1..2", 0], [7, 1, 2, 0]),
        (range(0, 30, 10), [0, 10, 20]),
        (np.array([4, 5]), [4, 5]),
        (np.int64(4), [4]),
        ("129..END", [129, 130, 131]),
    ],
)
def test_moments_come_in_the_order_given(heights, at, rows):
    animation = gdviz.animate(heights, at=at)
    for click, row in zip(animation.scene.clicks(animation.options.at), rows, strict=True):
        assert f"iteration {row} of 131" in texts(click)


@pytest.mark.parametrize(
    "at",
    [
        -1, 1.5, True, "", "1,", "a", "1...3", "1..2..3", "5..2", "end..2", [], [[1]], {1: 2},
        range(10**30), "0..99999999999", itertools.count(),
    ],
)  # fmt: skip
def test_bad_moments_are_refused_at_once(heights, at):
    with pytest.raises(gdviz.GdvizError, match="--at"):
        gdviz.animate(heights, at=at)


def test_numbered_files_count_from_0_and_leave_others_alone(cli):
    for name in ("step-03.png", "step-004.png", "other-05.png"):
        Path(name).write_text("mine")
    result = cli("animate --size 400x300 --at 0 --at 5,end -o step-%02d.png --snippet-from a/b.md")
    cli("animate --size 400x300 --at 5 -o five.png")
    assert Path("step-01.png").read_bytes() == Path("five.png").read_bytes()
    assert re.findall(r"Wrote (\S+)", result.stderr) == [f"step-0{n}.png" for n in range(3)]
    assert re.findall(r"\]\((.*)\)", result.stdout) == [f"../step-0{n}.png" for n in range(3)]
    assert "Left step-03.png alone" in result.stderr and Path("step-03.png").read_text() == "mine"


def test_only_a_number_in_the_name_itself_numbers_it(heights):
    animation = gdviz.animate(heights)
    for name in ("100%.png", "my%20file.png", "my%20data.png", "5%discount.svg", "%d/a.png"):
        assert animation.files(name) == [Path(name)]
    assert animation.files("%d/100%_%03d.svg")[::12] == [
        Path("%d/100%_000.svg"),
        Path("%d/100%_012.svg"),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--at 0,1 -o a.png", '-o "a-%02d.png"'),
        ("--at 0 -o a.svg --at 1 -o b.svg", "several moments"),
        ("--at 0 -o a.pdf --at 1 -o b.pdf", "would be the same"),
        ("--at 0,1,9999 -o a-%d.png", "past the last"),
        ("--iterations 300 --at 0..end -o a.pptx", "limit of 200"),
        ("--at 0,1 -o a-%d.png -o a-%01d.png", "two of the outputs"),
        ("--at 0..2 -o data-%d.svg", "it is the input"),
        ("--at 0,1 -o a-%d.png -o b.pptx --max-size 200kB", "b.pptx cannot fit"),
        ("-o a-%d.gif", "can be numbered"),
        ("-o %d-%d.png", "one number"),
        ("--storyboard 4 -o a.pptx", "one page"),
        ("--snippet-from page.tex", "add --snippet"),
    ],
)
def test_what_cannot_be_done_is_said_and_nothing_is_written(cli, options, message):
    Path("data-1.svg").write_text("x,y\n1,2\n2,3\n3,5\n")
    assert message in cli(f"animate data-1.svg {options}", 2).stderr
    assert [each.name for each in Path().iterdir()] == ["data-1.svg"]


def test_options_for_words_need_no_picture(cli):
    assert "The first guess" in cli("explain --decimal-mark comma").stdout


def test_mathematics_leaves_a_picture_as_it_was_typed(heights):
    text = {"deck.when": r"$t$ = {iteration}", "counter": r"$t$ = {iteration}"}
    scene = gdviz.animate(heights, title=r"Rate $\alpha$", math=True, text=text).scene
    assert scene.title == r"Rate $\alpha$" and scene.caption(scene.key(0)).startswith("$t$ = 0")
    assert scene.clicks()[0].alt_text.startswith(r"Rate $\alpha$. $t$ = 0")
