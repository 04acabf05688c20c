"""Reads a picture as a person does: by its tick labels and words, not by the scene's scales."""

import re
from dataclasses import replace
from functools import cached_property

import numpy as np
from pytest import approx

import gdviz
from gdviz.scene.marks import Label
from gdviz.scene.timeline import Moment

LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
POWERS = {"k": 3, "M": 6, "B": 9, "T": 12, " million": 6, " billion": 9, " trillion": 12}


def number(text):
    """Such as −1,234, (−0.5), 20k, 47.6 billion, 10⁻³ or 1.5×10⁹."""
    if text.startswith("− "):
        return -number(text[2:])
    text = re.sub(r"(?:^|×)10([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)$", r"e\1", text.strip("()").replace(",", ""))
    for suffix, power in POWERS.items():
        text = re.sub(f"{suffix}$", f"e{power}", text)
    return float(re.sub("^e", "1e", text).translate(LOWERED))


def last_number(label):
    return number(label.text.split()[-1])


def to_four_digits(expected):
    return approx(expected, rel=5.1e-4, abs=1e-300)


def look(traces, panels, time, *, labels=None, moment=None, **options):
    """The picture at some iteration, which may be a fraction."""
    scene = gdviz.animate(traces, panels=panels, labels=labels, **options).scene
    return Picture(scene.at(Moment(time, **moment or {})).marks)


class Picture:
    def __init__(self, marks):
        self.marks, self._scales = marks, {}
        self.labels = [mark for mark in marks if isinstance(mark, Label)]
        self.words = " ".join(label.text for label in self.labels)

    def all(self, role):
        return [mark for mark in self.marks if mark.role == role]

    def one(self, role):
        (mark,) = self.all(role)
        return mark

    @cached_property
    def inset(self):
        """What is on the close-up's card, as a picture of its own."""
        inside = (mark for mark in self.marks if mark.role.startswith("inset "))
        return Picture([replace(mark, role=mark.role.removeprefix("inset ")) for mark in inside])

    @cached_property
    def table(self):
        """By the name that starts each line, its numbers by their columns."""
        table = {}
        for value in self.all("value column"):
            line = [label for label in self.labels if label.y == value.y]
            cells = (each for each in line if each.role.endswith(" column"))
            name = min(line, key=lambda label: label.box.left).text
            table[name] = {each.role.split()[0]: number(each.text) for each in cells}
        return table

    def label(self, text):
        (label,) = (each for each in self.labels if each.text == text)
        return label

    @property
    def axis_names(self):
        return self.one("x name").text, self.one("y name").text

    def ticks(self, axis):
        """The place of each labelled tick mark along the "x" or "y" axis, and its text."""
        ends = np.array(self.one("ticks").ends)
        along = "xy".index(axis)
        places = ends[ends[:, along] == ends[:, along + 2], along]
        found = []
        for label in self.all(f"{axis} tick"):
            place = places[np.abs(places - label.box.centre[along]).argmin()]
            assert label.box[along] <= place <= label.box[along + 2], label.text
            found.append((place, label.text))
        assert len(found) >= 2
        return found

    def read(self, what):
        """The points of a mark, or of the one mark with this role, in the axes' units."""
        mark = self.one(what) if isinstance(what, str) else what
        points = np.reshape(getattr(mark, "points", mark), (-1, 2))
        return np.column_stack([self._along("x", points[:, 0]), self._along("y", points[:, 1])])

    def read_across(self, pixels):
        return self._along("x", pixels)

    def _along(self, axis, pixels):
        if axis not in self._scales:
            self._scales[axis] = self._scale(axis)
        return self._scales[axis](pixels)

    def _scale(self, axis):
        places, texts = zip(*self.ticks(axis), strict=True)
        values = np.array(list(map(number, texts)))
        name = "".join(label.text for label in self.all(f"{axis} name"))
        is_log = "log scale" in name
        # A logarithmic axis of iterations has room for 0.
        shift = 1 if name.startswith("iteration") else 0
        values = np.log(values + shift) if is_log else values
        slope = (values[-1] - values[0]) / (places[-1] - places[0])
        misses = values[0] + slope * (np.array(places) - places[0]) - values
        assert np.abs(misses).max() < 1e-6 * np.ptp(values)
        assert (slope > 0) == (axis == "x"), "values must grow to the right and upwards"
        if is_log:
            return lambda pixels: np.exp(values[0] + slope * (pixels - places[0])) - shift
        offset = re.search(r" ([−+]) (\d\S*)$", name)
        start = values[0] - (number(offset[1] + offset[2]) if offset else 0)
        return lambda pixels: start + slope * (pixels - places[0])
