"""A style reaches every word and every number of every kind of picture."""

import html
import re
import tomllib
from pathlib import Path

import pytest
from pypdf import PdfReader

import gdviz
from gdviz.api.default_style import default_style

from kinds import KINDS, race_of, shown, trace_of

DEFAULTS = tomllib.loads(default_style())["text"]
CYRILLIC = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", 2 * "абцдефгхийклмнопярстужвьыз"
)
MATHEMATICS = r"\\[a-zA-Z]+|\b(ln|sy|[awb]j)\b|--[a-z-]+ ?[a-z]*|\b[a-z_]+=(\"\w+\")?"
"""LaTeX's commands, symbols, and options to type."""


def transliterated(template):
    parts = re.split(r"(\{\w+\})", template)
    return "".join(part if n % 2 else part.translate(CYRILLIC) for n, part in enumerate(parts))


TRANSLATION = {
    "text": {key: transliterated(template) for key, template in DEFAULTS.items()},
    "decimal_mark": "comma",
}


def assert_translated(texts):
    texts = [re.sub(MATHEMATICS, " ", text) for text in texts]
    assert any(re.search("[а-я]{3}", text) for text in texts)
    assert not [text for text in texts if re.search("[a-zA-Z]{2}", text)]
    assert not [text for text in texts if re.search(r"\d\.\d", text)]


@pytest.mark.parametrize("kind", KINDS)
def test_no_english_and_no_decimal_point_is_left(kind):
    assert_translated(shown(kind, **TRANSLATION))


@pytest.mark.parametrize("name", ["sequential", "large", "batches", "momentum", "plane"])
@pytest.mark.parametrize("kind", ["questions", "answers"])
def test_nor_on_a_worksheet(name, kind):
    sheet = gdviz.explain(trace_of(name), worksheet=kind, **TRANSLATION)
    sheet.save("sheet.pdf")
    pages = (page.extract_text() for page in PdfReader("sheet.pdf").pages)
    assert_translated(re.sub(r"Σ\S*", "", "\n".join([str(sheet), *pages])).splitlines())


@pytest.mark.parametrize("kind", KINDS)
def test_no_parameter_loss_or_rate_keeps_its_words_in_a_notation(kind):
    in_words = r"slope|intercept|^learning rate$|learning rate (of )?\d|\b[Tt]he (J|θ)"
    texts = shown(kind, notation="theta")
    assert not [text for text in texts if re.search(in_words, text)]


@pytest.mark.parametrize("kind", ["sequential", "rates", "boundary", "lesson sequential"])
@pytest.mark.parametrize("filler", ["", "Donaudampfschifffahrt " * 20])
def test_any_text_may_be_empty_or_far_too_long(kind, filler):
    texts = shown(kind, text={key: filler for key in DEFAULTS if key != "months"})
    assert not any("iteration" in text for text in texts)


def test_the_players_controls_are_translated(heights):
    text = {key: transliterated(template) + '"<' for key, template in DEFAULTS.items()}
    gdviz.animate(heights, text=text, frames=2).save("a.html")
    page = Path("a.html").read_text("utf-8")
    controls = page[page.index('<div id="controls">') : page.index('<pre id="numbers">')]
    said = re.findall(r'>([^<]+)<|(?:title|label|data-\w+)="([^"]*)"', controls)
    assert len(said) > 10 and 'lang="ен&quot;&lt;"' in page
    assert not re.search("[a-zA-Z]", html.unescape("".join(map("".join, said))))


@pytest.mark.parametrize("name", ["rates", "batch sizes", "penalties", "starts"])
def test_nor_in_a_comparisons_table(name):
    assert_translated(race_of(name).table(**TRANSLATION).splitlines())
