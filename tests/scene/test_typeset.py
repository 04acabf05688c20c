import pytest

from gdviz.text import COMMAND_WORDS, PICTURE_WORDS
from gdviz.text.typeset import typeset, typeset_column


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-28.7, "−28.7"),
        (0.47300001, "0.4730"),
        (9.99996, "10.00"),
        (1000, "1,000"),
        (13447, "13,450"),
        (9_999_600, "1.000×10⁷"),
        (0.00012344, "0.0001234"),
        (-6e-9, "−6×10⁻⁹"),
    ],
)
def test_four_significant_digits_or_fewer_if_that_is_exact(value, text):
    assert typeset(value) == text


def test_one_power_of_ten_in_a_column_gives_all_one():
    assert typeset_column([2.5, 0, 3e-7]) == ["2.5×10⁰", "0", "3×10⁻⁷"]
    assert typeset_column([2.5, 0, 3e-4]) == ["2.5", "0", "0.0003"]


def test_a_large_amount_is_in_words_only_on_a_picture():
    amounts = [PICTURE_WORDS.amount(each) for each in (999_960, 4.7612e10, 2e15)]
    assert amounts == ["1.000 million", "47.61 billion", "2×10¹⁵"]
    assert COMMAND_WORDS.amount(4.7612e10) == "4.761e10"
