"""Reading a written page, with a browser and without."""

import base64
import gzip
import io
import json
import re
from functools import reduce
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageFilter

HOSTILE = "</script><img src=x onerror=document.title=1>$x"
PAINTED = "document.querySelector('canvas').toDataURL()"
SCREENS = {
    "phone": {
        "viewport": {"width": 390, "height": 700},
        "device_scale_factor": 2,
        "has_touch": True,
        "is_mobile": True,
    },
    "laptop": {"viewport": {"width": 1366, "height": 680}},
    "projector": {"viewport": {"width": 1920, "height": 1080}},
}


def unpacked(path):
    """Each packed part of a page, as its text."""
    parts = re.search('type="application/json">(.*?)<', Path(path).read_text("utf-8"), re.DOTALL)
    return [gzip.decompress(base64.b64decode(each)).decode() for each in json.loads(parts[1])]


def stored(path):
    return json.loads(unpacked(path)[0])["stored"]


def on_canvas(page):
    url = page.evaluate(PAINTED)
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")


def differences(first, second):
    """For each pixel, out of 255, after a blur that forgives how edges are smoothed."""
    blurred = (
        each.convert("RGB").filter(ImageFilter.GaussianBlur(1.5)) for each in (first, second)
    )
    return np.asarray(reduce(ImageChops.lighter, ImageChops.difference(*blurred).split()))


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def is_in_view(page, locator):
    box, window = locator.bounding_box(), page.viewport_size
    right, bottom = box["x"] + box["width"], box["y"] + box["height"]
    return min(box["x"], box["y"]) >= 0 and right <= window["width"] and bottom <= window["height"]
