"""What the playground answers to each move, held against descents worked out by hand."""

import json
import shlex
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdviz
from gdviz.engine import run
from gdviz.web.playground.setup import Setup

import by_hand
from by_hand import LINE, PASSED, X, Y
from kinds import TWO_LABELS, dated
from playing import Student, texts_on

LIMIT = 1 / np.linalg.eigvalsh([[X @ X, X.sum()], [X.sum(), len(X)]]).max()


def axes_of(answer):
    """The plots' boxes, and every tick."""
    rules = [each for each in answer["frame"]["primitives"] if each[0] == "rules"]
    return answer["areas"], rules


def test_the_rates_slider_is_on_a_log_scale_with_the_true_limit_marked():
    student = Student(LINE, lr=0.01)
    knob = student.knob("rate")
    assert knob["value"] == approx(-2) and 10 ** knob["mark"]["value"] == approx(LIMIT)
    assert knob["min"] <= -5 and knob["max"] > knob["mark"]["value"] + 0.2
    for rate, status in ((0.024, "converged"), (0.026, "diverged")):
        assert (rate < LIMIT) == (status == "converged")
        student.slide("rate", np.log10(rate) + 0.001)
        assert student.finish()["verdict"]["status"] == status
        assert student.trace()["values"][:9] == approx(by_hand.descent(8, rate))
        assert {end: student.knob("rate")[end] for end in ("min", "max")}.items() < knob.items()
    assert "0.025" in student.answer["verdict"]["detail"]
    assert "--" not in student.answer["verdict"]["detail"]


def test_the_limit_follows_the_samples_and_is_not_claimed_for_adam():
    student = Student(LINE, lr=0.01)
    student.do(kind="remove", index=5)
    x = X[:5]
    limit = 1 / np.linalg.eigvalsh([[x @ x, x.sum()], [x.sum(), 5]]).max()
    assert 10 ** student.knob("rate")["mark"]["value"] == approx(limit)
    student.choose("optimizer", "adam")
    assert student.knob("rate")["mark"] is None


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov"])
def test_momentum_that_takes_turns_gets_a_rate_that_works_and_a_true_limit(optimizer):
    student = Student()
    assert student.choose("optimizer", optimizer)["verdict"]["status"] == "converged"
    limit = 10 ** student.knob("rate")["mark"]["value"]
    for factor in (0.98, 1.02):
        rates = {"lr_slope": factor * limit, "lr_intercept": 10 * factor * limit}
        loss = gdviz.descend(optimizer=optimizer, iterations=6000, **rates).loss
        assert (loss[-100:].max() > loss[0]) == (factor > 1)


def test_a_rate_is_kept_if_it_suits_the_next_optimizer_and_a_round_trip_changes_nothing():
    student = Student(LINE, lr=0.01)
    assert student.choose("optimizer", "momentum")["address"] == "optimizer=momentum"
    student = Student()
    student.choose("optimizer", "adam")
    assert student.choose("optimizer", "gd")["command"] == "gdviz animate"


def test_the_length_can_be_set_as_the_advice_has_it():
    student = Student(LINE, lr=1e-4)
    assert (
        student.do(kind="type", knob="max_iterations", value="1,200")["address"]
        == "max_iterations=1200"
    )
    student = Student(LINE, lr=1e-4, batch_size=2, epochs=2)
    assert student.knob("iterations")["text"] == "6"
    student.slide("iterations", 1.5)
    assert len(student.trace()["steps"]) == 32


def test_two_rates_keep_their_ratio_and_a_rate_can_be_typed():
    student = Student()
    assert student.do(kind="type", knob="rate", value="0,02")["address"] == (
        "lr_slope=0.02&lr_intercept=0.2"
    )
    for text in ("fast", "-1", "0", "", "nan", "1e999"):
        answer = student.do(kind="type", knob="rate", value=text)
        assert "cannot be" in answer["refusal"] and student.knob("rate")["text"] == "0.02"


