import os
import re
from pathlib import Path

import pytest
from PIL import Image

import gdviz

DATA = "a,b\n1,2\n3,5\n4,4\n"


@pytest.fixture(autouse=True)
def data(in_empty_folder, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path.cwd()))
    Path("v.csv").write_text(DATA, newline="")
    yield
    assert Path("v.csv").read_text() == DATA


@pytest.mark.parametrize(
    "line",
    [
        "trace v.csv -o ./v.csv",
        "trace v.csv -o new/../v.csv",
        "trace v.csv --output=~/v.csv",
        "trace ~/v.csv -o first.json -o v.csv",
        "trace - -o v.csv",
    ],
)
def test_no_spelling_of_the_input_is_written(cli, line):
    assert "it is the input" in cli(line, 2, input=DATA).stderr
    assert [path.name for path in Path().iterdir()] == ["v.csv"]


def test_a_pipe_may_have_filtered_the_file_that_it_came_from(cli):
    assert "may be the piped input" in cli("trace - -o v.csv", 2, input=DATA[:-4]).stderr
    for _ in range(2):
        cli("trace - -o run.csv", input=DATA)


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_pipe_with_a_name_is_still_a_pipe(cli):
    reading, writing = os.pipe()
    os.write(writing, DATA.encode())
    os.close(writing)
    assert "it is the input" in cli(f"trace /dev/fd/{reading} -o v.csv", 2).stderr
    os.close(reading)


def test_a_manifest_knows_the_home_folder_and_a_lessons_images():
    Path("sub").mkdir()
    manifest = Path("sub/gdviz.toml")
    manifest.write_text('[[figure]]\ndata = "~/v.csv"\noutput = "~/a.png"\nsize = "320x180"')
    assert gdviz.build(manifest) == {"~/a.png": "built"} and Path("a.png").exists()
    manifest.write_text(
        '[[figure]]\ncommand = "explain"\noutput = "l.md"\n[[figure]]\noutput = "l-figure-01.png"'
    )
    with pytest.raises(gdviz.GdvizError, match=r"an image of l\.md"):
        gdviz.build(manifest)


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    "line",
    [
        "trace v.csv -o out.json",
        "animate v.csv -o out.gif",
        "compare v.csv -o out.png",
        "explain v.csv -o out.md",
        "check log.csv v.csv --lr 0.01 -o out.gif",
    ],
)
def test_no_command_writes_through_a_link_to_its_data(cli, link, line):
    gdviz.descend("v.csv", lr=0.01, iterations=5).save("log.csv")
    link("v.csv", line.split()[-1])
    assert "it is the input" in cli(line, 2).stderr


def test_a_log_a_trace_and_another_figures_data_are_inputs_too(cli):
    trace = gdviz.descend("v.csv", lr=0.01, iterations=5)
    Path("log.html").write_text("".join(trace.text("csv")))
    Path("run.svg").write_text("".join(trace.text("json")))
    Path("table.md").write_text(DATA)
    Path("gdviz.toml").write_text(
        '[[figure]]\ncommand = "explain"\noutput = "table.md"\n'
        '[[figure]]\ndata = "table.md"\noutput = "a.png"\n'
    )
    for line in (
        "check log.html v.csv --lr 0.01 -o log.html",
        "render run.svg -o run.svg",
        "build",
    ):
        assert "it is the input" in cli(line, 2).stderr


def test_python_refuses_too_even_from_another_folder(monkeypatch):
    home = Path.cwd()
    traces = [gdviz.descend("v.csv"), gdviz.compare("v.csv").traces[1]]
    recorder = gdviz.record("v.csv")
    recorder.add(slope=0, intercept=0)
    with monkeypatch.context() as patch:
        patch.chdir(home.parent)
        for trace in (*traces, recorder.trace):
            with pytest.raises(gdviz.GdvizError, match="it is the input"):
                trace.save(home / "v.csv")


def test_an_earlier_output_or_a_copy_of_the_input_may_be_replaced(cli):
    Path("copy.csv").write_text(DATA)
    cli("trace v.csv -o copy.csv")
    cli("trace - -o copy.csv", input=DATA)
    assert Path("copy.csv").read_text().startswith("iteration,")


def test_a_trace_saves_to_its_own_file_only_if_that_changes_nothing(heights):
    heights.save("run.json")
    gdviz.load("run.json").save("run.json")
    Path("run.json").write_text(Path("run.json").read_text().replace("{", '{"mine": 1,', 1))
    with pytest.raises(gdviz.GdvizError, match="it is the input"):
        gdviz.load("run.json").save("run.json")


def write_lesson(trace, steps):
    notes = gdviz.explain(trace, steps=steps, size="320x180").save("a.md")
    return set(re.findall(r"\((a-figure.*\.png)\)", Path("a.md").read_text("utf-8"))), notes


def pictures():
    return {path.name for path in Path().glob("*.png")}


def test_a_shorter_lesson_removes_only_its_own_spare_figures(heights):
    long, _ = write_lesson(heights, 3)
    assert pictures() == long
    edited = Path(max(long))
    edited.write_bytes(edited.read_bytes().replace(b"IDAT", b"IDAt", 1))
    Path("a-figure-99.png").write_bytes(Path("a-figure-01.png").read_bytes())
    short, notes = write_lesson(heights, 1)
    assert len(short) < len(long) - 1
    assert (pictures(), notes) == (short | {edited.name, "a-figure-99.png"}, [])


def test_a_lesson_steps_round_a_picture_that_is_not_its_own(heights):
    Path("a-figure-02.png").write_bytes(b"mine")
    for _ in range(2):
        linked, notes = write_lesson(heights, 1)
        assert "a-figure-02-2.png" in linked and pictures() == linked | {"a-figure-02.png"}
        assert "Left a-figure-02.png alone" in notes[0]
    assert Path("a-figure-02.png").read_bytes() == b"mine"
    with Image.open("a-figure-02-2.png") as image:
        image.verify()
