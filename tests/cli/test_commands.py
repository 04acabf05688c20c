import json
import os
import shlex
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from PIL import Image

from gdviz.cli import main

GDVIZ = [sys.executable, "-m", "gdviz"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and a shell")


def test_the_main_job(cli):
    result = cli("animate --lr-slope 0.01 --lr-intercept 0.1 --frames 10")
    with Image.open("output/descent.gif") as image:
        assert (image.size, image.n_frames) == ((960, 540), 10)
    assert result.stdout == ""
    assert "Converged after 131 iterations" in result.stderr and "Drawing" not in result.stderr


def test_trace_prints_results_and_summarises_on_standard_error(cli):
    table = cli("trace")
    assert len(table.stdout.splitlines()) == 17 and "..." in table.stdout
    assert "above the exact minimum of 0.4446154" in table.stderr
    assert json.loads(cli("trace --format json").stdout)["status"] == "converged"
    assert len(cli("trace --format csv").stdout.splitlines()) == 133
    assert cli("trace -o a.json -o a.csv").stdout == ""
    assert "Diverged" in cli("trace --lr 1").stderr


def test_repeated_options(cli):
    line = (
        "trace --example houses --x size --x 4 --start size=1 --fix age=2 --iterations 0 "
        "--format json"
    )
    assert json.loads(cli(line).stdout)["result"] == {"size": 1, "age": 2, "intercept": 0}


def test_a_saved_trace_renders_like_the_run(cli):
    cli("trace -o run.json")
    cli("render run.json --frames 5 -o saved.gif")
    cli("animate --frames 5 -o direct.gif")
    assert Path("saved.gif").read_bytes() == Path("direct.gif").read_bytes()


def test_guessed_columns_and_dropped_rows_are_announced(cli):
    Path("a.csv").write_text("a,b\n1,2\n2,?\n3,5\n")
    words = cli("trace a.csv").stderr
    assert "Left out 1 row" in words and "Fitted 'b' against 'a'" in words


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("animate -o a.txt", "end its name"),
        ("animate -o folder.gif", "is a folder"),
        ("animate -o file/a.gif", "not a folder"),
        ("animate --size 9000x9000", "pixels is past the limit"),
        ("animate --size big", "--size takes"),
        ("animate --frames 99999", "limit of 20,000"),
        ("animate --duration 3000", "frames is past the limit"),
        ("animate --at 3", "makes a still"),
        ("animate --at 999 -o a.png", "past the last iteration"),
        ("animate --theme blue", "light, dark"),
        ("animate --max-size lots", "500kB"),
        ("animate absent.csv", "Cannot read absent.csv"),
        ("trace --start slope", "NAME=VALUE"),
        ("trace -o a.gif", ".json or .csv"),
        ("render file", "not a whole JSON trace"),
        ("compare --theme dark", "add -o"),
    ],
)
def test_bad_usage_exits_2_with_its_cause_and_writes_nothing(cli, line, message):
    Path("folder.gif").mkdir()
    Path("file").touch()
    assert message in cli(line, 2).stderr
    assert len(list(Path().rglob("*"))) == 2


@pytest.mark.parametrize(
    ("language", "name", "start"),
    [
        ("md", "a b.gif", r"![Gradient descent. Fitting y to &lt;x\]"),
        ("rst", "a.gif", ".. image:: a.gif\n   :alt: Gradient"),
        ("html", "a.gif", '<img src="a.gif" alt="Gradient descent. Fitting y to &lt;x]'),
        ("md", "a.mp4", "[![Gradient descent."),
        ("html", "a.mp4", '<video src="a.mp4"'),
    ],
)
def test_snippets_carry_alt_text_as_text(cli, language, name, start):
    arguments = ["animate", "-", "--frames", "2", "--snippet", language, "-o", name]
    markup = cli(arguments, input="<x],y\n1,2\n2,4\n3,5\n").stdout
    assert markup.startswith(start) and "Converged after" in markup


def test_examples_and_help(cli):
    assert all(name in cli("examples").stdout for name in ("heights", "houses", "dosage"))
    assert all(
        f"\n{group}:\n" in cli("animate --help").stdout for group in ("Data", "Descent", "Picture")
    )


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "matplotlib"}),
        (["trace"], {"matplotlib", "PIL", "chardet", "gdviz.data.text", "gdviz.cli.play"}),
        (["explain"], {"matplotlib", "gdviz.recording"}),
    ],
)
def test_heavy_libraries_load_only_when_needed(python, arguments, unwanted):
    program = (
        f"import sys, gdviz.cli; gdviz.cli.main({arguments}, standalone_mode=False); "
        f"print({unwanted} & set(sys.modules))"
    )
    assert python(program).endswith("set()")


