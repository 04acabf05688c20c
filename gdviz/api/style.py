"""Options with those of a style file beneath them."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from gdviz import limits
from gdviz.errors import GdvizError
from gdviz.files import expanded, read_toml
from gdviz.options import StyleOptions, WordOptions, refuse_unknown
from gdviz.text import PICTURE_WORDS, styled
from gdviz.text.notation import in_notation

Styled = TypeVar("Styled", bound=WordOptions)
_KEYS = [name.replace("_", "-") for name in StyleOptions.declared() if name != "style"]
_BACKSLASH = "For a backslash, use 'single quotes' in TOML, and r'...' in Python."


def with_style(kind: type[Styled], given: Mapping[str, Any]) -> Styled:
    """As `kind.of(given)`, with any style file read and every text checked."""
    options = kind.of(given)
    if options.style is not None:
        typed = {name: getattr(options, name) for name in kind.pick(given)}
        options = kind.of(kind.pick(_merged(_read(options.style, options.math), typed)))
    _check_texts(options)
    return options


def _read(path: str, has_maths: bool) -> StyleOptions:
    if path == "-" or expanded(path).is_fifo():
        raise GdvizError("A style may be read more than once, so give a file and not a pipe.")
    table = read_toml(path, limits.STYLE_BYTES)
    try:
        refuse_unknown([key.replace("_", "-") for key in table], _KEYS, "key")
        given = {key.replace("-", "_"): value for key, value in table.items()}
        options = StyleOptions.of(given | ({"math": True} if has_maths else {}))
        _check_texts(options)
    except GdvizError as error:
        raise GdvizError(f"{path}: {error}") from None
    return options


def _merged(file: StyleOptions, typed: dict[str, Any]) -> dict[str, Any]:
    """Texts and colours are merged key by key."""
    merged = vars(file) | typed
    # A whole translation has words for the slope too, which must not undo a notation.
    symbols = in_notation(merged["notation"], PICTURE_WORDS.templates)
    texts = {key: text for key, text in (file.text or {}).items() if key not in symbols}
    chosen = typed.get("color", {})
    colours = {k: v for k, v in (file.color or {}).items() if k.rpartition(".")[2] not in chosen}
    return merged | {"text": texts | typed.get("text", {}), "color": colours | chosen}


def _check_texts(options: WordOptions) -> None:
    styled(PICTURE_WORDS, options)
    labels = {name: getattr(options, name, None) for name in ("title", "xlabel", "ylabel")}
    for name, text in (labels | (options.text or {})).items():
        # "\theta" is a tab and "heta", in Python and in TOML's double quotes.
        if options.math and re.search(r"\$[^$]*[\a\b\t\n\v\f\r][a-zA-Z][^$]*\$", text or ""):
            raise GdvizError(f"The mathematics in {name} has a control character. {_BACKSLASH}")
