import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gdviz
from gdviz.lesson.script import script
from gdviz.text import COMMAND_WORDS


def lesson(*data, steps=1, **options):
    return " ".join(str(gdviz.explain(gdviz.descend(*data, **options), steps=steps)).split())


def test_the_published_arithmetic_appears_in_order():
    figures = (
        "15.81 -1.4 -8.74 -18.56 -28.7 -0.287 0.287 -2.513 -2.4798 -4.7354 -9.7282 -0.97282 0.97282"
    )
    assert re.search(".*".join(f"= {re.escape(each)} " for each in figures.split()), lesson())


def test_it_follows_the_update_order_and_the_loss():
    assert "already use the new slope, 0.287" in lesson()
    assert "still use the old slope, 0." in lesson(update="simultaneous")
    assert "(-28.7) / 3 = -9.5667" in lesson(loss="mse")
    assert "(-14.35) / 3 = -4.7833" in lesson(loss="half-mse")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": "standard"},
        {"example": "dosage"},
        {"example": "dosage", "scale": "standard", "update": "sequential"},
        {"example": "houses"},
        {"model": "polynomial"},
    ],
    ids=str,
)
def test_the_terms_add_up_to_the_traces_derivative(options):
    trace = gdviz.descend(iterations=2, **options)
    sums = [
        slide
        for slide in script(trace, 2, COMMAND_WORDS)
        if slide.caption[0].key.startswith("slide.terms")
    ]
    assert len(sums) >= 2
    for slide in sums:
        *terms, total = (
            float(formula.plain(COMMAND_WORDS).rpartition("= ")[2])
            for formula in slide.formulas[1:]
        )
        wanted = trace.derivatives[slide.visual.row, slide.visual.parameter]
        assert total == pytest.approx(wanted, rel=1e-4)
        divisor = 1 if trace.problem.convention == "ssr" else 3
        assert sum(terms) / divisor == pytest.approx(wanted, abs=1e-4 * np.abs(terms).sum())


def test_more_steps_many_rows_several_features_and_a_network():
    assert "Iteration 2" in lesson(steps=3) and "Iteration 2" not in lesson(steps=2)
    assert "and 97 more" in lesson(range(100), range(100))
    assert all(f"d half MSE / d {name} =" in lesson(example="houses") for name in ("w1", "w4", "b"))
    assert re.search(
        r"d SSR/d w3 = .*d SSR/d w1 = sum of -2 \* residual \* w3 \* a1' \* x",
        lesson(example="dosage", iterations=5),
    )


def test_squares_are_square(heights):
    scene = gdviz.explain(heights).scene
    number = next(
        n
        for n, slide in enumerate(script(heights, 1, COMMAND_WORDS))
        if slide.visual.kind == "squares"
    )
    sides = [
        np.ptp(mark.points, axis=0)
        for mark in scene.figure(number)[0].marks
        if mark.role == "square"
    ]
    assert np.array(sides) / sides[0][0] == pytest.approx(
        np.array([[1.4] * 2, [1.9] * 2, [3.2] * 2]) / 1.4
    )


def test_markdown_has_its_figures_beside_it_and_names_as_text():
    gdviz.explain(gdviz.descend({"$a$ <b>*": [1, 2, 4], "y": [1, 3, 4]})).save("notes/my lesson.md")
    text = Path("notes/my lesson.md").read_text("utf-8")
    figures = re.findall(r"!\[.*\]\((.*)\)", text)
    assert len(figures) == 19
    assert all(Image.open(Path("notes", name.replace("%20", " "))).width >= 720 for name in figures)
    assert text.count("\n\n$$\n") >= 10 and "```" not in text
    assert r"<span>\$</span>a<span>\$</span> &lt;b&gt;\*" in text and "<b>" not in text


@pytest.mark.parametrize("options", [{"optimizer": "adam"}, {"function": "x^2"}, {"iterations": 0}])
def test_a_run_that_it_cannot_explain_is_refused(options):
    with pytest.raises(gdviz.GdvizError, match="The lesson"):
        lesson(**options)


LABELS = [1, 2, 4], [0, 1, 0]


def test_logistic_regression_is_worked_through():
    text = lesson(*LABELS, model="logistic", lr=0.6, steps=2)
    # From zeros the derivatives are 0.5 and 1/6, so the next scores are -0.3 x - 0.1.
    figures = [
        "-ln(0.5) = 0.69315",
        "-1 * (-0.5) * 4 = 2",
        "d log loss/d slope = (1.5) / 3 = 0.5",
        "= 0 - 0.3 = -0.3",
        "1 - sigmoid(-0.7) = 0.66819",
    ]
    assert re.search(".*".join(map(re.escape, figures)), text)
    assert "square" not in text and "diverges" not in text


def test_a_batch_uses_only_its_own_rows():
    text = lesson(update="simultaneous", lr=0.01, batch_size=2, no_shuffle=True, steps=2)
    first, _, second = text.partition("Iteration 1")
    assert "batch SSR = 5.57" in first and "d SSR/d slope = -10.14" in first
    assert "3.2 - (0.1014 * 2.9 + 0.066) = 2.8399" in second and "1.4 -" not in second


def test_momentum_carries_the_old_velocity():
    text = lesson(update="simultaneous", lr=0.01, optimizer="momentum", steps=None)
    assert "= 0.9 * (-28.7) + (-19.211) = -45.041" in text
    assert "= 0.287 - (-0.45041) = 0.73741" in text  # As PyTorch has it.


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"loss": "mse"},
        {"loss": "half-mse", "scale": "standard"},
        {"scale": "standard", "unscaled_penalty": True},
        {"batch_size": 2},
        {"model": "logistic", "batch_size": 2},
        {"model": "network", "loss": "log", "hidden": "2x2"},
    ],
    ids=str,
)
def test_every_line_of_a_penalised_lesson_is_right_as_printed(options):
    trace = gdviz.descend(*LABELS, l2=1.5, start="random", iterations=3, **options)
    lines = [line.strip() for line in str(gdviz.explain(trace)).splitlines()]
    sums = [
        found for line in lines if (found := re.fullmatch(r"=? ?([-+*/^()\d. e]+) = (\S+)", line))
    ]
    sums = [found for found in sums if "..." not in found[0]]
    assert len(sums) > 12 and any("d penalty/d" in line for line in lines)
    for found in sums:
        worked = float(gdviz.descend(function=f"{found[1]} + 0 * x", lr=1, iterations=0).loss[0])
        assert worked == pytest.approx(float(found[2]), rel=3e-4, abs=2e-4), found[0]
