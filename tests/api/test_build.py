from pathlib import Path

import pytest

import gdviz

MANIFEST = """
[defaults]
size = "320x180"
frames = 3

[[figure]]
output = ["out/fit.gif", "out/fit.png"]
data = "data.csv"
lr-slope = 0.01
lr_intercept = 0.02

[[figure]]
output = "race.gif"
vary = { lr = [0.01, 0.02] }
"""


@pytest.fixture
def manifest():
    Path("site").mkdir()
    Path("site/data.csv").write_bytes(b"x,y\n1,2\n2,3\n4,4\n")
    Path("site/gdviz.toml").write_text(MANIFEST)
    return Path("site/gdviz.toml")


def states(result):
    return [line.split()[0] for line in result.stdout.splitlines()]


def test_only_what_is_missing_or_stale_is_built(cli, manifest):
    build, check = f"build {manifest}", f"build {manifest} --check"
    assert states(cli(check, 1)) == ["missing"] * 3
    assert len(list(Path("site").iterdir())) == 2
    assert states(cli(build)) == ["built"] * 3
    assert states(cli(check)) == states(cli(build)) == ["current"] * 3
    Path("site/data.csv").write_bytes(b"x,y\r\n1,2\r\n2,3\r\n4,4\r\n")
    assert states(cli(check)) == ["current"] * 3
    Path("site/data.csv").write_text("x,y\n1,2\n2,3\n4,5\n")
    assert states(cli(check, 1)) == ["stale", "stale", "current"]
    assert states(cli(build)) == ["built", "built", "current"]
    manifest.write_text(MANIFEST.replace("0.02]", "0.03]"))
    Path("site/out/fit.png").unlink()
    assert states(cli(check, 1)) == ["current", "missing", "stale"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lr-slope", "lr-slop", "figure 1: There is no key 'lr_slop'"),
        ("frames", "frame", "'frame'"),
        ("0.01\n", '"fast"\n', "--lr-slope takes"),
        ("race.gif", "out/fit.gif", "more than once"),
        ("race.gif", "race.doc", "end its name"),
        ("data.csv", "absent.csv", "Cannot read"),
        ("[defaults]", "[defaults", "line 2"),
    ],
)
def test_a_bad_manifest_builds_nothing(cli, manifest, old, new, message):
    manifest.write_text(MANIFEST.replace(old, new))
    assert message in cli(f"build {manifest}", 2).stderr
    assert len(list(Path("site").iterdir())) == 2


def test_a_figure_may_replace_the_default_data_with_an_example(cli, manifest):
    manifest.write_text(
        '[defaults]\ndata = "data.csv"\n[[figure]]\noutput = "a.png"\nexample = "houses"'
    )
    assert states(cli(f"build {manifest}")) == ["built"]


@pytest.mark.parametrize("content", [b"", b"another picture"])
def test_an_emptied_or_overwritten_output_is_stale(cli, manifest, content):
    cli(f"build {manifest}")
    Path("site/race.gif").write_bytes(content)
    assert states(cli(f"build {manifest} --check", 1)) == ["current", "current", "stale"]
    assert states(cli(f"build {manifest}")) == ["current", "current", "built"]


def test_the_order_of_vary_matters_and_that_of_other_keys_does_not(cli):
    def write(*lines):
        Path("gdviz.toml").write_text("\n".join(["[[figure]]", 'output = "a.png"', *lines]))

    rates, losses, size = "lr = [0.01, 0.02]", 'loss = ["mse", "mse"]', 'size = "320x180"'
    write(size, f"vary = {{ {rates}, {losses} }}")
    cli("build")
    write(f"vary = {{ {rates}, {losses} }}", size)
    assert states(cli("build --check")) == ["current"]
    write(size, f"vary = {{ {losses}, {rates} }}")
    assert states(cli("build --check", 1)) == ["stale"]


