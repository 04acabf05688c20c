"""The controls that suit a run."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gdviz.engine.plan import Plan
from gdviz.engine.stability import divergence_margin
from gdviz.options import PENALTIES, Settings
from gdviz.options.descent import MODELS, OPTIMIZERS
from gdviz.text import Words
from gdviz.trace import Trace, describe
from gdviz.trace.batches import length_asked
from gdviz.web.playground.rates import has_two_rates

_DECADES, _PAST_THE_LIMIT, _PAST_THE_RATE = 4, 1.8, 30
_LOG_STEP, _LENGTH_DECADES = 0.025, 5
_MOST_DEGREES, _MOST_BOUNDARY_DEGREES = 9, 6
_HIDDEN = ("1", "2", "3", "4", "6", "8", "16", "4x4", "8x8")
_BATCH_SIZES = tuple(2**power for power in range(9))


class Track(NamedTuple):
    """The ends of a slider on a log scale, as powers of ten."""

    low: float
    high: float

    @classmethod
    def up_to(cls, top: float, value: float | None) -> "Track":
        """Reaching further, if it must, to hold the value."""
        at = math.log10(value or top)
        high = math.ceil(2 * max(math.log10(top), at)) / 2
        return cls(min(high - _DECADES, math.floor(at - 0.5)), high)

    def holds(self, value: float) -> bool:
        return self.low - _LOG_STEP <= math.log10(value) <= self.high + _LOG_STEP


@dataclass
class Sliders:
    """What is kept from one run to the next."""

    tracks: dict[str, Track] = field(default_factory=dict)
    """So that no thumb jumps."""
    limit: float | None = None
    """Of the rate, for as long as only that changes. It is slow to find."""


@dataclass(frozen=True)
class Knobs:
    """Each is described for `knobs.js`: a slider or a menu, in view or among the further ones."""

    trace: Trace
    words: Words
    sliders: Sliders

    def __iter__(self) -> Iterator[dict[str, Any]]:
        settings, words = self.trace.settings, self.words
        yield self._rate()
        if settings.lr_intercept and has_two_rates(settings):
            name, rate = "lr_intercept", settings.lr_intercept
            yield self._slider(name, self._track(name, rate, lambda: _PAST_THE_RATE * rate), rate)
        optimizers = {name: words.name("optimizer", name) for name in OPTIMIZERS}
        yield self._menu("optimizer", optimizers, settings.optimizer, is_main=True)
        if settings.momentum is not None:
            ends = {"min": 0, "max": 0.99, "step": 0.01, "value": settings.momentum}
            yield self._knob("momentum", **ends, text=words.typed(settings.momentum))
        if self.trace.data is not None:
            yield from self._of_model()
            yield from self._of_data(len(self.trace.data))
        yield self._length()

    def for_new_samples(self, label: int) -> dict[str, Any]:
        """Which of two labels they get."""
        data = self.trace.data
        assert data is not None
        names = data.classes or map(self.words.typed, (data.y.min(), data.y.max()))
        return self._menu("label", dict(zip("01", names, strict=True)), label, is_main=True)

    def _of_model(self) -> Iterator[dict[str, Any]]:
        settings, problem, words = self.trace.settings, self.trace.problem, self.words
        if settings.fix:
            return  # Another shape has other parameters.
        if settings.hidden is not None:
            sizes = {e: e.replace("x", " × ") for e in (*_HIDDEN, str(settings.hidden))}
            yield self._menu("hidden", sizes, settings.hidden, is_main=True)
            names = Settings.declared()["activation"].kind.choices
            activations = {name: words.name("function", name) for name in names}
            yield self._menu("activation", activations, settings.activation)
        elif most := _most_degrees(self.trace):
            degree = settings.degree or 1
            degrees = self._numbers({*range(1, most + 1), degree})
            yield self._menu("degree", degrees, degree, is_main=problem.has_powers)

    def _of_data(self, rows: int) -> Iterator[dict[str, Any]]:
        settings, problem, words = self.trace.settings, self.trace.problem, self.words
        if not settings.freezes:
            sizes = {*(size for size in _BATCH_SIZES if size < rows), settings.batch_size or 1}
            choices = {"all": words("setting.batch_size.none")} | self._numbers(sizes)
            yield self._menu("batch_size", choices, settings.batch_size or "all")
        if problem.can_scale:
            scales = {name: words(f"playground.scale.{name}") for name in ("none", "standard")}
            yield self._menu("scale", scales, settings.scale)
        yield from map(self._penalty, ["l2"] if settings.freezes else PENALTIES)

    def _rate(self) -> dict[str, Any]:
        trace, words = self.trace, self.words
        plan = Plan(trace.problem, trace.settings, trace.values[0], trace.free, trace.minimum)
        rate, *others = dict.fromkeys(plan.rates[plan.free].tolist())
        limit = self.sliders.limit = self.sliders.limit or rate * (divergence_margin(plan) or 0)
        top = _PAST_THE_LIMIT * limit if limit else _PAST_THE_RATE * rate
        track, mark = self._track("rate", rate, lambda: top, limit), None
        if limit:
            text = words("playground.limit", limit=words.number(limit, 3))
            mark = {"value": math.log10(limit), "text": text}
        note = describe.rates(trace, words) if others else ""
        return self._slider("rate", track, rate) | {"isMain": True, "mark": mark, "note": note}

    def _penalty(self, name: str) -> dict[str, Any]:
        strength = getattr(self.trace.settings, name) or 0
        track = self._track(name, strength, lambda: _overwhelming(self.trace, name))
        return self._slider(name, track, strength)

    def _length(self) -> dict[str, Any]:
        """Of a run that is counted, its iterations; of any other, the most that it may take."""
        settings = self.trace.settings
        length = length_asked(self.trace.data, settings)
        track = Track(0, max(_LENGTH_DECADES, math.log10(length or 1)))
        knob = self._slider(
            "iterations" if settings.is_counted else "max_iterations", track, length or 0
        )
        if length is None:
            return knob | {"value": track.high, "text": self.words("playground.automatic")}
        return knob | {"text": str(length)}

    def _track(self, name: str, value: float, top: Callable[[], float], also: float = 0) -> Track:
        """The same as before, for as long as it holds the value and one more."""
        track = self.sliders.tracks.get(name)
        if not (track and all(track.holds(each) for each in (value, also) if each)):
            track = self.sliders.tracks[name] = Track.up_to(top(), value)
        return track

    def _slider(self, name: str, track: Track, value: float) -> dict[str, Any]:
        at = math.log10(value) if value else track.low
        ends = {"min": track.low, "max": track.high, "step": _LOG_STEP, "value": at}
        return self._knob(name, **ends, text=self.words.typed(value))

    def _menu(
        self, name: str, choices: Mapping[str, str], value: object, *, is_main: bool = False
    ) -> dict[str, Any]:
        return self._knob(name, choices=[*choices.items()], value=str(value), isMain=is_main)

    def _knob(self, name: str, **fields: Any) -> dict[str, Any]:
        return {"name": name, "label": self.words(f"playground.knob.{name}"), **fields}

    def _numbers(self, numbers: Iterable[int]) -> dict[str, str]:
        return {str(each): self.words.whole(each) for each in sorted(numbers)}


def _most_degrees(trace: Trace) -> int:
    degrees, data = MODELS[trace.settings.model].degrees, trace.data
    if not (degrees and data) or data.levels or len(data.features) > degrees.most_features:
        return 0
    return _MOST_BOUNDARY_DEGREES if trace.problem.predicts_probability else _MOST_DEGREES


def _overwhelming(trace: Trace, penalty: str) -> float:
    """About the strength that takes every weight to 0, or close to it."""
    problem = trace.problem.unpenalised
    start, is_weight = problem.default_start(trace.settings.seed), ~problem.is_intercept
    pulls = np.abs(problem.gradient(start))
    if penalty == "l2":
        pulls = 10 * pulls / problem.typical_sizes()
    return float(np.clip(np.nan_to_num(pulls[is_weight].max()), 1e-30, 1e90))
