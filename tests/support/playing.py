"""Using a playground's Python side as its page does, and reading the picture by its tick labels."""

import base64
import json
from contextlib import contextmanager
from threading import Thread

import numpy as np

import gdviz
from gdviz.backends.browser import compact_json
from gdviz.backends.glyphs import measure
from gdviz.web.playground.session import Session


class Student:
    def __init__(self, data=None, address="", **options):
        self.session = Session(gdviz.play(data, **options).setup, measure)
        self.answer = {"address": address}
        self.finish()

    def ask(self, is_stale=bool, **request):
        view = {"address": self.answer["address"], "size": [960, 540], "isDark": False}
        answer = self.session.answer(view | {"isHeld": False} | request, is_stale)
        return json.loads(compact_json(answer))

    def finish(self):
        self.answer = self.ask(kind="finish")
        return self.answer

    def drag(self, **action):
        self.answer = self.ask(kind="change", action=action, isHeld=True)
        return self.answer

    def do(self, **action):
        self.answer = self.ask(kind="change", action=action)
        return self.answer if self.answer["refusal"] else self.finish()

    def slide(self, knob, position):
        return self.drag(kind="slide", knob=knob, value=position)

    def choose(self, knob, value):
        return self.do(kind="choose", knob=knob, value=value)

    def knob(self, name):
        return next(each for each in self.answer["knobs"] if each["name"] == name)

    def download(self, name):
        return base64.b64decode(self.ask(kind="download", name=name)["content"])

    def trace(self):
        return json.loads(self.download("playground-trace.json"))

    def point(self, area, x, y):
        """Where that plot's tick labels put these values."""
        left, top, right, bottom = self.answer["areas"][area]
        across, down = [], []
        for text, start, baseline, size, width in _numbers_on(self.answer):
            if 0 < baseline - bottom < 20 and left - 1 <= start + width / 2 <= right + 1:
                across.append((text, start + width / 2))
            elif 0 < left - start - width < 8 and top - 1 <= baseline - 0.36 * size <= bottom + 1:
                down.append((text, baseline - 0.36 * size))
        fits = (np.polyfit(*np.transpose(each), 1) for each in (across, down))
        return [float(np.polyval(fit, value)) for fit, value in zip(fits, (x, y), strict=True)]


def texts_on(answer):
    return [each[-1] for each in answer["frame"]["primitives"] if each[0] == "text"]


def _numbers_on(answer):
    for kind, *fields in answer["frame"]["primitives"]:
        if kind == "text" and fields[-1].replace("−", "").replace(".", "").isdecimal():
            _, _, size, _, x, y, _, ems, text = fields
            yield float(text.replace("−", "-")), x, y, size, ems * size


@contextmanager
def serving(server):
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    with server:
        yield server
        server.shutdown()
