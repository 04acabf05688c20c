"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import gdviz
from gdviz.engine.optimizers import OPTIMIZER_SPECS
from gdviz.options.descent import MODELS, OPTIMIZERS
from gdviz.options.picture import PANELS
from gdviz.problems.build import _BUILDERS
from gdviz.scene.panels import PANEL_SPECS
from gdviz.text.catalog import CATALOG

PACKAGE = Path(gdviz.__file__).parent


@cache
def nodes_in(path):
    return list(ast.walk(ast.parse(path.read_text("utf-8"))))


def teardown_module():
    nodes_in.cache_clear()  # So many objects would slow every later garbage collection.


def nodes(kind, outside=(), inside=("",)):
    for path in sorted(PACKAGE.rglob("*.py")):
        name = path.relative_to(PACKAGE).as_posix()
        if name.startswith(inside) and not name.startswith(outside):
            yield from ((name, node) for node in nodes_in(path) if isinstance(node, kind))


def offenders(found):
    return [f"{name}:{node.lineno}: {ast.unparse(node)}" for name, node in found]


def test_nothing_outside_problems_asks_which_class_a_problem_is():
    calls = nodes(ast.Call, outside="problems/")
    checks = (each for each in calls if ast.unparse(each[1].func) in ("isinstance", "type"))
    assert not offenders(each for each in checks if "problem" in ast.unparse(each[1]).lower())


def test_nothing_compares_the_name_of_a_model_or_an_optimizer():
    names = re.compile(rf"\b(model|model_key|optimizer)\b.*'({'|'.join([*MODELS, *OPTIMIZERS])})'")
    comparisons = nodes((ast.Compare, ast.Match))
    assert not offenders(each for each in comparisons if names.search(ast.unparse(each[1])))


def test_every_name_that_an_option_offers_has_its_implementation():
    assert (list(MODELS), OPTIMIZERS) == (list(_BUILDERS), list(OPTIMIZER_SPECS))
    assert list(PANELS) == list(PANEL_SPECS)


def test_options_are_read_only_at_the_edges():
    edges = ("options/", "api/", "cli/", "trace/loading.py")
    reads = re.compile(r"(Settings|\w+Options|Tolerances)\.(of|pick)")
    calls = nodes(ast.Call, outside=edges)
    assert not offenders(each for each in calls if reads.fullmatch(ast.unparse(each[1].func)))


def test_rates_are_taken_from_the_trace_and_not_from_its_settings():
    downstream = ("scene/", "lesson/", "backends/", "trace/describe.py", "trace/consistency.py")
    attributes = nodes(ast.Attribute, inside=downstream)
    assert not offenders(each for each in attributes if each[1].attr.startswith("lr"))


def test_nothing_is_multiplied_by_a_condition():
    products = (each for each in nodes(ast.BinOp) if isinstance(each[1].op, ast.Mult))
    assert not offenders(
        (name, node)
        for name, node in products
        if isinstance(node.right, ast.Compare)
        or re.match(r"(not |bool\(|any\(|([\w.]+\.)?_?(is|has)_)", ast.unparse(node.right))
    )


def test_no_words_hold_a_flag():
    assert not [key for key, words in CATALOG.items() if re.search(r"--[a-z]", words)]


def test_advice_is_spelled_for_whoever_reads_it(cli):
    trace = gdviz.descend(lr=1)
    rate = trace.findings.advice.changes["lr"]
    assert trace.findings.cause.code == "unstable"
    assert f"Try lr={rate}." in trace.diagnosis and "--" not in trace.summary()
    assert f"Try --lr {rate}." in cli("trace --lr 1 -o theirs.json").stderr
    trace.save("ours.json")
    assert Path("ours.json").read_bytes() == Path("theirs.json").read_bytes()
    assert gdviz.load("theirs.json").diagnosis == trace.diagnosis
    Path("ours.json").write_text(Path("ours.json").read_text().replace("Each step", "It"))
    assert gdviz.load("ours.json").diagnosis.startswith("It overshoots")


def test_keys_do_not_follow_labels(monkeypatch):
    for key in CATALOG:
        if key.startswith("loss."):
            monkeypatch.setitem(CATALOG, key, "cost")
    assert "ssr" in gdviz.descend().to_dict()
    with pytest.raises(gdviz.GdvizError, match="different data"):
        gdviz.animate([gdviz.descend(function=each, iterations=1) for each in ("x^2", "x^4")])
