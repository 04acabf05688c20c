import re
import tomllib
from pathlib import Path

import pytest
from PIL import Image

import gdviz
from gdviz.scene.theme import THEMES

from kinds import picture_of
from viewer import look


def style(text, encoding="utf-8"):
    Path("course.toml").write_text(text, encoding)
    return "course.toml"


def counter(trace, **options):
    return look(trace, "fit", 1, **options).one("counter").text


@pytest.mark.parametrize("options", [{}, {"theme": "dark"}, {"notation": "theta"}])
def test_the_default_file_changes_nothing(cli, heights, options):
    gdviz.animate(heights, at=1, **options).save("a.png")
    gdviz.animate(heights, at=1, style=style(cli("style").stdout), **options).save("b.png")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()


@pytest.mark.parametrize(
    "line", ["animate -o a.svg", "compare", "explain --worksheet answers", "explain", "trace"]
)
def test_a_command_reads_the_file_once_and_its_messages_follow_it(cli, monkeypatch, line):
    texts, loads = [], tomllib.loads
    monkeypatch.setattr(tomllib, "loads", lambda text: loads(texts.append(text) or text))
    file = style('notation = "theta"')
    result = cli(f"{line} --style {file}")
    assert texts == ['notation = "theta"']
    assert result.output == cli(f"{line} --notation theta").output != cli(line).output


def test_every_key_has_a_comment(cli):
    text = cli("style").stdout
    lines = text.splitlines()
    keys = [n for n, line in enumerate(lines) if re.match(r'[\w"]', line)]
    assert len(keys) > len(tomllib.loads(text)["text"]) > 500
    assert all(lines[n - 1].startswith("# ") for n in keys)


def test_options_override_the_file_key_by_key(heights):
    file = style(
        'notation = "wb"\nxlabel = "Gewicht"\n[color.light]\nmodel = "#111111"\nstep = "#222222"\n'
        '[text]\ncounter = "Schritt {iteration}"\ntag.best-fit = "beste Gerade"\n'
        '"parameter.slope" = "Steigung"'
    )
    options = {"style": file, "text": "counter={total}: {iteration}", "color": "model=#333"}
    picture = look(heights, "fit,parabola", 1, **options)
    assert picture.one("counter").text == "131: 1" and "beste Gerade" in picture.words
    assert [each.text for each in picture.all("x name")] == ["Gewicht", "w"]
    assert (picture.one("model").colour, picture.one("step").colour) == ("#333333", "#222222")
    in_words = look(heights, "parabola", 1, style=file, notation="words")
    assert in_words.one("x name").text == "Steigung"


