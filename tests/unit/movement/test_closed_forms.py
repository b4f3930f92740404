"""Each feature on a movement for which its value is known."""

import numpy as np
import pytest
from support.bodies import bow, clock, features_of, joint, standing, swing_arm

from playlens.movement.body import MASS, standing_height

RATE = 100
T = clock(10, RATE)
MIDDLE = slice(300, 700)
WRIST = joint("right_wrist")


def with_hand(x=0.0, y=0.0, z=0.0):
    points = standing(len(T))
    points[WRIST] += np.array(np.broadcast_arrays(x, y, z, T)[:3])
    return points


def reach(start_s, seconds, distance):
    """A minimum-jerk movement from rest to rest."""
    done = np.clip((T - start_s) / seconds, 0, 1)
    return distance * (10 * done**3 - 15 * done**4 + 6 * done**5)


def test_masses_add_up_and_the_height_comes_from_the_limbs_in_any_pose():
    assert MASS.sum() == pytest.approx(1)
    assert standing_height(1.3 * bow(swing_arm(standing(3), "left", 1.0), 60)) == pytest.approx(1.3)


def test_a_body_gliding_in_a_straight_line():
    points = standing(len(T))
    points[:, 2] += 0.8 * T
    found = features_of(points, RATE)
    assert found["kinetic_energy"] == pytest.approx(0.8**2 / 2, rel=1e-6)
    assert found["speed"] == pytest.approx(0.8, rel=1e-6)
    for name in ("directness", "smoothness", "fluidity"):
        assert found[name] == pytest.approx(1, abs=1e-5), name
    assert not found["impulsiveness"].any()


@pytest.mark.parametrize(("radius", "speed"), [(0.05, 0.1), (0.1, 0.1), (0.3, 0.9)])
def test_a_hand_on_a_circle(radius, speed):
    turn = speed / radius  # in a second, which is half a window
    found = features_of(with_hand(radius * np.cos(turn * T), radius * np.sin(turn * T)), RATE)
    curvature = (1 / found["smoothness"][MIDDLE] - 1) / speed
    assert curvature == pytest.approx(1 / radius, rel=0.01)
    assert found["fluidity"][MIDDLE] == pytest.approx(1, abs=0.01)
    assert found["directness"][MIDDLE] == pytest.approx(np.sin(turn) / turn, rel=0.01)
    assert found["kinetic_energy"][MIDDLE] == pytest.approx(MASS[WRIST] * speed**2 / 2, rel=0.02)


def test_fluidity_of_a_speed_that_swells_and_ebbs():
    omega, swell = np.pi, 0.5
    found = features_of(with_hand(z=T - swell / omega * np.cos(omega * T)), RATE)
    assert found["fluidity"][MIDDLE] == pytest.approx(1 / (1 + swell * omega**2 * 2 / np.pi), rel=0.02)


@pytest.mark.parametrize("period_s", [0.3, 0.73, 1.0, 2.4])
def test_a_known_period(period_s):
    angle = 2 * np.pi * T / period_s
    found = features_of(with_hand(0.1 * np.sin(angle), 0.02 * np.sin(2 * angle)), RATE)
    assert found["period_s"][MIDDLE] == pytest.approx(period_s, abs=0.02, rel=0.03)
    assert found["periodicity"][MIDDLE].min() > 0.9


@pytest.mark.parametrize("step", [1, 20])
@pytest.mark.parametrize("period_s", [3.5, 5.0, 8.0])
def test_a_slow_period(period_s, step):
    t = clock(40, RATE / step)
    found = features_of(swing_arm(standing(len(t)), "left", 1 + 0.5 * np.sin(2 * np.pi * t / period_s)), RATE / step)
    middle = (t > 10) & (t < 30)
    assert found["period_s"][middle] == pytest.approx(period_s, rel=0.04)
    assert found["periodicity"][middle].min() > 0.85


def test_wandering_has_little_periodicity():
    found = features_of(with_hand(*np.random.default_rng(0).normal(0, 0.005, (3, len(T))).cumsum(axis=1)), RATE)
    assert found["periodicity"][MIDDLE].max() < 0.3


