import csv
import json

import numpy as np
import pytest

import gdviz
from gdviz.scene.panels.contour import ContourPanel
from gdviz.scene.timeline import Moment

YEARS = [1990, 2000, 2005, 2020], [1, 3, 2, 6]


@pytest.mark.parametrize("data", [(), YEARS], ids=["heights", "years"])
def test_the_classic_four(data):
    small, good, swinging, diverging = gdviz.compare(*data).traces
    statuses = [each.status for each in (small, good, swinging, diverging)]
    assert statuses == ["not-converged", "converged", "converged", "diverged"]
    assert good.iterations < swinging.iterations
    assert (swinging.steps[:9, 0] * swinging.steps[1:10, 0] < 0).all()


@pytest.mark.parametrize("penalty", [{}, {"l2": 0.5}])
def test_advice_works_for_one_who_never_asked_for_the_scale_of_the_race(penalty):
    small, *_, diverging = gdviz.compare(*YEARS, **penalty).traces
    for run in (small, diverging):
        cured = gdviz.descend(*YEARS, **penalty, **run.findings.advice.changes)
        assert cured.status == "converged"


def test_lists_advance_together_and_each_run_is_the_plain_one():
    race = gdviz.compare(vary={"lr-slope": [0.01, 0.02], "update": ["sequential", "simultaneous"]})
    assert race.labels == ("lr-slope 0.01, sequential", "lr-slope 0.02, simultaneous")
    gdviz.testing.assert_traces_close(
        race.traces[1], gdviz.descend(lr_slope=0.02, update="simultaneous")
    )


def test_every_format_of_the_table(cli):
    line = "compare --vary stop=together,separately --format "
    assert [row["iterations"] for row in json.loads(cli(line + "json").stdout)] == [131, 108]
    rows = list(csv.DictReader(cli(line + "csv").stdout.splitlines()))
    assert (rows[1]["status"], float(rows[1]["slope"])) == (
        "frozen",
        pytest.approx(0.6402976217775229, abs=1e-12),
    )
    assert cli(line + "markdown").stdout.splitlines()[1].startswith("| --- |")
    assert "height = 0.6403 × weight + 0.9504" in cli(line + "table").stdout


@pytest.mark.parametrize(
    ("vary", "count"), [("scale=none,standard", 2), ("loss=ssr,mse", 1), ("optimizer=gd,adam", 1)]
)
def test_runs_share_a_contour_only_on_one_surface(vary, count):
    panels = gdviz.compare(*YEARS, vary=vary, iterations=20).animate().scene.panels
    assert sum(isinstance(panel, ContourPanel) for panel in panels) == count


def test_a_finished_run_waits_on_the_shared_clock():
    short, long = gdviz.animate(
        gdviz.descend(iterations=5), gdviz.descend(iterations=50)
    ).scene.runs
    assert np.array_equal(short.position(Moment(30)), short.trace.values[5])
    assert np.array_equal(long.position(Moment(30)), long.trace.values[30])
    assert short.colour != long.colour


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--vary lr", "NAME=A,B,C"),
        ("--vary rate=1,2", "no descent option"),
        ("--vary lr=1,2 --vary loss=mse", "advance together"),
        ("--vary lr=1,fast", "'fast'"),
        ("--function ravine", "stability limit"),
        ("--lr 1", "--vary lr="),
    ],
)
def test_a_bad_comparison_is_refused(cli, line, message):
    assert message in cli(f"compare {line}", 2).stderr


def test_saved_runs_overlay_only_on_the_same_data(cli, heights):
    heights.save("a.json")
    gdviz.descend(lr=0.02).save("b.json")
    gdviz.descend(*YEARS).save("c.json")
    cli("render a.json b.json --frames 3")
    assert "different data" in cli("render a.json c.json", 2).stderr
