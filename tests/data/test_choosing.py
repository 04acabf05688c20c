from pathlib import Path

import pytest

import gdviz

AREA, RENT = "40 72 55 90 33 64", "610 980 800 1260 500 905"
COUNT = "1 2 3 4 5 6"


def descend(columns, header=True, **options):
    rows = zip(*([name, *cells.split()] for name, cells in columns.items()), strict=True)
    lines = [",".join(row) for row in rows][0 if header else 1 :]
    Path("a.csv").write_text("\n".join(lines).replace("~", " "), "utf-8")
    return gdviz.descend("a.csv", **options)


LEFT_OUT = [
    ("Id", COUNT, "an identifier"),
    ("No", "3 1 2 6 5 4", "an identifier"),
    ("User ID", "1562 1581 1566 1560 1580 1562", "an identifier"),
    ("PassengerId", COUNT, "an identifier"),
    ("customer_id", "7 7 9 9 3 3", "an identifier"),
    ("Serial No.", COUNT, "an identifier"),
    ("#", COUNT, "an identifier"),
    ("index", "0 1 2 3 4 5", "it only numbers the rows"),
    ("Unnamed: 0", "0 1 2 3 4 5", "it only numbers the rows"),
    ("ticket", "113803 A/5~21171 373450 PC~17599 330877 C.A.~2456", "codes"),
    ("S/N", COUNT, "it only numbers the rows"),
    ("class", "7A 7B 8A 8B 7A 9C", "codes"),
    ("address", "12~High~Street 7~Mill~Lane 3~Old~Road 9~Kings~Way 1~New~Row 4~Sea~View", "text"),
    ("town", "Ely Rye Ely Bath York Rye", "text"),
    ("lift", "no yes no yes yes no", "two labels"),
    ("day", " ".join(f"2024-01-0{n}" for n in range(1, 7)), "dates"),
    ("notes", "- - - - - -", "no values"),
]


@pytest.mark.parametrize(("name", "cells", "reason"), LEFT_OUT, ids=[each[0] for each in LEFT_OUT])
@pytest.mark.parametrize("is_last", [False, True])
def test_a_column_that_is_no_feature_is_named_with_the_reason(name, cells, reason, is_last):
    table = {"area": AREA, "rent": RENT}
    trace = descend(table | {name: cells} if is_last else {name: cells} | table)
    assert trace.result == pytest.approx({"slope": 12.9234, "intercept": 80.0206}, rel=1e-4)
    assert f"Left out {name!r}: {reason}" in trace.summary()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, COUNT) for name in ("week", "x", "n", "paid", "No. of rooms", "atomic number")),
        ("index", "101 99 104 103 110 108"),
        ("NO", "0.5 1.25 0.75 2.5 1.5 3.5"),
        ("ID", "2.5 3.2 2.5 4.0 1.8 3.2"),
    ],
)
def test_a_real_feature_stays_even_if_it_counts(name, cells):
    assert descend({name: cells, "area": AREA, "rent": RENT}).data.features == (name, "area")


def test_a_bare_count_is_an_index_unless_it_is_all_there_is():
    assert descend({"": COUNT, "a": AREA, "r": RENT}, header=False).data.x[0].tolist() == [40]
    for header in (True, False):
        assert descend({"": COUNT, "rent": RENT}, header).data.x[0].tolist() == [1]
    with pytest.raises(gdviz.GdvizError, match=r"'Id' only identifies.*--x"):
        descend({"Id": COUNT, "rent": RENT})
    assert descend({"Id": COUNT, "rent": RENT}, x="Id").data.features == ("Id",)


