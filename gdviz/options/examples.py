"""Built-in data, each with the settings of its source."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gdviz.options import generated
from gdviz.options.declaration import Options, option
from gdviz.options.descent import LENGTHS, RATES, Settings
from gdviz.options.kinds import choice


@dataclass(frozen=True)
class Example:
    about: str
    columns: Callable[[], generated.Columns]
    """The last is the target."""
    settings: dict[str, Any]
    held_out: Callable[[], generated.Columns] | None = None

    def settings_under(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Its settings, less those that the given ones replace or would make nonsense of."""
        dropped: set[str] = set()
        own = Settings(**self.settings)
        if "lr" in given or given.get("optimizer", own.optimizer) != own.optimizer:
            dropped |= set(RATES)
        if given.keys() & {*LENGTHS, "tolerance"}:
            dropped |= set(LENGTHS)
        if given.get("model", own.model) != own.model:
            dropped |= set(self.settings)
        if given.get("hidden", own.hidden) != own.hidden:
            dropped.add("start")
        merged = {name: v for name, v in self.settings.items() if name not in dropped} | dict(given)
        if isinstance(given.get("start"), dict) and "start" in self.settings.keys() - dropped:
            merged["start"] = self.settings["start"] | given["start"]
        return merged


_CLASSIFIER: dict[str, Any] = {"model": "network", "loss": "log"}
EXAMPLES = {
    "heights": Example(
        "Three people's weights and heights, from StatQuest's video on gradient descent.",
        lambda: {"weight": [0.5, 2.3, 2.9], "height": [1.4, 1.9, 3.2]},
        {"update": "sequential", "lr_slope": 0.01, "lr_intercept": 0.1, "tolerance": 0.001},
    ),
    "houses": Example(
        "Three houses with four features, from Andrew Ng's Machine Learning Specialization.",
        lambda: {
            "size": [2104, 1416, 852],
            "bedrooms": [5, 3, 2],
            "floors": [1, 2, 1],
            "age": [45, 40, 35],
            "price": [460, 232, 178],
        },
        {"loss": "half-mse", "lr": 5e-7, "iterations": 1000},
    ),
    "dosage": Example(
        "A network with two hidden units, from StatQuest's videos on backpropagation.",
        lambda: {"dosage": [0, 0.5, 1], "efficacy": [0, 1, 0]},
        {
            "model": "network",
            "hidden": 2,
            "lr": 0.01,
            "iterations": 12_000,
            "start": {"w1": 2.74, "b1": 0, "w2": -1.13, "b2": 0, "w3": 0.36, "w4": 0.63, "b3": 0},
        },
    ),
    "overfit": Example(
        "Ten noisy points of a cubic, with twenty more held out, and too high a degree.",
        generated.overfit,
        {"model": "polynomial", "degree": 9, "loss": "mse", "max_iterations": 20_000},
        generated.overfit_held_out,
    ),
    "xor": Example(
        "Four clusters, with the same label in opposite corners.",
        generated.xor,
        _CLASSIFIER | {"hidden": 6, "lr": 1, "iterations": 300},
    ),
    "moons": Example(
        "Two half circles that reach into each other.",
        generated.moons,
        _CLASSIFIER | {"hidden": 6, "lr": 1, "iterations": 1000},
    ),
    "circles": Example(
        "One label in a ring round the other.",
        generated.circles,
        _CLASSIFIER | {"hidden": 6, "lr": 1, "iterations": 400},
    ),
    "spiral": Example(
        "Two arms that wind round each other, for two hidden layers.",
        generated.spiral,
        _CLASSIFIER | {"hidden": "8x8", "optimizer": "adam", "lr": 0.02, "iterations": 400},
    ),
}


DEFAULT_EXAMPLE = "heights"


def example_named(name: str | None) -> Example:
    return EXAMPLES[ExampleOptions(name).example or DEFAULT_EXAMPLE]


@dataclass(frozen=True)
class ExampleOptions(Options):
    example: str | None = option(
        None,
        replace(choice(EXAMPLES), metavar="NAME"),
        "Data",
        "Built-in data with settings that suit it. Default, with no other data: heights.",
    )
