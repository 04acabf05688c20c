"""A student redoes the printed key with a calculator, knowing nothing but what is on the sheet."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

import gdviz
from gdviz.backends.glyphs import measure_in
from gdviz.lesson.worksheet.composing import compose
from gdviz.lesson.worksheet.pages import pages_of
from gdviz.scene.marks import Label
from gdviz.scene.typesetting import Typesetter
from gdviz.text import COMMAND_WORDS
from gdviz.text.catalog import worksheet

NUMBER = r"(?<![\w.^])\d+(?:\.\d+)?(?:e-?\d+)?"


def sheet(trace, kind="answers", **options):
    return str(gdviz.explain(trace, worksheet=kind, **options))


def numbers(text):
    return {Decimal(each) for each in re.findall(NUMBER, text)}


def calculate(line, names=None):
    line = re.sub(NUMBER, lambda found: f"D('{found[0]}')", line).replace("^", "**")
    for name, value in sorted((names or {}).items(), key=lambda each: -len(each[0])):
        line = re.sub(rf"\b{name}(?!\w)", f"D('{value}')", line)
    return eval(line, {"D": Decimal})


def cells_of(block):
    """A cell belongs to the heading that ends where it does."""
    top, *lines = (
        {c.end(): c[0] for c in re.finditer(r"\S+( \S+)*", e)} for e in block.split("\n")
    )
    return [{top[end]: cell for end, cell in line.items()} for line in lines]


class Student:
    def __init__(self, text):
        givens, working = text.split("\nIteration 0\n")
        working, results = working.split("The table, filled in")
        rule = re.search(r"every result to (\d+) (\w+) \w+(, or)?", " ".join(givens.split()))
        self.digits, self.in_places, self.keeps_whole = int(rule[1]), rule[2] == "decimal", rule[3]
        self.known, self.checked, self.samples = numbers(givens) | {0, 2}, 0, {}
        for block in givens.split("\n\n"):
            if block.split()[0] == "sample" and "=" not in block:
                for row in cells_of(block):
                    named = {re.sub(r".*\((.*)\)", r"\1", k): Decimal(v) for k, v in row.items()}
                    self.samples[row["sample"]] = named
        with localcontext(prec=60):
            for block in re.sub(r"\n +(?=[-+] )", " ", working).split("\n\n"):
                if "=" in block:
                    for line in block.strip().split("\n"):
                        self.redo_line(line)
                elif "Σ" in block:
                    self.redo_table(block)
        self.results = cells_of(results.split("\n\n")[1])
        assert all(numbers(row.get("new value", "")) <= self.known for row in self.results)

    def check(self, printed, exact):
        last = -self.digits if self.in_places else exact.adjusted() + 1 - self.digits
        unit = Decimal(10) ** (min(last, 0) if self.keeps_whole else last)
        assert Decimal(printed) == (exact / unit).to_integral_value(ROUND_HALF_UP) * unit
        self.known.add(abs(Decimal(printed)))
        self.checked += 1
        return Decimal(printed)

    def redo_line(self, line):
        name, worked, *result = line.strip().split(" = ")
        assert numbers(worked) <= self.known, line
        if name in ("predicted", "score"):
            self.model = worked
        elif result:
            self.check(result[0], calculate(worked))

    def redo_table(self, block):
        *rows, totals = cells_of(block)
        self.known.add(len(rows))
        for row in rows:
            names = dict(self.samples[row["sample"]]) if "sample" in row else {}
            for heading, cell in row.items():
                if heading in ("sample", "x", "y", "z"):
                    assert Decimal(cell) in [each[heading] for each in self.samples.values()]
                    names[heading] = Decimal(cell)
                else:
                    names[heading] = self.check(cell, self.work_out(heading, names))
        for heading, cell in list(totals.items())[1:]:
            self.check(cell, sum(Decimal(row[heading]) for row in rows))

    def work_out(self, heading, names):
        if heading == "predicted" and "score" in names:
            return 1 / (1 + (-names["score"]).exp())
        if heading == "sample loss":
            return -(names["predicted"] if names["y"] else 1 - names["predicted"]).ln()
        rules = {"score": self.model, "predicted": self.model, "residual": "y - predicted"}
        return calculate(rules.get(heading, heading), names)


def seeded_run(seed):
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    rows, features, is_logistic = pick(3, 4, 7, 12, 60), pick(1, 1, 2, 3), pick(0, 0, 1)
    x = random.normal(pick(0, 3), 1, (rows, features)).round(pick(1, 2, 12))
    y = (x.sum(axis=1) + random.normal(size=rows)).round(2) * pick(1, 1, 1e-4, 1e5)
    options = {
        "update": pick("simultaneous", "sequential"),
        "scale": pick("none", "standard"),
        "start": pick(None, "random"),
        "iterations": pick(1, 2, 3, 6),
        "batch_size": pick(None, None, 1, 2) or (2 if is_logistic and rows > 12 else None),
        **pick({"lr": 0.01}, {"lr_slope": 0.003, "lr_intercept": 0.02}, {}),
        **pick({}, {}, {"l2": 1.5}, {"l2": 0.5, "unscaled_penalty": True}),
        **pick({}, {}, {"optimizer": "momentum"}),
        **pick({}, {}, {"schedule": "cosine"}, {"schedule": "inverse:0.7"}),
        **pick({}, {}, {}, {"fix": {"intercept": 0.5}}),
    }
    if is_logistic:
        return gdviz.descend(x, np.arange(rows) % 2, model="logistic", **options)
    if features == 1 and "unscaled_penalty" not in options:
        options |= pick({}, {}, {"model": "polynomial", "degree": 2})
    return gdviz.descend(x * pick(1, 1, 30), y, loss=pick("ssr", "mse", "half-mse"), **options)


@pytest.mark.parametrize("seed", [*range(8, 44), 203, 232, 319, 434])
def test_the_key_adds_up_as_printed_and_follows_the_run(seed):
    trace = seeded_run(seed)
    student = Student(sheet(trace, steps=trace.iterations))
    assert student.checked >= 3 * trace.iterations
    moves = [row for row in student.results if "new value" in row]
    for column, wanted in ("new value", trace.values[1:]), ("derivative", trace.derivatives):
        wanted = wanted[:, trace.free]
        printed = np.reshape([float(row[column]) for row in moves], wanted.shape)
        assert printed == pytest.approx(wanted, rel=1e-3, abs=2e-3 * np.abs(wanted).max())


def test_the_published_figures(heights):
    key = sheet(heights)
    lines = "SSR = 15.81", "-2 * 14.35 = -28.7", "0 - (-0.287) = 0.287", "-2 * 4.8641 = -9.7282"
    assert re.search(".*".join(map(re.escape, lines)), key, re.S)
    assert "∂half-MSE/∂w₁ = -1448008 / 3 = -482669" in sheet(gdviz.descend(example="houses"))


def test_the_student_notices_a_slip(heights):
    for right, wrong in ("0.6601", "0.6602"), ("-2 * 14.35 = -28.7", "-2 * 14.3 = -28.6"):
        with pytest.raises(AssertionError):
            Student(sheet(heights).replace(right, wrong))


def test_a_long_file_gives_its_sums_and_batches_only_their_rows():
    x, y = np.arange(100.0), np.arange(100.0) % 7
    questions = sheet(gdviz.descend(x, y, scale="none", iterations=2), "questions")
    assert all(each in questions for each in ("Σx = 4950", "Σx^2 = 328350", f"Σxy = {x @ y:.0f}"))
    trace = gdviz.descend(x, y, batch_size=3, iterations=2)
    used = {str(row + 1) for n in (0, 1) for row in trace.batch(n)}
    assert set(Student(sheet(trace)).samples) == used


def table_of(text):
    return cells_of(text.strip("\n").split("\n\n")[-1])


def test_iterations_are_numbered_as_in_the_trace():
    trace = gdviz.descend([1, 2, 4], [2, 3, 7], lr=0.01, iterations=2, schedule="exponential:0.5")
    key, columns = sheet(trace), trace.to_dict()
    rows = [row for row in table_of(key) if "iteration" in row]
    assert [row["iteration"] for row in rows] == ["0", "1", "2 (end)"]
    assert [float(row["SSR"]) for row in rows] == pytest.approx(columns["ssr"], rel=1e-3)
    assert [float(row["value"]) for row in rows[:2]] == pytest.approx(columns["slope"][:2])
    assert re.findall(r"\nIteration (\d)\n", key) == ["0", "1"]
    assert re.search(r"iteration +learning rate\n +0 +0.01\n +1 +0.005\n", key)


def test_many_large_numbers_are_little_work():
    years = np.linspace(1, 10.5, 30).round(1)
    trace = gdviz.descend(years, 26_000 + 9400 * years + 700 * (np.arange(30) % 7))
    questions = sheet(trace, "questions")
    given = [float(row["SSR"]) for row in table_of(questions) if "SSR" in row]
    assert given == pytest.approx(trace.loss[:3], rel=1e-4) and "Σy^2" not in questions
    working = sheet(trace).split("\nIteration 0\n")[1].split("The table")[0]
    # In each iteration, each parameter takes two products for its sum and two for its step.
    assert "".join(re.findall(" = .*", working)).count("*") == 2 * 2 * 4
    assert not re.search(r"\de\d", working)
    assert max(len(each.as_tuple().digits) for each in numbers(working)) == 7


def test_the_questions_give_nothing_away_in_any_format(cli):
    said = cli("explain --worksheet questions --iterations 3 --steps 3 -o q.pdf -o q.md -o q.txt")
    (page,) = PdfReader("q.pdf").pages
    assert (page.mediabox.width, page.mediabox.height) == (595, 842)
    for text in (
        page.extract_text(),
        Path("q.md").read_text("utf-8"),
        Path("q.txt").read_text("utf-8"),
    ):
        assert numbers(text + said.stderr) - {1, 2, 3, 4} == numbers(
            "0 0.5 2.3 2.9 1.4 1.9 3.2 0.01 0.1"
        )
    printed = cli("explain --worksheet questions --steps 3").stdout
    assert printed == Path("q.txt").read_text("utf-8") and printed.count(" ________ ") > 15


def test_every_format_of_the_key_has_the_same_figures(heights):
    key = gdviz.explain(heights, worksheet="answers", steps=3)
    assert key.save("a.pdf", "a.md", "again.pdf") == []
    pages = PdfReader("a.pdf").pages
    assert len(pages) == 2 and Path("a.pdf").read_bytes() == Path("again.pdf").read_bytes()
    assert numbers(" ".join(page.extract_text() for page in pages)) == numbers(str(key))
    assert numbers(Path("a.md").read_text("utf-8")) == numbers(str(key))


@pytest.mark.parametrize("seed", [0, 3, 5, 8])
def test_no_text_overlaps_or_leaves_the_page(seed):
    for is_key in (False, True):
        trace = seeded_run(seed)
        described = compose(trace, trace.iterations, "A " * 90, COMMAND_WORDS, is_key=is_key)
        for page in pages_of(described, Typesetter(measure_in(None)), COMMAND_WORDS):
            boxes = [mark.box for mark in page.marks if isinstance(mark, Label)]
            assert all(40 < e.left <= e.right < 555 and 40 < e.top < e.bottom < 792 for e in boxes)
            assert not any(a.overlaps(b) for n, a in enumerate(boxes) for b in boxes[:n])


def test_notation_translation_and_decimal_mark(heights):
    key = sheet(heights, notation="theta", decimal_mark="comma")
    assert "∂J/∂θ₁ = -2 * 14,35 = -28,7" in key and "α * derivative" in key
    assert not re.search(r"slope|SSR|\d\.\d", key)
    own = dict.fromkeys(worksheet.WORDS, "§") | {"worksheet.data": "Die *Daten*"}
    markdown = gdviz.explain(heights, worksheet="answers", text=own)._repr_markdown_()
    assert r"## Die \*Daten\*" in markdown and not re.search(r"\b[Tt]he\b", markdown)


def test_labels_and_rounded_data_are_owned_up_to():
    data = {"lift": ["no", "yes", "no"], "area": [1 / 3, 2, 4], "let": ["n", "y", "y"]}
    questions = sheet(gdviz.descend(data, x=["lift", "area"], model="logistic"), "questions")
    for words in ("“yes” counts as 1", "In let, “n” counts as 0", "given figures are rounded"):
        assert words in " ".join(questions.split())


def test_a_short_run_and_a_long_key_are_noted(cli):
    assert (
        "ends after 1 iteration"
        in cli("explain --worksheet answers --iterations 1 --steps 3").stderr
    )
    assert "pages. For two" in cli("explain --worksheet answers --steps 10 -o a.pdf").stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--example dosage --iterations 2", "linear, polynomial or logistic"),
        ("--function x^2", "linear, polynomial or logistic"),
        ("--optimizer adam", "plain descent or momentum"),
        ("--l1 1", "--l1"),
        ("--iterations 0", "at least one iteration"),
        ("--example overfit --iterations 2", "9 weights"),
        ("--example moons --model logistic --iterations 2", "--batch-size 4"),
        ("--example moons --model logistic --iterations 2 --batch-size 20", "Lower --batch-size"),
        ("-o a.gif", ".pdf, .md or .txt"),
        ("--size 640x360 -o a.pdf", "drop --size"),
    ],
)
def test_what_cannot_be_done_by_hand_is_refused(cli, flags, message):
    assert message in cli(f"explain --worksheet answers {flags}", 2).stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [("--worksheet answers -o key.txt", "Run once for each"), ("--xlabel a", "drop --xlabel")],
)
def test_no_option_is_silently_dropped(cli, options, message):
    assert message in cli(f"explain --worksheet questions -o a.txt {options}", 2).stderr
    assert not list(Path().iterdir())


def test_a_scaled_power_is_not_passed_off_as_a_power_of_the_data():
    trace = gdviz.descend({"hours": [1, 2, 4, 5], "y": [52, 55, 70, 74]}, model="polynomial")
    assert re.search(r"hours \(x\) +z₁ +z₂ +y\n +1 +1 +-1.26\d* +1 +52", sheet(trace, "questions"))
