from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdviz import GdvizError, limits
from gdviz.data import read_table, select
from gdviz.options import DataOptions

CLEAN = "size,price\n1.5,1200\n2.25,2500.5\n-4,3900\n"
SAMPLES = [[1.5, 1200], [2.25, 2500.5], [-4, 3900]]


def read(content, **options):
    Path("data.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return select(read_table("data.csv", DataOptions(**options)), DataOptions(**options))


def samples(data):
    return np.column_stack([data.x, data.y]).tolist()


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": "size   price\n 1.5    1200\n2.25  2500.5\n  -4    3900\n",
    "spaces and tabs": 'size price\tname\n1.5   1200\t"a b"\n2.25  2500.5\t"c d"\n-4   3900\t"e"\n',
    "numpy header": "# size price\n1.5 1200\n2.25 2500.5\n-4 3900\n",
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "quotes": '"size","price"\n"1.5","1200"\n"2.25","2500.5"\n"-4","3900"\n',
    "padding": "size , price \n 1.5 , 1200\n2.25, 2500.5 \n-4 ,3900",
    "title": "House prices, 2024\n\n" + CLEAN,
    "export details": "Exported,2024-01-05\nRows,3\nAuthor,Office\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units row": CLEAN.replace("price\n", "price\nm2,(EUR)\n"),
    "empty rows": CLEAN.replace("1200\n", "1200\n\n,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "index": ",size,price\n0,1.5,1200\n1,2.25,2500.5\n2,-4,3900\n",
    "text column": 'name,size,price\n"a,\nb",1.5,1200\nc,2.25,2500.5\nd,-4,3900\n',
    "padded with NUL": "name,size,price\na\0,1.5,1200\nb,2.25,2500.5\nc,-4,3900\n",
    "row numbers from R": '"size" "price"\n"1" 1.5 1200\n"2" 2.25 2500.5\n"3" -4 3900\n',
    "commented-out row": "# size price\n1.5 1200\n# 9 99999\n2.25 2500.5\n-4 3900\n",
    "footnote": CLEAN + "Source: the land registry\n",
    "decimal commas": "size;price\n1,5;1200\n2,25;2500,5\n-4;3900\n",
    "quoted decimal commas": 'size,price\n"1,5",1200\n"2,25",2500.5\n-4,3900\n',
    "thousands commas": 'size,price\n1.5,"1,200"\n2.25,"2,500.5"\n-4,"3,900"\n',
    "thousands points": "size;price\n1,5;1.200\n2,25;2.500,5\n-4;3.900\n",
    "thousands spaces": "size;price\n1,5;1\u00a0200\n2,25;2\u202f500,5\n-4;3 900\n",
    "currency and percent": "size,price\n1.5%,$1200\n2.25%,$2500.50\n-4%,$3900\n",
    "accounting minus": CLEAN.replace("-4", "(4)"),
    "footnote with a comma": CLEAN + "Source: the land registry, 2024\n",
    "padded footnote": CLEAN + "Source: the land registry,\n",
    "joined files": CLEAN.replace("2500.5\n", "2500.5\nsize,price\n"),
    "title with a comma": "House prices, Berlin\n" + CLEAN,
    "title over spaces": "House prices\n" + CLEAN.replace(",", " "),
    "aligned by tabs": "size\tprice\n1.5\t\t1200\n2.25\t2500.5\n-4\t\t3900\n",
    "rooms": "flat no\tsize\tprice\nA 101\t1.5\t1200\nB 102\t2.25\t2500.5\nC 7\t-4\t3900",
    "addresses": "at,size,price\n10210 A St,1.5,1200\n21 B Rd,2.25,2500.5\n7 C Way,-4,3900\n",
    "any unit": "size,price\n1.5 acres,1200 $/mo\n2.25 acres,2500.5 $/mo\n-4 acres,3900 $/mo",
    "no cents": "size;price\n1.5;Fr. 1'200.-\n2.25;Fr. 2'500.50\n-4;Fr. 3'900.–\n",
    "pounds in cp1252": "size,price\n1.5,£1200\n2.25,£2500.5\n-4,£3900\n".encode("cp1252"),
    "yen in cp1252": "size,price\n1.5,¥1200\n2.25,¥2500.5\n-4,3900\n".encode("cp1252"),
    "box of results": "size,price,,Fit,\n1.5,1200,,slope,2\n2.25,2500.5,,R2,0.9\n-4,3900,,,\n",
    "box that touches": "size,price,slope,2\n1.5,1200,intercept,7\n2.25,2500.5,,\n-4,3900,,\n",
    "box on the left": "rate,0.1,,size,price\n,,,1.5,1200\n,,,2.25,2500.5\n,,,-4,3900\n",
    "spacer column": CLEAN.replace(",", ",,"),
    "empty notes": CLEAN.replace("\n", ",\n").replace("price,", "price,Notes"),
    "typeset minus": CLEAN.replace("-4", "−4"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_a_file_as_people_save_it_reads_like_the_clean_one(content):
    data = read(content)
    assert (samples(data), data.features, data.target) == (SAMPLES, ("size",), "price")


@pytest.mark.parametrize("before", ["", "My measurements\n", ",0,1\n"])
def test_a_file_without_names_keeps_its_first_sample(before):
    rows = CLEAN.splitlines()[1:]
    rows = [f"{n},{row}" for n, row in enumerate(rows)] if before[:1] == "," else rows
    assert samples(read(before + "\n".join(rows))) == SAMPLES


@pytest.mark.parametrize("header", ["Time (s) Height (m)", "Time (s)    Height (m)"])
def test_names_with_spaces_over_aligned_columns(header):
    data = read(header + "\n1   5\n2   7\n")
    assert (data.features, data.target) == (("Time (s)",), "Height (m)")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1\n0.5,1.5\n2.5,3.5\n", "--header 1"),
        ("area\trent\n40\t950\n70\t1.200\n", "--decimal"),
        ("x,1,2,3,4,5\ny,2,4,6,8,11\n", "a variable in each row"),
    ],
)
def test_a_table_that_could_mean_two_things_is_refused(content, message):
    with pytest.raises(GdvizError, match=message):
        read(content)


def test_a_name_that_is_also_a_unit_stays_a_name():
    assert read("Details,Values\nday,sold\n1,5\n2,7\n").target == "sold"
    assert read("time,mass\nday,kg\n1,5\n2,7\n").target == "mass"


def test_a_windows_encoding_is_detected_and_can_be_named():
    content = "Größe [cm];Gewicht [kg]\n165;65\n182;80\n177;77\n".encode("cp1252")
    assert read(content).features == ("Größe [cm]",)
    assert read("рост;вес\n1;2\n3;4".encode("koi8-r"), encoding="koi8-r").target == "вес"


@pytest.mark.parametrize("sign", ["", " €"])
@pytest.mark.parametrize(
    ("header", "encoding"),
    [("Größe;Höhe", "cp1252"), ("durée;température", "cp1252"), ("площадь;цена", "cp1251")],
)
def test_a_long_file_does_not_drown_its_encoding(header, encoding, sign):
    data = read((header + "".join(f"\n{n};{n % 7}{sign}" for n in range(2000))).encode(encoding))
    assert [*data.features, data.target] == header.split(";")
    assert "Guessed" in data.notes[0] and "--encoding" in data.notes[0]


def test_unicode_is_no_guess():
    assert [read("é,y\n1,2\n3,5".encode(each)).notes for each in ("utf-8", "utf-16")] == [(), ()]


EUROPEAN = ["{0},{1}", "{0},{1} €", "€ {0},{1}", "{2},{1}", "{3},{1} €", "{0},{1}%", "{0},{1} kg"]


@pytest.mark.parametrize("header", ["Werbung;Umsatz\n", "Werbung, netto;Umsatz, netto\n", ""])
@pytest.mark.parametrize("x", EUROPEAN)
def test_decimal_commas_never_pass_for_separators(header, x):
    def spelled(pattern, number):
        whole, cents = divmod(number, 100)
        return pattern.format(whole, cents, *(f"{whole:,}".replace(",", mark) for mark in ". "))

    rows = [(112050, 381020), (225075, 214909010), (9931020, 182090)]
    for y in EUROPEAN:
        lines = [f"{spelled(x, a)};{spelled(y, b)}" for a, b in rows]
        assert samples(read(header + "\n".join(lines))) == [[a / 100, b / 100] for a, b in rows]


def test_missing_values_are_left_out_and_counted():
    data = read(CLEAN + "NA,1\n2,?\n,3\n#N/A,4\n-,5\n")
    assert samples(data) == SAMPLES
    assert data.notes == ("Left out 5 rows with a missing value (the first is line 5).",)


REFUSED = [
    (CLEAN + "five,1\n", r"data.csv, line 5, column 'size': 'five' is not a number"),
    (CLEAN + "inf,1\n", r"line 5, column 'size': 'inf' is not a finite"),
    (CLEAN + "10²,1\n", r"line 5, column 'size'"),
    ('x,y\n1,"1,234"\n2,"2,345"\n', r"1.234 \(give --decimal point\)|--decimal comma"),
    ("x;y\n1;1.234\n2;2.345\n", "--decimal"),
    ("x;y\n1;1,5\n2;2.5\n", "disagrees"),
    ("x,y\n1,5%\n2,0.06\n", "same unit"),
    ("name,x,y\na,1,2\nb,2,3\nTotal,3,5\n", "line 4.*--total-row drop"),
    ("name,x,y\na,1,2\nb,2,3\nTotal for 2024,3,5\n", "--total-row drop"),
    (CLEAN + "1,5,7\n", "line 5: 3 cells where the table has 2"),
    ('x,y,name\n1,2,"open\n3,4,b\n5,6,c\n', "quote is never closed"),
    ("day,y\n01/02/2024,1\n03/04/2024,2\n", "--date-order dmy or --date-order mdy"),
    ("country,2019,2020\nA,1,2\nB,3,4\n", "--header 1"),
    ('n\tx\ty\nA\t1\t2\n"B\t2\t4\nC 5"\t3\t6\nD\t4\t8\n', "line 3: a quote opens here.*line 4"),
    ('x,y,note\n1,2,a\n2,4,"\n3,6,"\n4,8,b\n', "line 3: a quote opens here"),
    ("n,x,y\nA,-,-\nB,tbd,tbd\nC,4,7\nD,9,1\nE,7,2\n", "line 3.*'tbd'"),
    ("n,x,y\nB,soon,later\nC,4,7\nD,9,1\n", "line 2.*'later'.*--header"),
    ("x,y\npending,unknown\n4,7\n9,1\n", "line 2.*'unknown'"),
    ("x,y\n1,$5m\n2,$900\n3,$40\n", "line 2.*same unit"),
    ("x,y\n1,$5\n2,£9\n3,$4\n", "line 3.*same unit"),
    ("x,y\n1,1½\n2,2½\n3,4½\n", "'1½' is not a number"),
    ("x\n1\n2\n", "two columns"),
    ("x,y\n", "no rows of numbers"),
    ("", "empty"),
    ("x,y\n1e200,1\n2,3\n", "outside the limits"),
    (bytes(range(256)) * 9, "not text|no rows"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=lambda each: str(each)[:20])
def test_an_ambiguous_or_broken_file_gets_its_cause(content, message):
    with pytest.raises(GdvizError, match=message):
        read(content)


def test_options_settle_each_ambiguity():
    commas, total = 'x,y\n1,"1,234"\n2,"2,345"\n', "name,x,y\na,1,2\nb,2,3\nTotal,3,5\n"
    assert read(commas, decimal="point").y.tolist() == [1234, 2345]
    assert read(commas, decimal="comma").y.tolist() == [1.234, 2.345]
    assert (len(read(total, total_row="drop")), len(read(total, total_row="keep"))) == (2, 3)
    assert read("country,2019,2020\nA,1,2\nB,3,4\n", header=1).target == "2020"
    assert read("d,y\n01/02/1970,1\n03/04/1970,2\n", date_order="mdy").x[0, 0] == 1


def test_columns_are_chosen_by_name_in_any_case_or_by_number():
    data = read("a,B,c,note\n1,2,3,x\n4,5,7,y\n", x=["b", 3], y="A")
    assert (data.features, data.target, data.guessed) == (("B", "c"), "a", False)
    with pytest.raises(GdvizError, match=r"no column 'sise'.*1 'size' and 2 'price'"):
        read(CLEAN, x="sise")
    with pytest.raises(GdvizError, match="several columns named"):
        read("a,a,b\n1,2,3\n4,5,6\n", x="a")


@pytest.mark.parametrize(
    "dates",
    ["1970-01-02 1970-02-14", "02/01/1970 14/02/1970", "1/2/70 2/14/70", "2-Jan-1970 14-Feb-1970"],
)
def test_dates_count_in_days(dates):
    data = read("day,y\n{},1\n{},2\n".format(*dates.split()))
    assert (data.x.ravel().tolist(), data.dates) == ([1, 44], ("day",))


def test_too_many_rows_are_refused_by_name(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    with pytest.raises(GdvizError, match=r"rows in data\.csv is past the limit of 2"):
        read(CLEAN)


@given(
    st.lists(st.tuples(*[st.integers(-(10**7), 10**7).map(lambda n: n / 100)] * 2), min_size=2),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", ".")]),
)
def test_any_numbers_come_back_exactly(rows, marks):
    separator, decimal = marks
    lines = [separator.join(f"{each:.2f}".replace(".", decimal) for each in row) for row in rows]
    assert samples(read("\n".join([f"a{separator}b", *lines]))) == [list(row) for row in rows]


@given(st.text(alphabet='01.,;"\n\t -xe%/', max_size=40))
def test_nonsense_is_read_or_refused_but_never_crashes(content):
    try:
        assert np.isfinite(samples(read(content))).all()
    except GdvizError as error:
        assert str(error)
