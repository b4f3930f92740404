"""What must not change the features: where the body is, its size, the frame rate, and the far side of a gap."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from support.bodies import UP, bow, clock, dancing, features_of, joint, standing, write_tsv

import playlens
from playlens.movement.body import Skeleton, standing_height
from playlens.movement.features import skeleton_features
from playlens.tables.movement import SKELETON_COLUMNS

quick = settings(max_examples=15, deadline=None, derandomize=True)
seeds = st.integers(0, 1000)


@quick
@given(seeds, st.floats(0.01, 2000), st.lists(st.floats(-10, 10), min_size=3, max_size=3))
def test_moving_turning_and_scaling_change_nothing(seed, scale, shift):
    points = dancing(clock(6, 30), seed)
    turn = Rotation.random(rng=seed).as_matrix()
    moved = scale * (turn @ points + np.array(shift)[:, None])
    found = skeleton_features(Skeleton(moved, 30, standing_height(moved), turn @ UP), 0.003)
    for name, expected in features_of(points, 30).items():
        np.testing.assert_allclose(found[name], expected, rtol=1e-5, atol=1e-6, err_msg=name)


@pytest.mark.parametrize("axes", ["xyz", "zxy", "yzx"])
@pytest.mark.parametrize(("per_metre", "upside_down"), [(1000, False), (100, True)])
def test_the_unit_and_the_up_axis_of_a_file_are_recognised(tmp_path, axes, per_metre, upside_down):
    points = dancing(clock(4, 30))
    stored = points * np.array([[-1], [-1], [1]]) if upside_down else points
    path = write_tsv(tmp_path / "take.tsv", 1.2 * per_metre * stored[:, ["xyz".index(axis) for axis in axes]], 30)
    found, expected = playlens.movement_features(path), features_of(points, 30)
    assert found["leaning"].to_numpy() == pytest.approx(expected["leaning"], abs=0.01)
    assert found["density_m"].to_numpy() == pytest.approx(1.2 * expected["density"], rel=1e-3)
    assert found["kinetic_energy_si"].mean() == pytest.approx(1.2**2 * expected["kinetic_energy"].mean(), rel=1e-3)


@pytest.mark.parametrize("turn", [(18, 0, 0), (-25, 40, 0), (50, 20, 130)])
def test_leaning_is_from_the_true_vertical_when_the_sensor_is_tilted(tmp_path, turn):
    degrees = np.where(clock(6, 30) < 4, 0, 40)
    tilted = Rotation.from_euler("xyz", turn, degrees=True).as_matrix() @ bow(standing(180), degrees)
    found = playlens.movement_features(write_tsv(tmp_path / "take.tsv", 1500 * tilted, 30))
    assert found["leaning"].gather([30, 170]).to_list() == pytest.approx([0, 40], abs=0.1)


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_lasting_bow_is_neither_taken_for_a_tilt_nor_turned_back_by_mirrored_axes(tmp_path, mirror):
    points = bow(standing(60), 20)
    points[[joint("left_knee"), joint("right_knee"), joint("left_wrist"), joint("right_wrist")], 2] += 0.04
    points[:, 2] *= mirror
    found = playlens.movement_features(write_tsv(tmp_path / "take.tsv", 1500 * points, 30))
    assert found["leaning"].to_numpy() == pytest.approx(20, abs=0.1)


def test_no_metres_are_claimed_for_an_unknown_unit_until_it_is_set(tmp_path):
    path = write_tsv(tmp_path / "take.tsv", 60 * dancing(clock(2, 30)), 30)
    assert playlens.movement_features(path)["density_m"].is_null().all()
    assert playlens.movement_features(path, unit="in").select(
        (pl.col("density_m") / pl.col("density")).mean()
    ).item() == pytest.approx(60 * 0.0254, rel=1e-3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("rate_hz", "tolerance"), [(240, 0.02), (30, 0.03), (25, 0.03), (5, 0.2)])
def test_the_frame_rate_matters_little(seed, rate_hz, tolerance):
    found = features_of(dancing(clock(20, rate_hz), seed), rate_hz)
    for name, expected in features_of(dancing(clock(20, 100), seed), 100).items():
        if rate_hz == 5 and name in ("impulsiveness", "spectral_arc_length"):
            assert np.isnan(found[name]).all()
        elif rate_hz == 5 and name == "fluidity":  # the sharpest bends fall between samples
            assert 1 < np.nanmean(found[name]) / np.nanmean(expected) < 1.4
        elif name not in ("period_s", "impulsiveness"):
            close = pytest.approx(np.nanmean(np.abs(expected)), rel=tolerance, abs=0.02 * (name == "periodicity"))
            assert np.nanmean(np.abs(found[name])) == close, name


def test_a_sensor_held_to_a_higher_rate_does_not_tremble(tmp_path):
    t = clock(10, 100)
    held, true = (
        playlens.movement_features(write_tsv(tmp_path / "take.tsv", 1700 * dancing(times), 100))
        for times in (np.floor(t * 30 + 1e-9) / 30, t)
    )
    for name in ("kinetic_energy", "fluidity", "spectral_arc_length"):
        assert held[name].mean() == pytest.approx(true[name].mean(), rel=0.05), name


def test_a_jittery_sensor_adds_little_energy():
    points = dancing(clock(20, 30))
    jittery = points + np.random.default_rng(0).normal(0, 0.005, points.shape)
    found, expected = (features_of(each, 30)["kinetic_energy"].mean() for each in (jittery, points))
    assert found == pytest.approx(expected, rel=0.1)


@quick
@given(seeds, st.integers(20, 150), st.integers(1, 30))
def test_nothing_reaches_across_a_gap(seed, start, length):
    t = clock(8, 30)
    points = dancing(t, seed)
    points[..., start : start + length] = np.nan
    changed = points.copy()
    changed[..., start + length :] = 5 + dancing(t, seed + 1, vigour=3)[..., start + length :]
    before, after = features_of(points, 30), features_of(changed, 30)
    for name in before:
        assert np.isnan(before[name][start : start + length]).all(), name
        np.testing.assert_allclose(after[name][:start], before[name][:start], atol=1e-7, err_msg=name)


@pytest.mark.filterwarnings("error")
@settings(max_examples=40, deadline=None, derandomize=True)
@given(seeds, st.integers(1, 200), st.sampled_from([4, 5, 15, 30, 120]), st.floats(0, 1), st.sampled_from([0, 0.01, 1]))
def test_any_pattern_of_gaps_and_noise_stays_within_the_declared_ranges(seed, n_frames, rate_hz, hidden, noise):
    random = np.random.default_rng(seed)
    points = dancing(np.arange(n_frames) / rate_hz, seed) + noise * random.normal(size=(13, 3, n_frames))
    points = np.where(random.random((13, 1, n_frames)) < hidden**4, np.nan, points)
    points[joint("head") + seed % 13] = np.nan
    found = features_of(points, rate_hz)
    for column in SKELETON_COLUMNS:
        values = found[column.name][~np.isnan(found[column.name])]
        assert len(found[column.name]) == n_frames
        assert np.isfinite(values).all(), column.name
        assert column.low is None or (values >= column.low).all(), column.name
        assert column.high is None or (values <= column.high).all(), column.name