def test_an_index_under_a_first_row_that_was_taken_for_names():
    trace = descend({"": "0 1 2", "2.0": "3 1 5", "5.0": "7 3 11"})
    assert (trace.data.x.tolist(), trace.data.y.tolist()) == ([[2], [3], [1], [5]], [5, 7, 3, 11])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("620 1.0k 790 1.4k 1.2k 1.1k", "line 3.*'1.0k'"),
        ("1.2K 3.4M 1.1B 900 2.2K 800", "'1.2K'"),
        ("<5 <5 7 >90 <5 >90", "'<5'"),
        ("1:30 2:15 0:45 3:10 1:05 2:20", "'1:30'"),
        ("10-20 20-30 10-20 30-40 20-30 10-20", "'10-20'"),
        ("620 tbd 790 soon ask 500", "'tbd'"),
        ("2~kg 300~g 1~kg 500~g 4~kg 3~kg", "'300 g'.*same unit"),
        ("R500 R620 R1200 R980 R760 R2100", "'R500'"),
        ("tensor(1.2) tensor(0.8) tensor(0.5) tensor(0.4) tensor(0.3) tensor(0.1)", "'tensor"),
        ("#### #### 790 #### #### ####", "'####'"),
        ("1.2×10^3 1.5×10^3 2×10^3 3×10^3 4×10^3 5×10^3", "'1.2×10"),
        ("1~March 2~March 9~March 12~March 20~March 21~March", "'1 March'"),
        ("True False Ture True False True", "'Ture'"),
        ("- - - - - -", "'rent' of a.csv has no values"),
    ],
)
def test_an_unreadable_last_column_is_never_passed_over(cells, message):
    with pytest.raises(gdviz.GdvizError, match=message + ".*--y"):
        descend({"area": AREA, "rooms": "1 2 2 4 1 3", "rent": cells})


def test_a_typo_in_a_feature_or_a_label_names_itself():
    with pytest.raises(gdviz.GdvizError, match=r"line 3, column 'area': '7Z'.*--x"):
        descend({"area": "40 7Z 55 9O 33 64", "rooms": "1 2 2 4 1 3", "rent": RENT})
    with pytest.raises(gdviz.GdvizError, match="'sold' has 3: no, yes and yse"):
        descend(
            {"area": AREA, "lift": "0 1 0 1 1 0", "sold": "no yes no yse yes no"}, model="logistic"
        )


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("18~mpg 15~mpg - 12mpg", [18, 15, 12]),
        ("1~month 2~months 6~months 0", [1, 2, 6, 0]),
        ("3~sq~m 4~sq~m 5~sq~m 9~sq~m", [3, 4, 5, 9]),
        ("2~Kg 3~kg 5~KG 7~kg", [2, 3, 5, 7]),
        ("$~5.50 $~(3.00) $~- $~8.00", [5.5, -3, 0, 8]),
        ("False TRUE true False", [0, 1, 1, 0]),
        ("WAHR FALSCH – WAHR", [1, 0, 1]),
    ],
)
def test_the_last_column_is_read_in_any_shared_unit_or_as_truth_values(cells, values):
    trace = descend({"a": "5 2 8 4", "b": "1 7 3 3", "y": cells}, iterations=0)
    assert (trace.data.target, trace.data.y.tolist()) == ("y", values)


def test_a_named_feature_of_two_labels_counts_as_0_and_1_even_once_saved():
    columns = {"age": "20 30 40 50", "member": "no Yes no yes", "fee": "30 90 50 110"}
    trace = descend(columns, x=["age", "member"], y="fee")
    assert trace.result == pytest.approx({"age": 1, "member": 50, "intercept": 10}, abs=1e-3)
    trace.save("a.json")
    assert "'member' counts 'no' as 0 and 'Yes' as 1" in gdviz.load("a.json").summary()
    with pytest.raises(gdviz.GdvizError, match="--model logistic"):
        descend(columns, y="member")


def test_only_a_line_through_zeros_and_ones_hears_of_logistic_regression():
    columns = {"hours": COUNT, "passed": "0 0 1 0 1 1"}
    assert 'model="logistic"' in descend(columns).summary()
    assert 'model="logistic"' not in descend(columns, model="logistic").summary()
    assert 'model="logistic"' not in descend(columns | {"passed": "0 .2 .5 .5 .9 1"}).summary()
    signs = descend(columns | {"passed": "- - + - + +"}, model="logistic")
    assert signs.data.y.tolist() == [0, 0, 1, 0, 1, 1]
