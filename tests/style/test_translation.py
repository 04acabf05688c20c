"""A style reaches every word and every number of every kind of picture."""

import re
import tomllib

import pytest

from gdviz.api.default_style import default_style

from kinds import KINDS, shown

DEFAULTS = tomllib.loads(default_style())["text"]
CYRILLIC = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", 2 * "абцдефгхийклмнопярстужвьыз"
)
MATHEMATICS = r"\\[a-zA-Z]+|\b(ln|sy)\b|--[a-z-]+ ?[a-z]*|\b[a-z_]+=(\"\w+\")?"
"""LaTeX's commands, symbols, and options to type."""


def transliterated(template):
    parts = re.split(r"(\{\w+\})", template)
    return "".join(part if n % 2 else part.translate(CYRILLIC) for n, part in enumerate(parts))


@pytest.mark.parametrize("kind", KINDS)
def test_no_english_and_no_decimal_point_is_left(kind):
    texts = shown(
        kind, text={k: transliterated(v) for k, v in DEFAULTS.items()}, decimal_mark="comma"
    )
    texts = [re.sub(MATHEMATICS, " ", text) for text in texts]
    assert any(re.search("[а-я]{3}", text) for text in texts)
    assert not [text for text in texts if re.search("[a-zA-Z]{2}", text)]
    assert not [text for text in texts if re.search(r"\d\.\d", text)]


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