def test_a_console_without_unicode():
    done = subprocess.run(
        [*GDVIZ, "trace"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, b"height = 0.6409" in done.stderr) == (0, True)


def test_shell_completion(cli):
    variables = {
        "_GDVIZ_COMPLETE": "bash_complete",
        "COMP_WORDS": "gdviz animate --optimizer ad",
        "COMP_CWORD": "3",
    }
    assert cli([], env=variables, prog_name="gdviz").stdout.split() == [
        "plain,adagrad",
        "plain,adam",
    ]


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_being_stopped_leaves_the_old_file_whole_and_no_draft(name):
    Path("a.gif").write_text("old")
    restore = partial(signal.signal, getattr(signal, name), signal.SIG_DFL)
    process = subprocess.Popen(
        [*GDVIZ, "animate", "--frames", "9000", "-o", "a.gif"],
        stderr=subprocess.PIPE,
        preexec_fn=restore,
    )
    while process.poll() is None and not any(
        path.stat().st_size > 9000 for path in Path().iterdir()
    ):
        time.sleep(0.05)
    process.send_signal(getattr(signal, name))
    assert (process.communicate()[1].strip(), process.returncode) == (b"Interrupted.", 130)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.gif": "old"}


@posix_only
@pytest.mark.parametrize("line", ["trace", "trace --format json", "explain", "examples", "--help"])
@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left"), (">&-", "Bad file descriptor")]
)
def test_a_full_or_closed_standard_output_is_a_plain_error(line, redirection, cause):
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    done = subprocess.run(
        f"{shlex.join(GDVIZ)} {line} {redirection}", shell=True, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert done.stderr.startswith(f"Error: Cannot write to standard output: {cause}")
    assert done.stderr.count("\n") == 1


@posix_only
def test_a_reader_that_leaves_is_no_error_and_no_difference():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*GDVIZ, "trace"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_a_picture_needs_no_standard_stream():
    command = f"{shlex.join(GDVIZ)} animate --frames 2 -o a.gif <&- >&- 2>&-"
    assert subprocess.run(command, shell=True).returncode == 0
    with Image.open("a.gif") as image:
        assert image.n_frames == 2


def test_a_formula_is_no_wildcard_on_windows(monkeypatch, capsys):
    Path("x.docx").touch()
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["gdviz", "trace", "--function", "x*x"])
    main(standalone_mode=False)
    assert "f(x) = x*x" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--function x^2 --l2 1", "--l2 needs data"),
        ("--function x^2 --epochs 3", "--epochs needs data"),
        ("--function x^2 --validation 0.2", "--validation needs data"),
        ("--epochs 3 --iterations 3", "not both"),
        ("--example xor --batch-size 1 --epochs 100000", "past the limit"),
        ("--no-shuffle", "needs a --batch-size"),
        ("--unscaled-penalty", "needs a penalty"),
        ("--l1 1 --stop separately", "only rests at 0"),
        ("--l2 -1", "a number from 0"),
        ("--validation 25", "a fraction of the rows below 1"),
        ("--validation 0.9", "leaves no row to train on"),
        ("--validation missing.csv", "Cannot read missing.csv"),
        ("--schedule step:10", "step:SIZE:GAMMA"),
        ("--schedule exponential:1.1", "up to 1"),
        ("--loss log", "scores a probability"),
        ("--model network --loss log", "two labels"),
        ("--model network --hidden 4x4x4x4", "3 layers"),
        ("--example xor --model network --degree 2", "polynomial or logistic"),
    ],
)
def test_a_combination_that_makes_no_sense_is_refused_with_the_reason(cli, line, reason):
    assert reason in cli(f"trace {line}", 2).stderr


@pytest.mark.parametrize(
    "starts",
    ["x=1 y=2,x=-3 y=1e-1", "x=1:y=2,y=0.1:x=-3", "x=1;y=2, x=-3;y=.1", "x=1,y=2;x=-3,y=0.1"],
)
def test_compare_varies_a_start_of_several_coordinates(cli, starts):
    line = ["compare", "--function", "ravine", "--iterations", "0", "--format", "json"]
    rows = json.loads(cli([*line, "--vary", f"start={starts}"]).stdout)
    assert [row["result"] for row in rows] == [{"x": 1, "y": 2}, {"x": -3, "y": 0.1}]
