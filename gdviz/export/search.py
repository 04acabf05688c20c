"""Choosing the version of an animation that fits a size limit, with as little drawing as can be."""

from contextlib import nullcontext
from typing import NamedTuple

from gdviz.export.presets import Preset, Trial, presets_for
from gdviz.export.trials import Trials

_QUICK_BYTES = 700_000
"""An animation that is no larger than this is quick to draw."""
_ESTIMATE_ERROR = 0.07
"""The fraction by which an estimate is commonly wrong."""
_LEVEL_ERROR = 0.02
"""The same, once the same frames have been written at another compression level."""


class _Policy(NamedTuple):
    """In fractions of the budget."""

    hope: float
    """Before quality or frames are given up, they get a try if their estimate is within this."""
    aim: float
    """Any other version is tried if its estimate is within this."""
    enough: float
    """A version that takes less is bettered."""


_IF_QUICK = _Policy(1.3, 1, 0.8)
_IF_SLOW = _Policy(1.1, 1 - _ESTIMATE_ERROR, 0.65)
_IF_LONG = _IF_SLOW._replace(hope=1.2)
"""Its frames differ so much that its estimates are the least sure."""


class Search:
    def __init__(self, budget: int, asked: Trial, trials: Trials) -> None:
        self._budget, self._asked, self._trials = budget, asked, trials
        self._presets = presets_for(asked)
        self._reduced = [each for each in self._presets if each.is_reduced]
        self._last_level = [each for each in self._presets if not each.is_reduced][-1]
        self._is_quick = asked.bytes < _QUICK_BYTES
        self._least_with_every_frame = asked.expected(self._last_level)
        self._policy = self._choose_policy()

    def best(self) -> Trial:
        """One that fits, and takes enough of the budget if any can; failing that, the smallest."""
        untried, fitting, preset = self._presets, None, self._first_try()
        reserve = None if preset.is_reduced else self._reserve()
        with self._trials.in_reserve(reserve) if reserve else nullcontext():
            while True:
                latest, index = self._trials.written(preset), untried.index(preset)
                if latest.bytes <= self._budget:
                    fitting, untried = latest, untried[:index]
                else:
                    untried = untried[index + 1 :]
                if not untried or (fitting and fitting.bytes >= self._policy.enough * self._budget):
                    return fitting or latest
                preset = self._likeliest(untried, latest)
                if preset.is_reduced and reserve and reserve in untried:
                    preset = reserve

    def _choose_policy(self) -> _Policy:
        if self._is_quick:
            return _IF_QUICK
        if self._trials.is_long:
            return _IF_LONG
        # Another compression level takes its frames from a spool, and only encodes them.
        return _IF_QUICK if self._least_with_every_frame <= self._budget else _IF_SLOW

    def _first_try(self) -> Preset:
        """Most often it is the only file that is written."""
        asked, hope = self._asked, self._policy.hope * self._budget
        if asked.bytes <= hope:
            return asked.preset
        preset = self._likeliest(self._presets, asked)
        if not preset.is_reduced:
            return preset
        if self._least_with_every_frame <= (self._budget if self._trials.is_long else hope):
            return self._last_level
        if self._is_quick:
            return preset
        # What fewer frames or pixels save differs much from one animation to another.
        return self._likeliest(self._reduced, self._trials.estimated(preset))

    def _reserve(self) -> Preset | None:
        """One to draw meanwhile, if no compression level may be enough and drawing is slow."""
        # A long stream keeps both cores busy by itself.
        if self._is_quick or self._asked.is_written or self._trials.is_long or not self._reduced:
            return None
        is_safe = self._least_with_every_frame <= (1 - _ESTIMATE_ERROR) * self._budget
        return None if is_safe else self._likeliest(self._reduced, self._asked)

    def _likeliest(self, presets: list[Preset], known: Trial) -> Preset:
        """The best that is expected to fit, going by the one that is known; or else the last."""
        for preset in presets:
            is_sure = known.is_written and not (known.preset.is_reduced or preset.is_reduced)
            aim = 1 - _LEVEL_ERROR if is_sure else self._policy.aim
            if known.expected(preset) <= aim * self._budget:
                return preset
        return presets[-1]
