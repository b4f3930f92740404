import cv2
import numpy as np
import pytest

from playlens.movement.silhouette import SilhouetteHistory

SQUARE = np.ones((50, 50), np.uint8)


def glide(right, down, rate_hz=5, px_per_cell=4.0):
    """The last values of a square that moves by those shares of its side in a second."""
    history, side = SilhouetteHistory(), 50 * px_per_cell
    times = np.arange(3 * rate_hz) / rate_hz
    return [history.update(t, SQUARE, 300 + right * side * t, 300 + down * side * t, px_per_cell) for t in times][-1]


@pytest.mark.parametrize("rate_hz", [5, 25])
@pytest.mark.parametrize("px_per_cell", [1.0, 6.5])
def test_a_gliding_square_leaves_a_fading_trail(rate_hz, px_per_cell):
    quantity, direction, speed, contraction = glide(0.4, 0, rate_hz, px_per_cell)
    assert quantity == pytest.approx(0.4 / 2, rel=0.15)
    assert direction == pytest.approx(0, abs=1)
    assert (speed, contraction) == pytest.approx((0.4 * 50 * px_per_cell, 1))


@pytest.mark.parametrize(("right", "down", "degrees"), [(0, -0.4, 90), (0, 0.4, -90), (-0.3, -0.3, 135)])
def test_direction(right, down, degrees):
    assert glide(right, down)[1] == pytest.approx(degrees, abs=8)


def test_stillness_has_no_direction():
    quantity, direction, speed, _ = glide(0, 0)
    assert quantity == speed == 0
    assert np.isnan(direction)


def test_raised_arms_open_the_outline():
    def contraction(hands):
        mask = np.zeros((64, 64), np.uint8)
        cv2.rectangle(mask, (26, 4), (37, 63), 255, -1)
        for hand in hands:
            cv2.line(mask, (32, 16), hand, 255, 3)
        return SilhouetteHistory().update(0, mask, 0, 0, 3)[3]

    assert contraction([(2, 8), (61, 8)]) < 0.4 < 0.6 < contraction([(24, 40), (39, 40)])


def test_motion_is_unknown_at_first_after_a_gap_and_without_an_outline():
    history = SilhouetteHistory()
    assert np.isnan(history.update(0, SQUARE, 0, 0, 2)[:3]).all()
    assert np.isnan(history.update(0.2, 0 * SQUARE, 0, 0, 2)).all()
    assert np.isnan(history.update(0.4, SQUARE[:0], 0, 0, 2)).all()
    assert np.isnan(history.update(5, SQUARE, 900, 0, 2)[:3]).all()
    assert history.update(5.2, SQUARE, 900, 0, 2)[0] == 0
