from pathlib import Path

import pytest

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
    Path("site/race.gif").write_bytes(b"pixels from another machine")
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
        ("race.gif", "race.txt", "end its name"),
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