def test_a_lesson_is_current_only_with_its_images_and_under_any_line_ends(cli, python):
    Path("gdviz.toml").write_text(
        '[[figure]]\ncommand = "explain"\nsize = "320x180"\nframes = 2\n'
        'output = ["docs/a.md", "a.svg", "a.html"]\n'
    )
    cli("build")
    for path in map(Path, ["gdviz.toml", "gdviz.lock", "docs/a.md", "a.svg", "a.html"]):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    program = (
        "import sys, gdviz; print(*gdviz.build(check=True).values(), 'matplotlib' in sys.modules)"
    )
    assert python(program) == "current current current False"
    image = Path("docs/a-figure-02.png")
    for damage in (Path.unlink, lambda path: path.write_bytes(b"")):
        damage(image)
        assert states(cli("build --check", 1)) == ["stale", "current", "current"]
        cli("build")
        assert image.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "content",
    ['{"nodes": {}, "version": 7}', "{}", "", "[]", "# by Cargo", '{"a.zip": "%s"}' % ("0" * 64)],
)
def test_the_lock_of_another_program_is_left_alone(cli, content):
    Path("flake.toml").write_text('[[figure]]\noutput = "a.png"')
    Path("flake.lock").write_text(content)
    assert "flake.lock is not a lock that gdviz wrote" in cli("build flake.toml", 2).stderr
    assert (Path("flake.lock").read_text(), Path("a.png").exists()) == (content, False)


def test_a_lock_from_the_first_release_is_renewed(cli):
    Path("gdviz.toml").write_text('[[figure]]\noutput = "a.png"\nsize = "320x180"')
    Path("gdviz.lock").write_text('{"a.png": "%s"}' % ("0" * 64))
    Path("a.png").touch()
    assert states(cli("build")) == ["built"]
    assert states(cli("build --check")) == ["current"]


@pytest.mark.parametrize(
    ("flags", "keys"),
    [
        ("--example overfit --iterations 1500", 'example = "overfit"\niterations = 1500'),
        ("--l1 8 --l2 1", "l1 = 8\nl2 = 1"),
        (
            "--batch-size 2 --no-shuffle --epochs 9 --schedule cosine",
            'batch-size = 2\nno-shuffle = true\nepochs = 9\nschedule = "cosine"',
        ),
        (
            "--example xor --hidden 3x3 --validation 0.2",
            'example = "xor"\nhidden = [3, 3]\nvalidation = 0.2',
        ),
    ],
    ids=["held out", "penalties", "schedule", "classifier"],
)
def test_the_command_a_saved_trace_and_a_manifest_give_the_same_picture(cli, flags, keys):
    cli(f"animate {flags} -o direct.png")
    cli(f"trace {flags} -o run.json")
    cli("render run.json -o rendered.png")
    Path("gdviz.toml").write_text(f'[[figure]]\noutput = "built.png"\n{keys}\n')
    cli("build")
    assert len({Path(f"{name}.png").read_bytes() for name in ("direct", "rendered", "built")}) == 1


def entries(*tables, defaults=""):
    figures = "".join(f"[[figure]]\n{each}\n" for each in tables)
    Path("gdviz.toml").write_text(f"[defaults]\n{defaults}\n{figures}")


def test_tables_traces_and_worksheets_are_what_the_commands_give(cli):
    entries(
        'output = ["run.json", "run.csv", "run.tex"]',
        'output = "run.md"\ncommand = "trace"',
        'output = ["r.md", "r.csv", "r.tex", "r.json", "r.txt"]\nvary = { lr = [0.01, 0.02] }',
        'output = ["key.txt"]\nworksheet = "answers"\nsteps = 3',
        defaults='notation = "wb"\niterations = 4\ntheme = "dark"\nat = 2\nmax-size = "1kB"',
    )
    assert states(cli("build")) == ["built"] * 10
    lines = {
        "run.json": "trace --format json",
        "run.tex": "trace --format latex",
        "run.md": "trace --format markdown",
        "r.md": "compare --vary lr=0.01,0.02 --format markdown",
        "r.csv": "compare --vary lr=0.01,0.02 --format csv",
        "key.txt": "explain --worksheet answers --steps 3",
    }
    for name, line in lines.items():
        assert Path(name).read_text("utf-8") == cli(f"{line} --notation wb --iterations 4").stdout
    for path in Path().iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    Path("gdviz.toml").write_text(Path("gdviz.toml").read_text().replace("dark", "light"))
    assert states(cli("build --check")) == ["current"] * 10