def test_a_move_keeps_the_rate_and_the_scale_that_gdviz_chose():
    data = {"year": 2000 + X, "price": Y}
    student, chosen = Student(data), gdviz.descend(data).settings
    student.do(kind="remove", index=0)
    assert chosen.scale == "standard" and student.trace()["settings"]["lr"] == chosen.lr
    student.slide("rate", -2)
    assert student.trace()["settings"]["scale"] == "standard"


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_start_lands_where_the_ticks_say(scale):
    student = Student({"year": 2000 + X, "price": Y} if scale != "none" else LINE, scale=scale)
    point = student.point("start", 0.8, 0.6)
    answer = student.drag(kind="start", point=point)
    assert answer["handles"][0]["point"] == approx(point, abs=1.1)
    assert student.trace()["values"][0] == approx([0.8, 0.6], abs=0.03)


def test_a_fixed_parameter_stays_and_a_lone_one_is_dragged_on_its_curve():
    student = Student(LINE, fix="intercept=1")
    student.do(kind="start", point=student.point("start", 0.5, 9))
    assert student.trace()["values"][0] == approx([0.5, 1], abs=0.01)
    student = Student(function="(x-1)^2", start="x=3")
    student.do(kind="start", point=student.point("start", 2, 0))
    assert student.trace()["values"][0] == approx([2], abs=0.02)


def test_samples_are_moved_added_and_removed():
    student = Student(LINE, lr=0.01)
    student.do(kind="sample", index=1, point=student.point("sample", 1.2, 4))
    student.do(kind="sample", point=student.point("sample", 3.5, 1))
    student.do(kind="remove", index=0)
    rows, trace = [[1.2, 4], *zip(X[2:], Y[2:], strict=True), [3.5, 1]], student.trace()
    assert np.array(trace["data"]) == approx(np.array(rows), abs=0.02)
    assert trace["values"][-1] == approx(np.polyfit(*np.transpose(trace["data"]), 1), abs=0.01)
    refusals = [student.do(kind="remove", index=0)["refusal"] for _ in range(5)]
    assert refusals == [None] * 4 + ["At least 2 samples must stay."]


def test_a_label_stays_one_of_the_two():
    student = Student({"size": X, "passed": PASSED}, model="logistic")
    left, top, _, bottom = student.answer["areas"]["sample"]
    student.do(kind="sample", index=0, point=[left + 20, 0.7 * top + 0.3 * bottom])
    assert [row[1] for row in student.trace()["data"]] == [1, *PASSED[1:]]
    student = Student(TWO_LABELS, model="logistic", iterations=9)
    for label in "01":
        student.choose("label", label)
        student.do(kind="sample", point=student.point("sample", 2, 1))
        assert student.trace()["data"][-1] == approx([2, 1, int(label)], abs=0.03)


def test_large_data_has_no_samples_to_drag():
    x = np.linspace(0, 1, 301)
    assert list(Student({"x": x, "y": x**2}).answer["areas"]) == ["start"]


@pytest.mark.parametrize("options", [{}, {"optimizer": "momentum"}, {"example": "overfit"}])
@pytest.mark.parametrize("is_pinned", [False, True])
def test_the_axes_hold_still_during_a_drag(options, is_pinned):
    student = Student(**options, max_iterations=400)
    student.do(kind="pin", isPinned=is_pinned)
    areas, (_, top, right, bottom) = student.answer["areas"], student.answer["areas"]["sample"]
    moves = [student.slide("rate", position) for position in (-6, -3, -1.5, 1)]
    moves += [student.drag(kind="sample", index=0, point=[right, y]) for y in (top, bottom)]
    moves += [student.drag(kind="start", point=[x, 200]) for x in (0, 2000)]
    assert all(axes_of(each) == axes_of(moves[0]) for each in moves) and moves[0]["areas"] == areas
    assert len({json.dumps(each["frame"]) for each in moves}) >= 6