def test_a_symbol_is_changed_in_one_place(heights):
    picture = look(heights, "parabola", 1, notation="wb", text={"notation.rate": "η"})
    assert "η" in picture.words and "α" not in picture.words


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(heights, encoding):
    file = style('[text]\r\ncounter = "Größe {iteration}"\r\n', encoding)
    assert counter(heights, style=file) == "Größe 1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('notaton = "wb"', "course.toml: There is no key 'notaton'. Did you mean 'notation'?"),
        ('[text]\ncountr = "a"', "no text key 'countr'. Did you mean 'counter'? gdviz style lists"),
        ('[text]\ncounter = "{iteraton}"', "'iteraton'. Did you mean 'iteration'?"),
        ('[text]\n"tag.start" = "{name}"', "It takes none."),
        ('[text]\ncounter = "a { b"', "lone brace"),
        ("[text]\ncounter = 3", "must be in quotes"),
        ('[text]\nmonths = "a b"', "12 names"),
        ('[text]\ncounter = "' + "a" * 701 + '"', "past the limit of 700"),
        ('[color]\nmodl = "#123456"', "no colour role 'modl'. Did you mean 'model'?"),
        ('[color]\nmodel = "blue"', "must be like #1268d8"),
        ('[color.drak]\nmodel = "#123456"', "no theme 'drak'"),
        ("notation = wb", "line 1"),
        ('xlabel = "$\\alpha$"', "single quotes"),
        ('math = true\nxlabel = "$\\theta$"', "single quotes"),
        ('style = "other.toml"', "no key 'style'"),
        ("text = 3", "--text takes KEY=TEXT"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(cli, text, message):
    result = cli(["animate", "missing.csv", "--style", style(text), "-o", "a.png"], status=2)
    assert message in result.stderr


def test_a_file_in_a_code_page_is_not_guessed_at(heights):
    with pytest.raises(gdviz.GdvizError, match="Save it as UTF-8"):
        gdviz.animate(heights, style=style('xlabel = "Größe"', "cp1252"))


@pytest.mark.parametrize(
    "field",
    ["", "0", "total.__class__", "total[0]", "total!r", "total:>999999999", "total:{total}"],
)
def test_a_template_reaches_nothing_but_its_placeholders(heights, field):
    with pytest.raises(gdviz.GdvizError, match="no placeholder"):
        gdviz.animate(heights, text={"counter": f"{{{field}}}"})


def test_names_from_the_data_are_never_templates_or_mathematics():
    trace = gdviz.descend({"{total} $a$": [1, 2, 3], "$b$ \x02c\x03": [2, 3, 5]})
    text = {"title.linear": "{target}|$\\theta_{1}$|{features} {{}}"}
    labels = look(trace, "fit", 1, math=True, text=text).labels
    assert labels[0].text == "$b$ c|\x02\\theta_{1}\x03|{total} $a$ {}"
    assert not any("\x02" in each.text for each in labels[1:])


def test_dollar_signs_are_mathematics_only_when_asked(heights):
    title = r"From $5 to $9, or \$2"
    assert look(heights, "fit", 1, title=title).labels[0].text == title
    assert (
        look(heights, "fit", 1, title=r"$\alpha$ \$2", math=True).labels[0].text
        == "\x02\\alpha\x03 $2"
    )
    with pytest.raises(gdviz.GdvizError, match="Close the formula before it"):
        gdviz.animate(heights, math=True, text={"counter": "$t = {iteration}$"})


def test_a_formula_is_never_cut_in_two(heights):
    title = r"Rate $\alpha + \beta$ " * 30
    text = look(heights, "fit", 1, title=title, math=True).labels[0].text
    assert text.endswith("…") and text.count("\x02") == text.count("\x03") > 1


def test_a_caption_with_no_spaces_is_wrapped_whole(heights):
    sentence = "梯度下降从任意一个猜测开始，然后一步一步地改进它。" * 5
    lesson = gdviz.explain(heights, text={"slide.guess": sentence, "slide.x": ""})
    texts = [getattr(mark, "text", "") for mark in lesson.scene.drawing(0).marks]
    lines = [text for text in texts if re.search("[\u4e00-\u9fff]", text)]
    assert len(lines) > 1 and "".join(lines).strip() == sentence
    assert not any(line[0] in "，。" for line in lines)


def test_any_character_in_a_formulas_word_stays_text(heights):
    lesson = gdviz.explain(heights, text={"term.residual": "50% $a_b$ #{{1}} & c"})
    assert "50% $a_b$ #{1} & c = observed - predicted" in str(lesson)
    lesson.save("lesson.md")


@pytest.mark.parametrize("kind", ["line", "large", "logistic", "boundary", "plane", "rates"])
def test_the_datas_axes_take_the_users_labels(kind):
    scene = picture_of(kind, xlabel="Fläche $", ylabel="Miete").scene
    names = {(mark.role, getattr(mark, "text", "")) for mark in scene.drawing(0).marks}
    assert {("x name", "Fläche $"), ("y name", "Miete")} <= names


@pytest.mark.parametrize("kind", ["line", "every panel", "boundary", "rates", "lesson sequential"])
def test_no_mark_keeps_a_colour_that_was_replaced(kind):
    roles = ["model", "error", "derivative", "step", "background", "ink", "muted"]
    colours = {role: f"#f{n}f0e0" for n, role in enumerate(roles)} | {"runs": "#111 #222 #333 #444"}
    scene, light = picture_of(kind, color=colours, frames=30).scene, THEMES["light"]
    marks = [mark for frame in range(0, 30, 3) for mark in scene.drawing(frame).marks]
    used = {value for mark in marks for value in vars(mark).values() if isinstance(value, str)}
    assert not used & {value for value in vars(light).values() if isinstance(value, str)}
    assert not any("orange" in each for each in used)


def test_a_dark_background_is_exact_and_gets_light_ink(heights):
    options = {"color": {"background": "#002b36"}, "frames": 3}
    gdviz.animate(heights, **options).save("a.gif")
    with Image.open("a.gif") as gif:
        assert gif.convert("RGB").getpixel((0, 0)) == (0x00, 0x2B, 0x36)
    assert look(heights, "fit", 1, **options).one("x name").colour == THEMES["dark"].ink


def test_letters_that_no_font_has_are_named():
    trace = gdviz.descend({"größe \U00017d00": [1, 2, 3], "y": [2, 3, 5]})
    for made in gdviz.animate(trace), gdviz.explain(trace, worksheet="questions"):
        (note,) = made.save("a.pdf")
        assert "has \U00017d00, so boxes" in note


def test_a_variables_name_is_never_mathematics():
    starts = [{"a\x02\\zz\x03": value, "b": 1} for value in (1, 2)]
    race = gdviz.compare(function=lambda v: v @ v, vary={"start": starts}, iterations=2)
    for traces in (race.traces, race.traces[0]):
        words = look(traces, "contour", 1).words
        assert "a \\zz" in words and "\x02" not in words


@pytest.mark.parametrize(("background", "scheme"), [("#00ff00", "light"), ("#ff00ff", "dark")])
def test_the_players_text_is_as_light_as_the_pictures(heights, background, scheme):
    animation = gdviz.animate(heights, color={"background": background}, frames=2)
    animation.save("a.html")
    assert animation.scene.page.theme.ink == THEMES[scheme].ink
    assert f'color-scheme: {scheme}"' in Path("a.html").read_text("utf-8")
