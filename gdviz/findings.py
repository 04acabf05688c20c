"""A diagnosis as data: what was found about a run, and the change that was seen to cure it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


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
