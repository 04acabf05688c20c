"""The playground's page, as the server gives it and as a file that stands alone."""

import string
from typing import Any

from gdviz.backends.browser import compact_json
from gdviz.backends.embedding import lettering
from gdviz.scene.descent import DescentScene
from gdviz.text.inline_maths import FORMULA
from gdviz.web.page import page, page_words, script
from gdviz.web.player import Stored
from gdviz.web.playground.setup import Setup
from gdviz.web.runtime import sources
from gdviz.web.stored import packed

_IN_NUMBERS = "−×∞…⁻·⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉"


def served_page(setup: Setup, scene: DescentScene, position: str) -> str:
    return page(scene, "playground", _data(setup, scene, position))


def static_page(
    setup: Setup, scene: DescentScene, position: str, runtime: str, stored: Stored
) -> str:
    """It plays the stored frames until Python has loaded, and for good if that fails."""
    data = _data(setup, scene, position)
    data |= {"stored": stored.data, "runtime": runtime, "worker": script("worker-main.js")}
    widths = {text: each["ems"] for text, each in data["lettering"]["formulas"].items()}
    start = compact_json({"setup": setup.to_dict(), "widths": widths})
    python = packed([compact_json({"start": start, "sources": sources()})])
    return page(scene, "playground", data, [*stored.frames, python])


def _data(setup: Setup, scene: DescentScene, position: str) -> dict[str, Any]:
    """With every letter and formula that any run could show."""
    words, options, data = scene.page.words, setup.picture, setup.data
    texts = [each.replace("{{", "{").replace("}}", "}") for each in words.templates.values()]
    texts += [words.own(each) for each in (options.title, options.xlabel, options.ylabel) if each]
    formulas = {found[0] for text in texts for found in FORMULA.finditer(text)}
    if latex := scene.runs[0].trace.problem.latex:
        formulas.add(words.localised_latex(latex))
    if data:
        texts += [*data.features, data.target, *(data.classes or ())]
    letters = "".join([*texts, string.printable, _IN_NUMBERS, words.decimal_mark])
    return {
        "lettering": lettering({False: letters, True: letters}, formulas, options.font),
        "words": page_words(words),
        "hasOwnTheme": setup.has_own_theme,
        "position": position,
    }
