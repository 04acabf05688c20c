import zipfile
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest

import gdviz

ROWS = [["x", "y"], [1, 2], [2, 4], [3, 6], [4, 8], [5, 10]]
LINE = pytest.approx({"slope": 2, "intercept": 0}, abs=1e-4)


def book_of(*sheets, **cells):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    for place, value in cells.items():
        book.worksheets[-1][place] = value
    return book


def descend(book, **options):
    book.save("a.xlsx")
    return gdviz.descend("a.xlsx", **options)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(state):
    book = book_of([["a", "b"], [1, 9], [2, 5]], ROWS)
    book.worksheets[0].sheet_state, book.active = state, 1
    assert descend(book).result == LINE
    assert descend(book, sheet=1).data.target == "b"
    book.worksheets[1].delete_rows(2, 5)
    with pytest.raises(gdviz.GdvizError, match=r"hidden one \('Sheet'\).*--sheet"):
        descend(book)


def test_hidden_rows_are_included_and_named():
    book = book_of(ROWS)
    for row in (3, 5, 9):
        book.active.row_dimensions[row].hidden = True
    with pytest.warns(gdviz.ReadingNote, match="Included 2 hidden rows: rows 3 and 5"):
        assert len(descend(book).data) == 5


BOXES = {
    "under the header": {"D2": "slope", "E2": 2, "D3": "intercept", "E3": 0, "D4": "R²", "E4": 1},
    "from the first row": {"D1": "a", "E1": 2, "D2": "b", "E2": 0.5, "D3": "c", "E3": 7},
    "with its own header": {"D1": "Statistic", "E1": "Value"}
    | {f"D{n}": label for n, label in enumerate(["mean", "sd", "min", "max", "n"], 2)}
    | {f"E{n}": n for n in range(2, 7)},
    "touching": {"C2": "mine", "D2": 2, "C3": "theirs", "D3": 5},
    "across": {"D1": "slope", "E1": "intercept", "D2": 2, "E2": 0},
    "longer than the table": {f"D{n}": f"note {n} a" for n in range(3, 12)}
    | {f"E{n}": n * n for n in range(3, 12)},
    "one row that touches": {"C1": "m", "D1": "c", "C2": 2, "D2": 0.5},
    "a longer working": {"D1": "step", "E1": "loss"}
    | {f"D{n}": n - 1 for n in range(2, 30)}
    | {f"E{n}": 1 / n for n in range(2, 30)},
    "one number": {"F4": 3.5},
    "lower down": {"H400": 3.5},
}


@pytest.mark.parametrize("cells", BOXES.values(), ids=BOXES)
def test_a_box_beside_the_table_is_not_data(cells):
    with pytest.warns(gdviz.ReadingNote, match="cells beside the table"):
        trace = descend(book_of(ROWS, **cells))
    assert (trace.result, len(trace.data), trace.data.target) == (LINE, 5, "y")


def test_a_short_table_beside_a_long_one_can_be_named():
    book = book_of(ROWS, D1="a", E1="b", D2=1, E2=5, D3=2, E3=8)
    assert descend(book, x="a", y="b").data.y.tolist() == [5, 8]


def test_the_report_of_a_regression_is_passed_over():
    report = [["SUMMARY OUTPUT"], ["", "df", "SS"], ["Regression", 1, 40], ["Residual", 3, 0.5]]
    assert descend(book_of(report, ROWS)).result == LINE


def test_durations_count_in_seconds():
    laps = [[timedelta(hours=25), 1], [timedelta(hours=30), 2]]
    assert descend(book_of([["lap", "y"], *laps])).data.x.tolist() == [[90000], [108000]]


def test_a_text_column_is_enough_for_logistic_regression():
    rows = [["hours", "result"], [1, "fail"], [2, "pass"], [3, "fail"], [4, "pass"]]
    data = descend(book_of([["Version", 2]], rows), model="logistic").data
    assert (data.classes, data.y.tolist()) == (("fail", "pass"), [0, 1, 0, 1])


@pytest.mark.parametrize("first", [["x"], ["a", "x"]])
def test_formulas_that_were_never_calculated(first):
    rows = [[*first, "y"], *([*[n] * len(first), f"=A{n}*2"] for n in range(2, 6))]
    with pytest.raises(gdviz.GdvizError, match=r"'y'.*no values.*never calculated"):
        descend(book_of(rows))


def test_a_percent_cell_is_the_fraction_that_it_stores():
    book = book_of([["x", "y"], [1, 0.12], [2, 0.5]])
    book.active["B2"].number_format = "0%"
    assert descend(book).data.y.tolist() == [0.12, 0.5]


@pytest.mark.parametrize(("place", "where"), [("Z900000", "900,000.*Z"), ("XFD1048576", "XFD")])
def test_a_far_cell_is_refused_only_in_the_sheet_that_is_read(place, where):
    book = book_of(ROWS, ROWS, **{place: "note"})
    book.worksheets[0][place].number_format = "0%"
    assert descend(book).result == LINE
    with pytest.raises(gdviz.GdvizError, match=f"{where}.*stray cells"):
        descend(book, sheet=2)


def test_a_far_cell_in_an_ods_file():
    far = (
        '<table:table-row table:number-rows-repeated="899995"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="25"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
        "</table:table>"
    )
    original = zipfile.ZipFile(Path(__file__).with_name("homes.ods"))
    with original, zipfile.ZipFile("a.ods", "w") as copy:
        for name in original.namelist():
            copy.writestr(name, original.read(name).replace(b"</table:table>", far.encode()))
    with pytest.raises(gdviz.GdvizError, match="row 900,000 and column Z"):
        gdviz.descend("a.ods")
