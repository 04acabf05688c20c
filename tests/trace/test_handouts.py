"""Tables and mathematics for somebody else's typesetter."""

import re
from pathlib import Path

import pytest

import gdviz
from gdviz.text.inline_maths import marked
from gdviz.text.latex import latex_text
from gdviz.text.markdown import markdown_text

NAME = r"a_b & 50% $x$ #1 {~^\ | <b>"


@pytest.fixture(scope="module")
def named():
    data = {NAME: [1, 2, 4], "m² in €": [3, 1, 2], "y": [1, 3, 4]}
    return gdviz.descend(data, x=[NAME, "m² in €"], y="y", iterations=2)


def test_names_stay_text_in_markdown(named):
    lines = gdviz.table(named, "markdown").splitlines()
    dollar = r"<span>\$</span>"
    assert rf"a\_b &amp; 50% {dollar}x{dollar} \#1 \{{&#126;^\\ \| &lt;b&gt;" in lines[0]
    assert [len(re.findall(r"(?<!\\)\|", line)) for line in lines] == [12] * 5


def test_latex_is_ascii_with_every_column_and_true_minus_signs(named):
    latex = gdviz.table(named, "latex", notation="theta", decimal_mark="comma")
    assert latex.isascii() and r"a\_b \& 50\% \$x\$ \#1 \{\textasciitilde{}" in latex
    assert r"$\partial$J/$\partial \theta$\textsubscript{0}" in latex
    assert f"${named.derivatives[0, 0]:.4f}$".replace(".", "{,}") in latex and "$-" in latex
    parts = re.findall(r"noindent\\begin\{tabular\}\{(r+)\}", latex)
    assert len(parts) > 1 and sum(len(each) - 1 for each in parts) == 10


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("-1.50e-05", r"$-1.50{\times}10^{-5}$"),
        ("m² €", r"m\textsuperscript{2} \texteuro{}"),
        ("[kg] Größe", r"{[}kg] Gr\"{o}ße"),
        ("2 - x", "2 $-$ x"),
        ("身長", r"\ifdefined\Uchar 身長\else ??\fi{}"),
        (marked(r"$\alpha_1$ in %"), r"$\alpha_1$ in \%"),
    ],
)
def test_latex_text(text, latex):
    assert latex_text(text) == latex


def test_the_command_saves_what_it_prints_and_files_of_numbers_keep_their_keys(cli, heights):
    style = "--notation wb --decimal-mark comma"
    cli(f"trace {style} -o a.md -o a.tex -o a.csv -o a.json")
    for name, format in ("a.md", "markdown"), ("a.tex", "latex"):
        assert cli(f"trace {style} --format {format}").stdout == Path(name).read_text("utf-8")
    rows = Path("a.md").read_text("utf-8").splitlines()
    assert rows[2].startswith("| 0 | 0,0000 | 0,0000 | 15,8100 | -28,7000 |")
    assert rows[12].startswith("| ... |") and rows[-1].startswith("| 131 |")
    for kind in ("csv", "json"):
        assert Path(f"a.{kind}").read_text() == "".join(heights.text(kind))


@pytest.mark.parametrize("options", [{}, {"example": "houses", "l2": 1}, {"example": "dosage"}])
def test_markdown_finds_nothing_of_its_own_in_a_formula(options, monkeypatch):
    monkeypatch.setattr("gdviz.backends.stills.still_bytes", lambda *_: bytes(12))
    trace = gdviz.descend(iterations=2, **options)
    gdviz.explain(trace, decimal_mark="comma").save("a.md")
    if not trace.problem.wiring:
        gdviz.explain(trace, worksheet="answers").save("b.md")
    for text in (path.read_text("utf-8") for path in Path().glob("*.md")):
        formulas = re.findall(r"(?<=\n\n)\$\$\n(.*)\n\$\$\n", text)
        assert 2 * len(formulas) == text.count("$$") > 10
        # An escape, emphasis, a tag, or the start of a list.
        assert not [e for e in formulas if re.search(r"\\[^a-zA-Z ]|\*|[^\w ]_|<\S|^[-+] ", e)]


def test_only_mathematics_that_was_asked_for_is_between_dollars():
    assert markdown_text(marked(r"1. $\alpha\,x^*$ *")) == r"1\. $\alpha\ x^\ast$ \*"
    assert markdown_text("cost in $") == r"cost in \$"


def test_a_handout_says_what_standardised_values_mean():
    headings = gdviz.table(gdviz.descend(scale="standard"), "markdown").splitlines()[0]
    assert "| slope, per standard deviation | intercept, at the mean x |" in headings


def test_a_long_equation_is_broken_before_a_term():
    columns = {f"a long name for feature {n}": [1, 2, n, 7, n**2] for n in range(3)}
    race = gdviz.compare(columns | {"y": [1, 2, 4, 3, 9]}, vary={"iterations": [1, 2]})
    assert len(re.findall(r"\\\\(\+|\$-\$) ", race.table("latex"))) >= 4
