"""What an editor, help() and a type checker see, and what a wrong type gets."""

import doctest
import inspect
import subprocess
import sys
from pathlib import Path
from typing import Literal, get_args, get_origin

import numpy as np
import pandas as pd
import pytest

import gdviz
from gdviz.api.keywords import DescentKeywords, PictureKeywords
from gdviz.options import DataOptions, ExampleOptions, PictureOptions, Settings

PUBLIC = [getattr(gdviz, name) for name in gdviz.__all__]
FUNCTIONS = [
    *filter(inspect.isfunction, PUBLIC),
    gdviz.testing.assert_traces_close,
    gdviz.Animation.draw,
    gdviz.Animation.save,
    gdviz.Race.animate,
    gdviz.Recorder.add,
    gdviz.Recorder.extend,
    gdviz.Trace.predict,
    gdviz.Trace.save,
    gdviz.Worksheet.save,
]


@pytest.mark.parametrize(
    ("keywords", "sets"),
    [
        (DescentKeywords, [ExampleOptions, DataOptions, Settings]),
        (PictureKeywords, [PictureOptions]),
    ],
)
def test_the_typed_keywords_are_the_declared_options(keywords, sets):
    declared = {name: option for each in sets for name, option in each.declared().items()}
    assert list(keywords.__annotations__) == list(declared)
    for name, kind in keywords.__annotations__.items():
        for literal in (each for each in get_args(kind) if get_origin(each) is Literal):
            assert list(get_args(literal)) == list(declared[name].kind.choices)


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda each: each.__qualname__)
def test_a_docstring_names_every_parameter_and_its_example_runs(function):
    names = set(inspect.signature(function).parameters) - {"self"}
    assert not [name for name in names if f"{name}: " not in function.__doc__]
    test = doctest.DocTestParser().get_doctest(function.__doc__, {"gdviz": gdviz}, "", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def test_help_shows_real_keywords():
    assert "lr_slope" in inspect.signature(gdviz.descend).parameters
    assert "theme: One of light, dark." in gdviz.explain.__doc__


def test_classes_describe_themselves(heights):
    assert all(each.__dict__["__doc__"] for each in filter(inspect.isclass, PUBLIC))
    recorder = gdviz.record(example="heights")
    recorder.add(slope=0, intercept=0)
    assert repr(recorder) == "<Recorder: 1 row of slope and intercept>"
    assert repr(gdviz.explain(heights)) == "<Lesson: Fitting height to weight; 1 run, 960x540>"
    assert repr(heights.data) == "<Dataset: 3 rows; height against weight>"


PROGRAM = """\
import numpy as np
import gdviz
trace = gdviz.descend(np.ones(3), [1, 2, 3], lr=1, start={"slope": 0}, x=["a", 2])
gdviz.animate([trace, "a.json"], size=(9, 9), theme="dark").save("a.gif")
print(gdviz.compare(vary={"lr": [1, 2]}).animate(fps=9), gdviz.check("a.csv").ok, gdviz.__version__)
gdviz.desend()  # wrong
gdviz.descend(lr_slop=0.1)  # wrong
gdviz.descend(lr_slope="fast")  # wrong
gdviz.animate(trace, theme="pink")  # wrong
gdviz.explain(trace, lr=1)  # wrong
gdviz.compare().animate(colour=1)  # wrong
gdviz.record(los="mse")  # wrong
trace.slope  # wrong
"""


def test_a_type_checker_finds_the_mistakes_and_nothing_else():
    Path("program.py").write_text(PROGRAM)
    Path("mypy.ini").write_text(
        f"[mypy]\nmypy_path = {Path(gdviz.__file__).parent.parent}\nfollow_imports = silent\n"
        "[mypy-matplotlib.*,PIL.*,imageio.*]\nfollow_imports = skip\n"
    )
    report = subprocess.run(
        [sys.executable, "-m", "mypy", "program.py"], capture_output=True, text=True
    )
    found = {int(line.split(":")[1]) for line in report.stdout.splitlines() if ": error:" in line}
    assert found == {n for n, line in enumerate(PROGRAM.splitlines(), 1) if "# wrong" in line}


CALLS = {
    "descend": lambda trace, wrong: gdviz.descend([1, 2, 3], wrong),
    "a y alone": lambda trace, wrong: gdviz.descend(None, wrong),
    "an option": lambda trace, wrong: gdviz.descend(start=wrong),
    "example": lambda trace, wrong: gdviz.descend(example=wrong),
    "load": lambda trace, wrong: gdviz.load(wrong),
    "animate": lambda trace, wrong: gdviz.animate(wrong),
    "explain": lambda trace, wrong: gdviz.explain(wrong),
    "compare": lambda trace, wrong: gdviz.compare(vary=wrong),
    "diff": lambda trace, wrong: gdviz.diff(trace, wrong),
    "check": lambda trace, wrong: gdviz.check(wrong),
    "build": lambda trace, wrong: gdviz.build(wrong),
    "a column": lambda trace, wrong: trace[wrong],
    "saving a trace": lambda trace, wrong: trace.save(wrong),
    "saving a picture": lambda trace, wrong: gdviz.animate(trace).save(wrong),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_wrong_type_is_a_gdviz_error(heights, call):
    # An array with a column for each parameter, or one of losses, is a log.
    arrays = [np.zeros((2, 9))] if call == "check" else [np.zeros((2, 2)), pd.Series([1, 2])]
    for wrong in (5, 1j, b"x", "a\0b", [[], 1], {1: 2}, len, *arrays):
        with pytest.raises(gdviz.GdvizError):
            CALLS[call](heights, wrong)
