"""The clock is the test's own, so nothing here depends on how quick the machine is."""

import io
import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gdviz
from gdviz.cli import bar, main
from gdviz.progress import Phase, phase, report, watched


class Terminal(io.StringIO):
    def isatty(self):
        return True


def screen(text):
    """The lines that a terminal is left showing."""
    lines = []
    for line in text.split("\n"):
        shown = ""
        for part in line.split("\r"):
            shown = part + shown[len(part) :]
        lines.append(shown.rstrip())
    return lines


def labels(text):
    drawn = (each.split("  ")[0] for each in text.split("\r") if each.rstrip().endswith(" s"))
    return list(dict.fromkeys(drawn))


@pytest.fixture
def on_terminal(monkeypatch):
    """All that a command writes, where each look at the clock takes so many seconds."""

    def run(line, seconds=2):
        terminal, clock = Terminal(), itertools.count(0, seconds)
        with monkeypatch.context() as patch:
            patch.setattr(bar.Bar.__init__, "__defaults__", (lambda: next(clock),))
            patch.setattr(sys, "stdout", terminal)
            patch.setattr(sys, "stderr", terminal)
            with pytest.raises(SystemExit):
                main(line.split())
        return terminal.getvalue()

    return run


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("trace a.csv -o a.json", ["Reading", "Choosing a rate", "Descending", "Saving"]),
        ("trace --lr 1", ["Diagnosing"]),
        ("animate a.csv --frames 2", ["Drawing"]),
        ("compare --vary lr=0.01,0.02", ["Run 1 of 2: Descending", "Run 2 of 2: Descending"]),
        (
            "animate --size 480x270 --frames 9 --max-size 30kB",
            ["Attempt 1: Drawing", "Attempt 2: Drawing"],
        ),
        ("check log.csv --lr 0.01", ["Reading", "Checking"]),
        ("diff run.json run.json", ["Reading", "Comparing"]),
        ("explain --worksheet answers -o a.txt", ["Explaining", "Drawing"]),
        ("explain", ["Explaining"]),
        ("play --frames 2 --iterations 1 --theme dark -o a.html", ["Descending", "Drawing"]),
        ("build --force", ["Figure 1 of 2: Saving", "Figure 2 of 2: Drawing"]),
        ("trace a.csv --x 9", ["Reading"]),
    ],
)
def test_a_slow_command_names_its_phases_and_leaves_only_its_messages(
    on_terminal, heights, line, expected
):
    Path("a.csv").write_text("a,b\n1,2\n2,?\n3,5\n4,9\n")
    Path("gdviz.toml").write_text(
        "[[figure]]\noutput = 'b.json'\n[[figure]]\noutput = 'b.png'\ndata = 'a.csv'\n"
    )
    heights.save("run.json")
    gdviz.descend(lr=0.01, iterations=5).save("log.csv")
    quick, slow = on_terminal(line, seconds=0), on_terminal(line)
    assert "\r" not in quick
    assert set(expected) <= set(labels(slow))
    assert screen(slow) == screen(quick)


def test_it_waits_and_is_not_redrawn_at_every_report():
    terminal, now = Terminal(), 0
    with watched(bar.Bar(terminal, lambda: now)), phase("draw"):
        for done in range(1, 201):
            now = done / 64
            report(done, 200)
    drawn = [each.rstrip() for each in terminal.getvalue().split("\r") if each.strip()]
    # From frame 96, at a second and a half, every seventh is over a tenth of a second later.
    assert len(drawn) == len(range(96, 201, 7))
    assert drawn[0] == "Drawing  [#########-----------]  48%  1 s"
    assert screen(terminal.getvalue()) == [""]


def test_a_large_file_is_announced_before_it_is_parsed(on_terminal, heights, monkeypatch):
    heights.save("run.json")
    monkeypatch.setattr("gdviz.files._SLOW_BYTES", 1000)
    assert labels(on_terminal("diff run.json run.json", seconds=0)) == ["Reading"]


@pytest.mark.parametrize(
    ("phases", "width", "expected"),
    [
        ([Phase("descend", 12_345)], 79, "Descending  iteration 12,345  3 s"),
        ([Phase("descend"), Phase("rate", 7, 20)], 79, "Choosing a rate  3 s"),
        ([Phase("figure", 0, 1), Phase("read")], 79, "Reading  3 s"),
        ([Phase("run", 1, 4), Phase("descend", 1, 4)], 40, "Run 2 of 4: Descending  25%  3 s"),
        ([Phase("run", 1, 4), Phase("descend", 1, 4)], 20, "25%  3 s"),
    ],
)
def test_the_line(phases, width, expected):
    assert bar.line(phases, 3.9, width) == expected


def test_python_prints_nothing(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(bar, "_DELAY", 0)
    gdviz.compare()
    assert terminal.getvalue() == ""


@pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")
def test_work_that_never_reports_still_shows_on_a_narrow_terminal_until_ctrl_c():
    import termios

    program = (
        "import signal, gdviz.cli.bar, gdviz.engine.planning as planning\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def for_ever(plan):\n"
        "    while True: pass\n"
        "planning.with_rates, gdviz.cli.bar._DELAY = for_ever, 0\n"
        "gdviz.cli.main(['trace'])"
    )
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 24))
    with subprocess.Popen([sys.executable, "-c", program], stderr=theirs) as process:
        os.close(theirs)
        text = ""
        while text.count("Choosing a rate") < 3:
            text += os.read(ours, 1000).decode()
        process.send_signal(signal.SIGINT)
        while "Interrupted" not in text:
            text += os.read(ours, 1000).decode()
    os.close(ours)
    assert process.returncode == 130
    assert max(map(len, text.split("\r"))) < 24
    assert "".join(screen(text)) == "Interrupted."
