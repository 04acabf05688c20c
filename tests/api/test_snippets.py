"""Markup that works on the page that it is pasted into."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from PIL import Image

QUICK = ["animate", "--frames", "2", "--size", "320x180", "--iterations", "2"]


def targets(markup):
    found = re.findall(r'\]\(([^)]*)\)|(?:src|href)="([^"]*)"|image:: (.*)|<([^<]*)>`', markup)
    return [unquote(a or b) or (c or d).replace("\\ ", " ") for a, b, c, d in found]


@pytest.mark.parametrize("page", ["docs/my guide/a.md", "docs/a.rst", "docs/x/../b.html"])
def test_every_path_leads_from_the_page_to_a_file(cli, page):
    video, steps = Path("site (1)/é #1.mp4").absolute(), "docs/../img/s-%02d.png"
    markup = cli([*QUICK, "--at", "0,1", "-o", video, "-o", steps, "--snippet-from", page]).stdout
    assert not any(each.startswith("/") for each in targets(markup))
    found = {(Path(page).parent / each).resolve() for each in targets(markup)}
    assert found == {video, Path("img/s-00.png").absolute(), Path("img/s-01.png").absolute()}
    assert ("<video" in markup) == page.endswith(".html") and not list(Path().rglob("*poster*"))


@pytest.mark.parametrize("kind", ["mp4", "html", "pdf", "pptx"])
def test_markdown_links_a_poster_to_what_it_cannot_show(cli, kind):
    result, poster = (
        cli([*QUICK, "-o", f"img/a.{kind}", "--snippet", "md"]),
        f"img/a-{kind}-poster.png",
    )
    assert re.fullmatch(rf"\[!\[Gradient[^<]*\]\({poster}\)\]\(img/a.{kind}\)\n", result.stdout)
    assert f"Wrote {poster}" in result.stderr and Image.open(poster).size == (320, 180)


def test_a_poster_replaces_only_its_own_earlier_self(cli):
    line = [*QUICK, "-o", "a.pdf", "--snippet", "md"]
    assert cli(line).stdout == cli(line).stdout
    Path("a-pdf-poster.png").write_bytes(b"mine")
    result = cli(line)
    assert targets(result.stdout) == ["a-pdf-poster-2.png", "a.pdf"] and "alone" in result.stderr
    assert Path("a-pdf-poster.png").read_bytes() == b"mine"


def test_a_linked_folder_keeps_its_name(cli):
    Path("elsewhere").mkdir()
    Path("docs").mkdir()
    Path("docs/img").symlink_to("../elsewhere")
    assert targets(cli([*QUICK, "-o", "docs/img/a.png", "--snippet-from", "docs/a.md"]).stdout) == [
        "img/a.png"
    ]


def test_a_worksheet_is_a_link(cli):
    markup = cli("explain --worksheet questions -o hw/a.md --snippet-from docs/index.md").stdout
    assert markup == "[Fitting height to weight (Gradient descent by hand)](../hw/a.md)\n"