def test_a_drag_may_split_a_panel_into_two_facets():
    student = Student(by_hand.PLANE, panels="contour,parabola,weights", iterations=9)
    student.do(kind="pin", isPinned=True)
    assert sum(text.startswith("The path") for text in texts_on(student.slide("l2", 0))) == 2


def test_a_plot_that_was_dragged_on_stays_until_it_is_outgrown():
    student = Student(LINE, lr=0.01)
    before = student.point("start", 0.5, 0.5)
    student.drag(kind="start", point=before)
    student.finish()
    assert student.point("start", 0.5, 0.5) == approx(before)
    student.drag(kind="start", point=[2000, 0])
    student.finish()
    assert student.point("start", 0.5, 0.5) != approx(before, abs=5)


def test_a_long_run_is_previewed_without_an_outcome_and_can_be_called_off():
    student = Student(LINE, lr=0.01)
    answer = student.slide("rate", -7)
    assert answer["verdict"]["headline"] == "Still going after 300 iterations…"
    assert not any("converged" in text.lower() for text in texts_on(answer))
    asked = []
    assert student.ask(lambda: asked.append(1) or len(asked) > 3, kind="finish") == {
        "isStale": True
    }
    assert len(asked) == 4
    assert student.slide("rate", -2)["address"] == ""


def test_each_frame_of_the_run_can_be_asked_for():
    student = Student(LINE, lr=0.01, iterations=30)
    timeline, (slope, _) = student.answer["timeline"], by_hand.descent(7)[-1]
    number = timeline["entries"][timeline["stops"][7]["entry"]][1]
    caption = student.ask(kind="frame", number=number)["frame"]["caption"]
    assert caption.startswith(f"iteration 7 of 30\nslope {slope:.6g},")
    student.slide("rate", -3)
    assert student.ask(kind="frame", number=number) == {"isStale": True}


def test_a_pinned_run_stays_beside_the_next_until_a_reset():
    student = Student(LINE, lr=0.01)
    student.do(kind="pin", isPinned=True)
    answer = student.choose("optimizer", "momentum")
    assert {"now, momentum", "pinned, plain descent"} <= set(texts_on(answer))
    answer = student.do(kind="reset")
    assert (answer["address"], answer["isPinned"]) == ("", False)


@pytest.mark.parametrize(
    ("data", "options", "names"),
    [
        (LINE, {}, "degree batch_size scale l2 l1"),
        (LINE, {"model": "network", "iterations": 9}, "hidden activation batch_size scale l2 l1"),
        (by_hand.PLANE, {"optimizer": "momentum"}, "momentum batch_size scale l2 l1"),
        (None, {"function": "ravine"}, ""),
    ],
)
def test_the_knobs_suit_the_model_and_every_choice_works(data, options, names):
    options = {"iterations": 9} | options
    student = Student(data, **options)
    assert [e["name"] for e in student.answer["knobs"]] == [
        "rate",
        "optimizer",
        *names.split(),
        "iterations",
    ]
    for knob in student.answer["knobs"]:
        for value, _ in knob.get("choices", ())[-3:]:
            assert student.choose(knob["name"], value)["refusal"] is None
            assert student.knob(knob["name"])["value"] == value
    assert student.choose("chosen-rate", "")["refusal"] is None


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_a_penaltys_slider_goes_from_off_to_overwhelming(penalty):
    student = Student(LINE)
    knob = student.knob(penalty)
    student.slide(penalty, knob["max"])
    student.choose("chosen-rate", "")
    assert abs(student.trace()["result"]["slope"]) < 0.05
    student.slide(penalty, knob["min"])
    assert penalty not in student.trace()["settings"]


def edit(student):
    left, top, right, bottom = student.answer["areas"]["sample"]
    student.do(kind="sample", index=1, point=[0.4 * left + 0.6 * right, 0.7 * top + 0.3 * bottom])


def move_start(student):
    left, top, right, bottom = student.answer["areas"]["start"]
    student.do(kind="start", point=[0.7 * left + 0.3 * right, 0.6 * top + 0.4 * bottom])


