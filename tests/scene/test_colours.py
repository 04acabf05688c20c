"""The colours stay apart under colour blindness, as Machado, Oliveira and Fernandes simulate it."""

from itertools import combinations

import numpy as np
import pytest

from gdviz.scene.theme import THEMES

VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
"""Relative to white."""


def linear(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(channels < 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def lab(colour, vision):
    x, y, z = np.cbrt(TO_XYZ @ (VISIONS[vision] @ linear(colour)).clip(0, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
@pytest.mark.parametrize("vision", VISIONS)
def test_the_four_ideas_and_the_first_five_runs_are_told_apart(theme, vision):
    for colours in ((theme.model, theme.error, theme.derivative, theme.step), theme.runs[:5]):
        for first, second in combinations(colours, 2):
            assert np.linalg.norm(lab(first, vision) - lab(second, vision)) > 18, (first, second)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_in_any_colour_stands_out_from_the_background(theme):
    for colour in (theme.ink, theme.muted, theme.model, theme.error, theme.derivative, theme.step):
        darker, lighter = sorted(
            TO_XYZ[1] @ linear(each) + 0.05 for each in (colour, theme.background)
        )
        assert lighter / darker > 4.2
