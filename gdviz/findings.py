"""A diagnosis as data: what was found about a run, and the change that was seen to cure it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gdviz.text import Mention, Number, Phrase, phrase, plural

_DIGITS = {"peak": 2, "best": 4, "given": 5, "measured": 5}
_ENDLESS, _NEXT_TO_NOTHING = 1e12, 1e-4


@dataclass(frozen=True)
class Finding:
    """For example, `Finding("unstable", {"limit": 0.061})`."""

    code: str
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Advice:
    changes: Mapping[str, Any]
    """Options to add to those that the user gave."""
    loss: float | None = None
    """Where the changed run ends, if it is of a kind that never converges."""


@dataclass(frozen=True)
class Diagnosis:
    cause: Finding | None = None
    advice: Advice | None = None
    remark: Finding | None = None
    """Something about the problem that holds however the run ended."""

    @property
    def has_codes(self) -> bool:
        """Not if there is nothing to say, or only a sentence that was saved."""
        return self.cause.code != "saved" if self.cause else self.remark is not None

    @property
    def is_about_gradient(self) -> bool:
        """Whether the user's gradient disagrees with their function."""
        return bool(self.cause and self.cause.code in ("wrong-gradient", "gradient-not-finite"))

    def sentences(self) -> list[Phrase]:
        found = [
            self.cause and _about_finding(self.cause),
            self.advice and _about_advice(self.advice),
            self.remark and _about_finding(self.remark),
        ]
        return [each for each in found if each]

    def without_flags(self) -> "Diagnosis":
        """A trace may have been saved with only a sentence, whose advice cannot be reworded."""
        if not self.cause or self.cause.code != "saved":
            return self
        clauses = re.split(r"(?<=[.;]) ", self.cause.values["sentence"])
        kept = " ".join(clause for clause in clauses if not re.search(r"--[a-z]", clause))
        return replace(self, cause=Finding("saved", {"sentence": re.sub(";$", ".", kept)}))


def _about_finding(finding: Finding) -> Phrase:
    values = {name: _shown(name, value) for name, value in finding.values.items()}
    return Phrase(f"finding.{finding.code}", values)


def _shown(name: str, value: Any) -> Any:
    if name == "needed":
        if value >= _ENDLESS:
            return phrase("needed.endless")
        return phrase("needed.about", count=round(float(f"{value:.2g}")))
    if name == "rows":
        return plural("count.row", value)
    if name == "fraction":
        if value < _NEXT_TO_NOTHING:
            return phrase("fraction.nothing")
        return phrase("fraction.percent", percent=Number(100 * value, 2))
    if name == "iteration":
        return int(value)
    digits = _DIGITS.get(name, 6)
    return Number(value, digits, min(digits, 4)) if isinstance(value, float) else str(value)


def _about_advice(advice: Advice) -> Phrase:
    options = Mention(advice.changes)
    if advice.loss is None:
        return phrase("advice", options=options)
    return phrase("advice.with-loss", options=options, loss=Number(advice.loss))
