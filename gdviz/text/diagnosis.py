"""A diagnosis in a sentence or two."""

from collections.abc import Iterator
from typing import Any

from gdviz.findings import Advice, Diagnosis, Finding
from gdviz.options import flag
from gdviz.text.numbers import format_number
from gdviz.text.plain import count

_NO_UNIQUE_ANSWER = "There is no unique answer: "
_NO_MINIMUM = (
    "A boundary separates the two labels, with no sample on the wrong side, so there is no "
    "minimum: the loss can fall for ever as the weights grow."
)
_FINDINGS = {
    "unstable": "Each step overshoots further: the largest stable rate here is {limit}.",
    "unstable-rates": (
        "Each step overshoots further: both rates must shrink by a factor of more than {factor}."
    ),
    "overshoots": "The rate is too large: the steps overshoot and the loss blows up.",
    "undefined": "The next step leaves the region where the function is defined.",
    "no-derivative": "The derivative is not defined here, so there is no step to take.",
    "unbounded": "The function has no lowest point in this direction.",
    "above-start": "The steps are too large: the loss ends above where it began.",
    "overshot": "The loss got down to {best}, and then the steps overshot and it did not return.",
    "cycle": "Each step lands just as high on the other side, so the loss never changes.",
    "stalled": "The steps are too small to change the loss.",
    "rounding": "Rounding keeps the steps from getting any closer.",
    "falling": "The loss is still falling.",
    "rising": "The last steps have overshot, so the loss is rising.",
    "hops": "It hops about without settling.",
    "hops-at-rate": "This optimizer keeps its steps near the size of the rate, so it hops about.",
    "hops-at-corner": (
        "Below power 2 the derivative stays steep close to the minimum, so steps keep hopping "
        "across it."
    ),
    "jitters": "Each batch pulls its own way, so the loss jitters.",
    "jitters-at-minimum": (
        "Each batch pulls its own way, so the path jitters round the minimum and never rests."
    ),
    "jitters-short": "Each batch pulls its own way, and the path has not reached the minimum.",
    "near-limit": "The rate is so near its limit that it would need {needed} iterations.",
    "narrow-valley": (
        "The features' scales make a long, narrow valley, so it would need {needed} iterations."
    ),
    "small-rate": "The rate is small, so it would need {needed} iterations.",
    "collinear": "Some features nearly repeat each other, so it would need {needed} iterations.",
    "on-its-way": "It is on its way: it would need {needed} iterations.",
    "stopped-early": "The derivatives are small, yet the minimum is far off.",
    "stopped-on-slope": "The derivatives are small, yet the function goes on falling from here.",
    "no-minimum": "The ground is flat here, but this is a saddle, ledge or peak, not a minimum.",
    "plateau": "The function is flat all round this point, so there is no slope to follow.",
    "dead-units": "Every hidden unit is dead or saturated, so the network predicts one value.",
    "killed-units": (
        "The loss blew up to {peak}, which left every hidden unit dead or saturated, so the "
        "network predicts one value."
    ),
    "spike": "On the way, the loss blew up to {peak}.",
    "separable": _NO_MINIMUM,
    "separated": _NO_MINIMUM + " This run's boundary is usable; its steepness is not.",
    "too-few-rows": _NO_UNIQUE_ANSWER + "{rows} cannot settle {parameters} parameters.",
    "constant-feature": _NO_UNIQUE_ANSWER + "{feature} never changes.",
    "dependent-powers": _NO_UNIQUE_ANSWER + "the powers of x cannot be told apart on these rows.",
    "dependent-features": _NO_UNIQUE_ANSWER + "some features are combinations of others.",
}


def in_words(diagnosis: Diagnosis) -> str:
    cause, advice, remark = diagnosis.cause, diagnosis.advice, diagnosis.remark
    sentences = [cause and _finding(cause), advice and _advice(advice), remark and _finding(remark)]
    return " ".join(each for each in sentences if each)


def _finding(finding: Finding) -> str:
    values = {name: _value(name, value) for name, value in finding.values.items()}
    return _FINDINGS[finding.code].format(**values)


def _value(name: str, value: Any) -> str:
    if name == "needed":
        return f"about {float(f'{value:.2g}'):,.0f}" if value < 1e12 else "over a million million"
    if name == "rows":
        return count(value, "row")
    return (
        format_number(value, {"peak": 2, "best": 4}.get(name, 6))
        if isinstance(value, float)
        else str(value)
    )


def _advice(advice: Advice) -> str:
    options = " ".join(each for change in advice.changes.items() for each in _options(*change))
    if advice.loss is None:
        return f"Try {options}."
    return f"Try {options}, which brings the loss to {format_number(advice.loss)}."


def _options(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (f"{flag(name)} {key}={format_number(each, 15)}" for key, each in value.items())
    else:
        yield f"{flag(name)} {format_number(value, 15) if isinstance(value, float) else value}"