def compare(student):
    student.do(kind="pin", isPinned=True)
    student.choose("optimizer", "adam")


NAMES = {"=SUM(A1); rm 'x' $(y)": X, "2020": Y}
SESSIONS = {
    "untouched": (None, {}, lambda e: None),
    "an example's rates": (None, {"theme": "dark"}, lambda e: e.slide("rate", -1.7)),
    "an edited example": (None, {"notation": "wb"}, edit),
    "another degree": (None, {"max_iterations": 50}, lambda e: e.choose("degree", "3")),
    "other units": (
        None,
        {"example": "dosage", "iterations": 9},
        lambda e: e.choose("hidden", "4x4"),
    ),
    "scaled": (None, {"example": "houses"}, lambda e: e.choose("scale", "standard")),
    "held out": (None, {"example": "overfit", "max_iterations": 50}, edit),
    "a file": (
        "my data.csv",
        {"x": "b", "y": "a", "validation": 0.3, "panels": "contour"},
        move_start,
    ),
    "a comparison": ("my data.csv", {"title": "It's $5", "size": "480x270"}, compare),
    "a function": (None, {"function": "-x + x^2 + y^2"}, move_start),
    "odd names": (NAMES, {"batch_size": 2, "no_shuffle": True, "epochs": 3}, edit),
    "dates": (dated("h", 7), {}, edit),
    "labels": (TWO_LABELS, {"model": "logistic", "iterations": 9}, edit),
    "signs": ({"1": X, "2": 2 * PASSED - 1}, {"model": "logistic", "iterations": 9}, edit),
}


@pytest.mark.parametrize("name", SESSIONS)
def test_the_command_and_the_address_both_give_the_run_on_the_screen(cli, name):
    Path("my data.csv").write_text(
        "a,b\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
    )
    data, options, moves = SESSIONS[name]
    student = Student(data, **options)
    moves(student)
    answer, shown = student.finish(), student.trace()
    if answer["needsData"]:
        for file, _ in answer["downloads"]:
            Path(file).write_bytes(student.download(file))
    *traces, last = (shlex.split(line)[1:] for line in answer["command"].splitlines())
    for line in traces:
        cli(line)
    cli([*last, "--at", "0", "-o", "a.svg"])
    if not traces:
        assert last[0] == "animate"
        picture = {"--theme", "--notation", "--panels"}
        kept = [e for before, e in pairwise(last) if not picture & {before, e}]
        cli(["trace", *kept, "-o", "current.json"])
    again = json.loads(Path("current.json").read_text("utf-8"))
    assert all(again[each] == shown[each] for each in ("data", "values", "status"))
    assert Student(data, answer["address"], **options).trace() == shown


@pytest.mark.parametrize(
    "address",
    [
        "lr=-1",
        "lr=1e",
        "style=/etc/hosts",
        "validation=a.csv",
        "function=x",
        "samples=1,2;3",
        "theme=x",
        "pinned=1&pinned.y=1",
        "start=nothing=1",
        "samples=nan,1;2,3",
    ],
)
def test_a_bad_address_is_refused_in_words(address):
    assert Student(LINE, address).answer["error"].endswith((".", "?"))


def test_one_rate_typed_into_the_address_replaces_both():
    assert Student(address="lr=0.02").trace()["steps"][0][0] == approx(-0.02 * 28.7)


@pytest.mark.parametrize(
    ("data", "options"),
    [(dated("h", 7), {"validation": 0.25}), (TWO_LABELS, {"model": "logistic", "iterations": 9})],
)
def test_a_setup_comes_whole_through_json(data, options):
    setup = gdviz.play(data, **options).setup
    again = Setup.from_dict(json.loads(json.dumps(setup.to_dict())))
    first, second = ("".join(run(e.data, e.settings).text("json")) for e in (setup, again))
    assert json.loads(first) | {"chosen": []} == json.loads(second) | {"chosen": []}
