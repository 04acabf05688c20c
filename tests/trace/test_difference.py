import json
from pathlib import Path

import pytest

import gdviz


def test_the_first_and_largest_differences_and_the_settings_are_reported(heights):
    heights.save("golden.json")
    with pytest.raises(AssertionError) as failure:
        gdviz.testing.assert_traces_close(gdviz.descend(lr_intercept=0.05), "golden.json")
    report = str(failure.value)
    assert "First difference: iteration 0, step_intercept: -0.4864" in report
    for words in (
        "against -0.9728",
        "Largest difference",
        "Setting lr_intercept: 0.05 against 0.1",
        "against 131",
    ):
        assert words in report


def test_data_and_status_are_reported():
    report = str(
        gdviz.diff(gdviz.descend([1, 2], [1, 2], lr=0.1), gdviz.descend([1, 2], [1, 3], lr=1))
    )
    assert "Data row 2, column 'y': 2.0 against 3.0" in report
    assert "Status: 'converged' against 'diverged'" in report


def test_tolerances_and_exit_status(cli, heights):
    heights.save("a.json")
    file = json.loads(Path("a.json").read_text())
    file["loss"][7] += 1e-5
    Path("b.json").write_text(json.dumps(file))
    assert "agree" in cli("diff a.json a.json").stdout
    assert "iteration 7, ssr" in cli("diff a.json b.json", 1).stdout
    cli("diff a.json b.json --rtol 1e-3")
    cli("diff a.json b.json --atol 1e-4")
    cli("diff a.json absent.json", 2)


def test_tiny_numbers_are_not_all_equal_by_default():
    a, b = (gdviz.descend([1, 2], [1e-20, y], lr=0.1, iterations=3) for y in (2e-20, 3e-20))
    assert "First difference" in str(gdviz.diff(a, b))


def test_different_models_are_compared_without_crashing(heights):
    assert "Parameters" in str(gdviz.diff(heights, gdviz.descend(example="houses")))


def test_it_needs_neither_pytest_nor_matplotlib(python):
    program = (
        "import sys, gdviz; gdviz.testing.assert_traces_close(gdviz.descend(), gdviz.descend());"
        "print({'pytest', 'matplotlib', 'click', 'pandas'} & set(sys.modules))"
    )
    assert python(program) == "set()"


@pytest.mark.parametrize(
    ("field", "key", "value", "report"),
    [
        ("result", "slope", 9, "Result slope: 9.0 against 1.09861"),
        ("columns", "classes", ["b", "a"], "Class labels: ('b', 'a') against ('a', 'b')."),
        ("columns", "dates", ["x"], "Date columns: ('x',) against ()."),
    ],
)
def test_an_edit_outside_the_rows_is_found(field, key, value, report):
    trace = gdviz.descend([0] * 4 + [2] * 4, list("aaab" + "abbb"), model="logistic")
    file = json.loads("".join(trace.text("json"))) | {"diagnosis": "In other words."}
    Path("a.json").write_text(json.dumps(file))
    assert gdviz.diff("a.json", trace).same
    file[field][key] = value
    Path("a.json").write_text(json.dumps(file))
    (difference,) = gdviz.diff("a.json", trace).differences
    assert difference.startswith(report)


def test_a_name_added_to_the_result_is_a_difference(heights):
    heights.save("a.json")
    edited = Path("a.json").read_text().replace('"result": {', '"result": {"bias": 1, ')
    Path("b.json").write_text(edited)
    assert "Result names: ('slope', 'intercept') against ('bias'," in str(
        gdviz.diff("a.json", "b.json")
    )