def test_trembling_shows_in_the_arc_length_though_not_in_fluidity():
    steady = features_of(with_hand(z=0.3 * T), RATE)
    trembling = features_of(with_hand(z=0.3 * T + 0.003 * np.sin(2 * np.pi * 7 * T)), RATE)
    assert trembling["spectral_arc_length"][MIDDLE].max() < steady["spectral_arc_length"][MIDDLE].min() - 0.3
    assert trembling["fluidity"][MIDDLE].min() > 0.8


def test_resting_hands_have_no_path_qualities():
    found = features_of(standing(len(T)), RATE)
    assert found["kinetic_energy"] == pytest.approx(0, abs=1e-12)
    for name in ("smoothness", "fluidity", "directness", "periodicity", "spectral_arc_length"):
        assert np.isnan(found[name]).all(), name


def test_a_mirrored_pose_is_symmetric_and_one_raised_arm_is_not():
    one = swing_arm(standing(50), "left", 2.5, 0.4)
    both = swing_arm(one.copy(), "right", 2.5, 0.4)
    other = swing_arm(standing(50), "right", 2.5, 0.4)
    assert features_of(both, RATE)["symmetry"] == pytest.approx(1)
    assert features_of(one, RATE)["symmetry"].max() < 0.7
    assert features_of(one, RATE)["symmetry"] == pytest.approx(features_of(other, RATE)["symmetry"])


def test_spreading_the_arms_lowers_contraction_and_raises_density():
    closed = standing(50)
    spread = swing_arm(swing_arm(standing(50), "left", np.pi / 2), "right", np.pi / 2)
    before, after = features_of(closed, RATE), features_of(spread, RATE)
    widening = (0.22 + 2 * 0.332 + 0.12) / (0.22 + 0.12)
    assert (1 - after["contraction"]) / (1 - before["contraction"]) == pytest.approx(widening)
    assert after["density"] == pytest.approx(np.linalg.norm(spread - spread.mean(axis=0), axis=1).mean())
    assert (after["density"] > before["density"]).all()


def test_hidden_legs_hardly_change_contraction_or_density():
    whole = standing(50)
    seated = whole.copy()
    seated[joint("left_knee") :] = np.nan
    for name in ("contraction", "density"):
        assert features_of(seated, RATE)[name] == pytest.approx(features_of(whole, RATE)[name], rel=0.05)


def test_leaning_is_positive_forwards():
    found = features_of(bow(standing(len(T)), 6 * T - 20), RATE)
    assert found["leaning"] == pytest.approx(6 * T - 20, abs=0.05)
    assert found["leaning_speed"][MIDDLE] == pytest.approx(6, abs=0.01)


@pytest.mark.parametrize("jab", [False, True])
def test_a_single_burst(jab):
    path = reach(5, 0.22, 0.3) - reach(5.22, 0.22, 0.3) if jab else reach(5, 0.4, 0.35)
    found = features_of(with_hand(z=path), RATE)
    during = found["impulsiveness"] > 0
    assert 5 <= T[during].min() < T[during].max() <= 5.45
    assert found["impulsiveness"][during] == pytest.approx(found["kinetic_energy"][during].mean() * RATE / during.sum())


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(reach(4, 1.5, 1.5), id="long"),
        pytest.param(reach(5, 0.4, 0.05), id="weak"),
        pytest.param(reach(5, 0.3, 0.3) - reach(5.5, 0.3, 0.3), id="not alone"),
        pytest.param(0.8 * T + reach(5, 0.3, 0.3), id="same direction"),
        pytest.param(0.1 * (T > 5), id="a marker jumps"),
        pytest.param(reach(5, 0.08, 0.06) - reach(5.1, 0.08, 0.06), id="a joint twitches"),
    ],
)
def test_other_bursts_are_not_impulses(path):
    assert not features_of(with_hand(z=path), RATE)["impulsiveness"].any()


@pytest.mark.parametrize("step", [2, 4])
def test_a_burst_is_found_at_lower_rates(step):
    points = with_hand(z=reach(5, 0.4, 0.35))
    found, expected = features_of(points[..., ::step], RATE / step), features_of(points, RATE)
    assert found["impulsiveness"].max() == pytest.approx(expected["impulsiveness"].max(), rel=0.25)


def test_a_burst_across_the_way_of_a_moving_hand_is_an_impulse():
    assert features_of(with_hand(x=reach(5, 0.3, 0.3), z=0.8 * T), RATE)["impulsiveness"].any()
