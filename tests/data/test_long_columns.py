"""A long file is read in blocks and a long column all at once, to the same effect as row by row."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import gdviz

CENTS = np.random.RandomState(0).randint(-5_000_000, 5_000_000, 1500).tolist()


def read(cells, **options):
    rows = (f"{n * n % 97}\t{cell}\n" for n, cell in enumerate(cells))
    Path("a.tsv").write_text("".join(["a\tb\n", *rows]), "utf-8")
    return gdviz.descend("a.tsv", iterations=0, **{"x": "a", "y": "b"} | options).data


@pytest.mark.parametrize(
    "spell",
    [
        lambda value: f"{value:,.2f} €".translate(str.maketrans(".,", ",.")),
        lambda value: f"${value:,.2f}" if value > 0 else f"(${-value:,.2f})",
        lambda value: f"Rs. {value:,.2f}",
        lambda value: f"{value:.2f} m2",
        lambda value: f"{value:.7e}".replace(".", ","),
        lambda value: f"{value:,.2f}".replace("-", "−").replace(",", "\u202f"),
        lambda value: f"{value:.2f}" if value > 0 else f"{-value:.2f}-",
    ],
)
def test_each_way_to_write_a_number(spell):
    cells = ["n/a" if n == 700 else spell(each / 100) for n, each in enumerate(CENTS)]
    assert read(cells).y.tolist() == [each / 100 for n, each in enumerate(CENTS) if n != 700]


@pytest.mark.parametrize(
    ("unit", "odd", "message"),
    [
        ("", "12,5x!", "is not a number"),
        ("", "12.55", "has a decimal point"),
        (" kg", "12,55 g", "the same unit"),
        (" m2", "12,55 m3", "the same unit"),
    ],
)
def test_one_odd_cell_is_found(unit, odd, message):
    cells = [f"{10 + n % 90},{11 + n % 80}{unit}" for n in range(1500)]
    cells[1400] = odd
    with pytest.raises(gdviz.GdvizError, match=f"line 1402, .*{message}"):
        read(cells)


@pytest.mark.parametrize("form", ["%d/%m/%Y %H:%M", "%b %d, %Y %I:%M:%S %p", "%Y-%m-%dT%H:%M"])
def test_dates_with_times(form):
    minutes = range(0, 1500 * 433, 433)
    cells = [(datetime(1970, 1, 1) + timedelta(minutes=each)).strftime(form) for each in minutes]
    assert read(cells, x="b", y="a").x[:, 0].tolist() == [each / 1440 for each in minutes]


def test_remarks_and_gaps_far_down_are_left_out_and_lines_keep_their_numbers():
    lines = ["a,b", *(f"{n},{n % 7}" for n in range(2500))]
    others = {500: "a,b", 800: "# later,1", 1100: "By hand,", 1400: " , ", 1700: "", 2000: "5,"}
    for place, line in others.items():
        lines.insert(place, line)
    Path("a.csv").write_text("\n".join(lines))
    data = gdviz.descend("a.csv", iterations=0).data
    assert data.x[:, 0].tolist() == list(range(2500))
    assert data.notes == (
        "Skipped 3 lines of titles, units or notes.",
        "Left out 1 row with a missing value (the first is line 2001).",
    )


@pytest.mark.parametrize(("usual", "odd"), [("{} kg", "12.5"), ("${}", "€12.5")])
def test_the_rarer_unit_is_blamed_however_many_forms_each_has(usual, odd):
    cells = [usual.format(f"{11 + n % 9}.{1 + n % 7}") for n in range(1500)]
    cells[0], cells[1400] = odd, odd + "5"
    with pytest.raises(gdviz.GdvizError, match=f"line 2, .*'{odd}' is not .* the same unit"):
        read(cells)
