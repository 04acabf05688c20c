from pathlib import Path

import pandas as pd
import pytest

import gdviz

BODY = "A,1,12 B,2,14 C,3,16 D,4,18"


def descend(rows, header="name,x,y", **options):
    Path("a.csv").write_text("\n".join([header, *rows.split()]).replace("_", " "), "utf-8")
    return gdviz.descend("a.csv", iterations=0, **options)


SUMMARISED = {
    "footer": f"{BODY} Mean,2.5,15 SD,1.29,2.58 Min,1,12 Max,4,18 Median,2.5,15 Count,4,4",
    "only extremes": f"{BODY} min,1,12 max,4,18",
    "only a deviation": f"{BODY} SD,1.1,2.2",
    "only a count": f"{BODY} n,4,4",
    "at the top": f"Max,4,18 Min,1,12 {BODY}",
    "subtotals": "A,1,12 B,2,14 Total,3,26 C,3,16 D,4,18 Total,7,34 Grand_total,10,60",
    "named subtotals": "A,1,12 North_total,1,12 B,2,14 C,3,16 D,4,18 South_Total,9,48",
    "group means": "A,1,12 B,2,14 Mean,1.5,13 SD,0.71,1.41 C,3,16 D,4,18 Mean,3.5,17 SD,0.71,1.41",
    "totals over groups": "Total_north,3,26 A,1,12 B,2,14 Total_south,7,34 C,3,16 D,4,18",
    "with words": f"{BODY} Class_average,2.5,15 Max_score,4,18",
    "unverifiable": f"{BODY} Average,2.5,15 IQR,1.5,3",
    "in German": f"{BODY} Mittelwert,2.5,15 Summe:,10,60",
    "as psychologists write": f"{BODY} M,2.5,15 SD,1.29,2.58",
    "sigma": f"{BODY} Σ,10,60",
    "unlabelled": f"{BODY} ,10,60",
    "an unlabelled mean": f"{BODY} ,2.5,15",
    "under another name": f"World,10,60 {BODY}",
    "unlabelled subtotals": "A,1,12 B,2,14 ,3,26 C,3,16 D,4,18 ,7,34",
}


@pytest.mark.parametrize("rows", SUMMARISED.values(), ids=SUMMARISED)
def test_summary_rows_anywhere_follow_the_option(rows):
    with pytest.raises(gdviz.GdvizError, match="--total-row drop"):
        descend(rows)
    assert descend(rows, total_row="drop").data.y.tolist() == [12, 14, 16, 18]
    assert len(descend(rows, total_row="keep").data) == len(rows.split())


SAMPLES = {
    "people": "Max,2,15 Min,3,11 A,1,12 Count,5,9",
    "states": "SC,1,12 SD,2,14 TN,3,16 SE,4,18",
    "ratings": "Good,1,12 Average,2,19 Poor,3,16 Good,5,11 Good,7,11 Average,4,18",
    "films": "A,1,12 Total_Recall,2,14 Mean_Girls,3,16 Mad_Max,4,18",
    "one category": "Total,1,12 Total,2,14 Total,3,16",
    "quarters": "Q1,1,12 Q2,2,14 Q3,3,16",
    "no name": f"{BODY} ,5,20",
    "men": "M,1,12 F,2,14 F,4,18 M,2.5,15 F,3,16",
    "a sum by chance": "A,1,2 B,2,4 C,3,6",
}


@pytest.mark.parametrize("rows", SAMPLES.values(), ids=SAMPLES)
@pytest.mark.parametrize("total_row", [None, "drop"])
def test_a_sample_that_only_sounds_like_a_summary_stays(rows, total_row):
    assert len(descend(rows, total_row=total_row).data) == len(rows.split())


def test_max_the_person_is_told_from_max_the_statistic():
    trace = descend("A,1,12 B,2,14 C,3,16 Max,4,18 Mean,2.5,15 Max,4,18", total_row="drop")
    assert trace.data.y.tolist() == [12, 14, 16, 18]


def test_a_label_in_a_column_of_numbers():
    trace = descend("2021,5 2022,7 Total,12 Mean,6 SD,1.4", "year,sales", total_row="drop")
    assert trace.data.y.tolist() == [5, 7]
    assert descend("10%,1 25%,2 50%,4 75%,5", "x,y").data.y.tolist() == [1, 2, 4, 5]


def test_what_pandas_describes_is_dropped_and_its_lines_are_named():
    frame = pd.DataFrame({"x": [1, 2, 4], "y": [3, 5, 9]}, index=list("abc"))
    pd.concat([frame, frame.describe()]).to_csv("a.csv")
    with pytest.warns(gdviz.ReadingNote, match="8 summary rows: lines 5, 6, .* and 12"):
        assert gdviz.descend("a.csv", total_row="drop").data.y.tolist() == [3, 5, 9]


@pytest.mark.parametrize("footer", ["10,60", "\n2.5,15\n1.29,2.58"])
def test_a_footer_with_no_label_at_all(footer):
    Path("a.csv").write_text("x,y\n1,12\n2,14\n3,16\n4,18\n" + footer)
    with pytest.raises(gdviz.GdvizError, match="--total-row drop"):
        gdviz.descend("a.csv")
    assert gdviz.descend("a.csv", total_row="drop").data.y.tolist() == [12, 14, 16, 18]


def test_a_total_in_the_index_of_a_frame():
    frame = pd.DataFrame({"x": [1, 2, 4], "y": [3, 5, 9]}, index=list("abc"))
    frame.loc["Total"] = frame.sum()
    with pytest.raises(gdviz.GdvizError, match="'Total'"):
        gdviz.descend(frame)
    assert gdviz.descend(frame, total_row="drop").data.y.tolist() == [3, 5, 9]
