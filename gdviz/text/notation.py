"""The words that give way to symbols in each notation."""

import re
import unicodedata
from collections.abc import Mapping

_WITH_J_AND_ALPHA = "wb", "theta"
_SYMBOL = re.compile(r"[wmb]|(?:w|m|θ|theta)_?([0-9]{1,4})")


def in_notation(notation: str, templates: Mapping[str, str]) -> dict[str, str]:
    """The templates that it replaces. Its symbols are templates too, under `notation`."""
    if notation == "words":
        return {}
    slope = weight = templates[f"notation.{notation}.weight"]
    if notation == "theta":
        slope, intercept = f"{weight}₁", f"{weight}₀"
    else:
        intercept = templates[f"notation.{notation}.intercept"]
    replaced = {
        **dict.fromkeys(("parameter.slope", "name.slope", "term.slope"), slope),
        **dict.fromkeys(("parameter.intercept", "name.intercept", "term.intercept"), intercept),
        **dict.fromkeys(("symbol.intercept", "rate.of-intercept"), intercept),
        "symbol.weight": weight,
        "parameter.weight": templates["notation.weight"],
        "measure.only-zero": "{name} = 0.",
        "chapter.slopes": templates["chapter.values"],
        "chapter.intercept": templates["notation.chapter.intercept"],
    }
    if notation not in _WITH_J_AND_ALPHA:
        return replaced | {"symbol.count": templates[f"notation.{notation}.count"]}
    loss, rate = templates["notation.loss"], templates["notation.rate"]
    rate_to_try = rate + "\xa0=\xa0{value}"  # It is in a sentence, and must stay on one line.
    return replaced | {
        **dict.fromkeys(("loss.whole", "term.loss", "table.loss", "comparison.column.loss"), loss),
        **dict.fromkeys(("readout.rate", "readout.rate.short", "term.rate", "table.rate"), rate),
        **dict.fromkeys(("legend.rate", "rate", "rate.plural"), rate + " = {rates}"),
        "name.loss": "{loss}",
        "option.lr": rate_to_try,
        "option.lr_slope": rate_to_try + " ({slope})",
        "option.lr_intercept": rate_to_try + " ({intercept})",
        "comparison.column.rates": rate,
        "tag.derivative": "∂" + loss + "/∂{parameter} = {value}",
        "table.derivative": "∂" + loss + "/∂{parameter}",
        "axis.rate-of": rate + " ({parameter})",
        "table.rate-of": rate + " ({parameter})",
    }


def has_symbols_for_loss_and_rate(notation: str) -> bool:
    return notation in _WITH_J_AND_ALPHA


def is_symbol(name: str) -> bool:
    return bool(_SYMBOL.fullmatch(_as_typed(name)))


def symbol_number(symbol: str, weights: int) -> int | None:
    """Which weight any notation means by it, from 1, or 0 for the intercept: θ₂ and w_2 give 2."""
    if not (found := _SYMBOL.fullmatch(_as_typed(symbol))):
        return None
    if found[1] is None:
        return 0 if found[0] == "b" else 1 if weights == 1 else None
    return int(found[1]) if int(found[1]) <= weights else None


def _as_typed(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
