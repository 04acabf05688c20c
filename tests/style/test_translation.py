"""A style reaches every word and every number of every kind of picture."""

import html
import re
import tomllib
from pathlib import Path

import pytest
from pypdf import PdfReader

import gdviz
from gdviz.api.default_style import default_style

from kinds import KINDS, RUNS, race_of, shown, trace_of
from playing import Student, texts_on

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


def test_the_pages_controls_are_translated(heights):
    text = {key: transliterated(template) + '"<' for key, template in DEFAULTS.items()}
    gdviz.animate(heights, text=text, frames=2).save("a.html")
    gdviz.play(text=text, iterations=1, frames=2).save("b.html")
    for name, least in (("a.html", 25), ("b.html", 40)):
        page = Path(name).read_text("utf-8")
        controls = page[page.index('<nav id="chapters"') : page.index('<script id="data"')]
        controls = re.sub("<kbd>[GTF]</kbd>", "", controls)
        said = re.findall(r'>([^<]*[^<\s][^<]*)<|(?:title|label)="([^"]*)"', controls)
        assert len(said) > least and 'lang="ен&quot;&lt;"' in page
        assert not re.search("[a-zA-Z]", html.unescape("".join(map("".join, said))))


@pytest.mark.parametrize("name", ["line", "slow", "diverging", "boundary", "classifier", "adam"])
def test_nor_in_what_the_playground_answers(name):
    data, options, _ = RUNS[name]
    student = Student(data, **options, **TRANSLATION)
    answers = [student.answer, student.do(kind="pin", isPinned=True), student.slide("rate", -6)]
    texts = []
    for answer in answers:
        texts += [answer["verdict"]["headline"], answer["verdict"]["detail"], *texts_on(answer)]
        texts += [each["label"] for each in answer["handles"] + answer["knobs"]]
        texts += [text for knob in answer["knobs"] for _, text in knob.get("choices", ())]
        texts += [text for _, text in answer["downloads"]]
        texts += [(knob.get("mark") or {}).get("text", "") for knob in answer["knobs"]]
    assert_translated([*texts, answers[0]["timeline"]["has"]])


@pytest.mark.parametrize("name", ["rates", "batch sizes", "penalties", "starts"])
def test_nor_in_a_comparisons_table(name):
    assert_translated(race_of(name).table(**TRANSLATION).splitlines())