def test_a_style_file_is_an_input_but_not_of_a_golden_trace(cli, monkeypatch):
    entries('output = ["a.png", "a.json"]', defaults='style = "course.toml"\nsize = "320x180"')
    Path("course.toml").write_text('notation = "latin"')
    assert "course.toml" in cli("build", 2).stderr and not Path("a.json").exists()
    Path("course.toml").write_text('notation = "wb"')
    cli("build")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert states(cli("build ../gdviz.toml --check")) == ["current", "current"]
    Path("../course.toml").write_text('notation = "theta"')
    assert states(cli("build ../gdviz.toml --check", 1)) == ["stale", "current"]


@pytest.mark.parametrize("name", ["golden.json", "golden.csv"])
def test_a_golden_trace_is_never_rewritten_in_silence(cli, monkeypatch, name):
    from gdviz.api import building

    def computing(rate):
        monkeypatch.setattr(building, "trace_for", lambda _: gdviz.descend(lr=rate, iterations=3))

    entries(f'output = "{name}"\nlr = 0.02\niterations = 3')
    cli("build")
    entries(f'output = "{name}"\nlr = 0.01\niterations = 3')
    result = cli("build")
    assert states(result) == ["built"] and "today's run against the file" in result.stderr
    golden = Path(name).read_bytes()
    # A new release, first with other rounding and then with other numbers.
    monkeypatch.setattr("gdviz.api.manifest.__version__", "9.9")
    computing(0.01 * (1 + 1e-14))
    assert states(cli("build")) == ["current"]
    computing(0.0100001)
    assert states(cli("build --check", 1)) == states(cli("build", 1)) == ["changed"]
    Path("gdviz.lock").unlink()
    assert "is kept" in cli("build", 1).stderr and Path(name).read_bytes() == golden
    assert states(cli("build --force")) == ["built"] and Path(name).read_bytes() != golden
    Path(name).write_text("")
    assert states(cli("build --check", 1)) == ["stale"]


def test_each_numbered_file_counts(cli):
    entries('output = ["s/step-%02d.png", "deck.pdf"]\nat = "0..2"\nsize = "320x180"')
    assert states(cli("build --check", 1)) == ["missing", "missing"]
    cli("build")
    assert states(cli("build --check")) == ["current", "current"]
    for damage in (Path.unlink, lambda path: path.write_bytes(b"other")):
        damage(Path("s/step-00.png"))
        assert states(cli("build --check", 1)) == ["stale", "current"]
        assert states(cli("build")) == ["built", "current"]
    entries('output = "step-%02d.png"', 'output = "step-03.png"')
    assert "one of the files of step-%02d.png" in cli("build", 2).stderr


def test_a_default_moment_is_only_for_stills_that_choose_none():
    entries = 'output = "a.gif"', 'output = "b.pdf"', 'output = "c.png"\nstoryboard = 2'
    text = "\n[[figure]]\n".join(['[defaults]\nat = "end"', *entries])
    Path("gdviz.toml").write_text(text, "utf-16")
    assert list(gdviz.build(check=True)) == ["a.gif", "b.pdf", "c.png"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('output = "img\\table.png"', "Put / between folders"),
        ('output = "g.json"\n[[figure]]\noutput = "a.png"\ntraces = "g.json"', "cannot feed"),
    ],
)
def test_a_name_that_cannot_be_what_was_meant(entry, message):
    Path("gdviz.toml").write_text(f"[[figure]]\n{entry}")
    with pytest.raises(gdviz.GdvizError, match=message):
        gdviz.build()
