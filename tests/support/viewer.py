"""Reads a picture as a person does: by its tick labels and words, not by the scene's scales."""

import re

import numpy as np

import gdviz
from gdviz.scene.marks import Label
from gdviz.scene.timeline import Moment


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def look(traces, panels, time, *, labels=None, moment=None, **options):
    """The picture at some iteration, which may be a fraction."""
    scene = gdviz.animate(traces, panels=panels, labels=labels, **options).scene
    return Picture(scene.at(Moment(time, **moment or {})).marks)


class Picture:
    def __init__(self, marks):
        self.marks = marks
        self.labels = [mark for mark in marks if isinstance(mark, Label)]
        self.words = " ".join(label.text for label in self.labels)

    def all(self, role):
        return [mark for mark in self.marks if mark.role == role]

    def one(self, role):
        (mark,) = self.all(role)
        return mark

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

    def _along(self, axis, pixels):
        places, texts = zip(*self.ticks(axis), strict=True)
        values, name = np.array(list(map(number, texts))), self.one(f"{axis} name").text
        is_log = "log scale" in name
        # A logarithmic axis of iterations has room for 0.
        shift = 1 if name.startswith("iteration") else 0
        values = np.log(values + shift) if is_log else values
        slope = (values[-1] - values[0]) / (places[-1] - places[0])
        assert np.allclose(values[0] + slope * (np.array(places) - places[0]), values, 1e-6, 1e-12)
        assert (slope > 0) == (axis == "x"), "values must grow to the right and upwards"
        found = values[0] + slope * (pixels - places[0])
        if is_log:
            return np.exp(found) - shift
        offset = re.search(r" ([−+]) ([\d.e]+)$", name)
        return found - (float(offset[1].replace("−", "-") + offset[2]) if offset else 0)
