"""Outlines with fewer points."""

import numpy as np

from gdviz.scene.geometry import Box, needed_points


def simplified(points, tolerance):
    return points[needed_points(points, np.ones(len(points), bool), tolerance)]


def test_a_circle_loses_most_of_its_points_and_stays_round():
    angles = np.linspace(0, 2 * np.pi, 600)
    kept = simplified(150 * np.column_stack([np.cos(angles), np.sin(angles)]), 0.05)
    middles = (kept[1:] + kept[:-1]) / 2
    assert len(kept) < 200
    assert 150 - np.hypot(*middles.T).min() < 0.1


def test_ends_corners_spikes_and_gaps_stay():
    nan = np.nan
    line = [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [nan, nan], [5, 5], [9, 5], [6, 5]]
    wanted = [[0, 0], [2, 0], [2, 2], [nan, nan], [5, 5], [9, 5], [6, 5]]
    np.testing.assert_array_equal(simplified(np.array(line), 0.01), wanted)


def test_a_point_that_may_not_go_stays_on_a_straight_line():
    points = np.column_stack([np.arange(5.0), np.zeros(5)])
    assert needed_points(points, np.arange(5) != 3, 0.01).nonzero()[0].tolist() == [0, 3, 4]


def test_boxes_overlap_only_if_they_share_some_area():
    box = Box(0, 0, 4, 2)
    apart = [Box(4, 0, 5, 2), Box(-1, 0, 0, 2), Box(0, 2, 4, 3), Box(0, -1, 4, 0)]
    assert not box.overlaps_any(apart) and box.overlaps_any([*apart, Box(3, 1, 9, 9)])
    assert box.encloses(box) and not any(map(box.encloses, apart))
