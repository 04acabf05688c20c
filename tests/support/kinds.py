"""One of each kind of picture and lesson, on data whose names have no Latin letter."""

from functools import cache

import numpy as np

import gdviz
from gdviz.scene.marks import Label

from own_code import bowl, recorded, start

_random = np.random.RandomState(3)
A, B, C, NOISE = _random.normal(size=(4, 40)) + np.array([[2.5], [0], [1], [0]])
LINE = {"икс": A, "цель": 2 * A + 1 + NOISE}
SMALL = {name: column[:4].round(1) for name, column in LINE.items()}
LARGE = {"икс": 2000 + 9 * A, "цель": 3e7 * (A + NOISE)}
PLANE = {"икс": A, "два": B, "цель": A - 2 * B + NOISE}
WIDE = {name: np.roll(A, n) for n, name in enumerate("абвгдежзиклмнопр")} | {"цель": A + NOISE}
ONE_LABEL = {"икс": A, "класс": np.where(A + NOISE > 2.5, "да", "нет")}
TWO_LABELS = {"икс": A, "два": B, "класс": np.where(A + B + NOISE > 2.5, "да", "нет")}
THREE_LABELS = {"три": C} | TWO_LABELS
SOME = {"iterations": 30}


def dated(unit, step):
    return {
        "когда": np.datetime64("2024-01-05T00") + np.arange(40) * np.timedelta64(step, unit),
        "цель": A,
    }


RUNS = {
    "line": (LINE, {}, None),
    "sequential": (SMALL, {"update": "sequential", "lr_slope": 0.01, "lr_intercept": 0.05}, None),
    "every panel": (LINE, SOME | {"loss": "mse"}, "surface,loss,weights,rate,parabola:intercept"),
    "large": (LARGE, {}, None),
    "slow": (LARGE, {"scale": "none", "max_iterations": 1500}, None),
    "diverging": (LINE, {"lr": 0.1}, None),
    "fixed": (LINE, {"fix": {"intercept": 0.5}, "loss": "half-mse"}, None),
    "months": (dated("D", 9), {}, None),
    "hours": (dated("h", 1), {}, None),
    "batches": (LINE, {"batch_size": 8, "epochs": 4, "schedule": "step:5:0.5"}, None),
    "momentum": (LINE, SOME | {"optimizer": "momentum", "l2": 2.5, "loss": "mse"}, None),
    "adam": (PLANE, SOME | {"optimizer": "adam", "validation": 0.25}, None),
    "plane": (PLANE, SOME | {"l2": 0.5}, None),
    "lasso": (WIDE, SOME | {"l1": 30.5}, None),
    "power": (LINE, SOME | {"power": 1.5}, None),
    "polynomial": (LINE, SOME | {"model": "polynomial", "degree": 3, "validation": 0.25}, None),
    "logistic": (ONE_LABEL, SOME | {"model": "logistic"}, None),
    "boundary": (TWO_LABELS, SOME | {"model": "logistic", "degree": 2, "validation": 0.25}, None),
    "chances": (THREE_LABELS, SOME | {"model": "logistic"}, "fit,accuracy"),
    "network": (LINE, SOME | {"model": "network", "hidden": 2}, None),
    "classifier": (TWO_LABELS, SOME | {"model": "network", "hidden": "3x3"}, None),
    "function": (None, SOME | {"function": "x^2+2.5*y^2"}, None),
    "own function": (None, SOME | {"function": lambda v: bowl(v), "start": start(5)}, None),
}
RACES = {
    "rates": None,
    "optimizers": {"optimizer": ["gd", "nesterov", "rmsprop"]},
    "batch sizes": {"batch_size": [8, "all"]},
    "ways": {"scale": ["none", "standard"], "update": ["simultaneous", "sequential"]},
    "losses": {
        "loss": ["ssr", "mse"],
        "stop": ["together", "separately"],
        "tolerance": [0.5, 0.25],
    },
    "starts": {"start": ["slope=1.5", "random"], "seed": [1, 2]},
    "models": {"model": ["linear", "network"], "iterations": [20, 30]},
    "penalties": {"l2": [0, 2.5], "schedule": ["constant", "cosine"], "max_iterations": [20, 30]},
}
LESSONS = ["sequential", "large", "batches", "momentum", "plane", "logistic", "network"]
RECORDED = {"recorded 1": 1, "recorded 2": 2, "recorded 200": 200}
KINDS = [*RUNS, *RACES, *RECORDED, *(f"lesson {name}" for name in LESSONS)]


@cache
def trace_of(name):
    data, options, _ = RUNS[name]
    return gdviz.descend(data, **options)


@cache
def race_of(name):
    return gdviz.compare(LINE, vary=RACES[name])


def picture_of(kind, **options):
    if kind in RACES:
        return race_of(kind).animate(**options)
    if kind in RECORDED:
        return gdviz.animate(recorded(RECORDED[kind]), **options)
    if kind.startswith("lesson "):
        return gdviz.explain(trace_of(kind.removeprefix("lesson ")), **options)
    return gdviz.animate(trace_of(kind), panels=RUNS[kind][2], **options)


def shown(kind, **options):
    """Every text on some frames of it, and all that is said about them."""
    picture = picture_of(kind, frames=70 if kind.startswith("lesson ") else 14, **options)
    scene, texts = picture.scene, {picture.alt_text}
    for frame in range(scene.length):
        texts |= {each.text for each in scene.drawing(frame).marks if isinstance(each, Label)}
        texts.add(scene.caption(scene.key(frame)))
    texts |= {chapter.name for chapter in scene.chapters()}
    texts |= {text for click in scene.clicks() for text in click[1:]}
    return texts | ({str(picture)} if kind.startswith("lesson ") else set())
