"""From the tables of the video pass to movement, synchrony and the use of the room."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from support.bodies import bow, clock, dancing, features_of, standing, tracks_of

from playlens.config.movement import MovementSettings
from playlens.movement.dyad import session_synchrony
from playlens.movement.room import room_use
from playlens.movement.session import session_movement
from playlens.readers.capture import Capture
from playlens.tables.video import FACE_AFFECT, SILHOUETTES, SKELETON_TRACKS

SETTINGS = MovementSettings()
VIDEOS = pl.DataFrame({"camera": ["cam1", "cam2"], "width": 1280, "height": 720})
T = clock(150, 5)


def segments(*times):
    rows = [(number, *span) for number, span in enumerate(times, 1)]
    return pl.DataFrame(rows, {"segment_no": pl.Int32, "start_s": pl.Float64, "end_s": pl.Float64}, orient="row")


def measured(*tracks, silhouettes=None):
    outlines = SILHOUETTES.empty() if silhouettes is None else silhouettes
    return session_movement({}, pl.concat(tracks), outlines, VIDEOS, SETTINGS)


def test_video_and_capture_agree_on_movement_across_the_view_at_any_size():
    points = dancing(T)
    points[:, 2] = 0
    movement, _ = measured(tracks_of(points, T), tracks_of(points, T + 3.3, camera="cam2", height_px=70.0))
    expected = features_of(points, 5)
    for rows in movement.partition_by("source"):
        for name in ("kinetic_energy", "density", "symmetry", "directness"):
            assert rows[name].mean() == pytest.approx(np.nanmean(expected[name]), rel=0.02), name
        assert rows["impulsiveness"].count() == rows["density_m"].count() == rows["leaning"].count() == 0


@pytest.mark.parametrize("facing", [1, -1])
def test_leaning_is_read_from_the_side_where_symmetry_is_not(facing):
    tracks = tracks_of(bow(standing(len(T)), 25), T, view="side")
    mirrored = tracks["keypoints"].to_numpy() * np.array([facing, 1, 1], np.float32)
    movement, _ = measured(tracks.with_columns(keypoints=mirrored))
    assert movement["leaning"].to_numpy() == pytest.approx(25, abs=0.1)
    assert movement["symmetry"].count() == 0


def test_uneven_steps_do_not_jolt_a_steady_walk():
    t = np.round(clock(30, 5) * 24) / 24
    points = standing(len(t))
    points[:, 0] += 0.1 * t
    assert measured(tracks_of(points, t))[0]["speed"][2:-2].to_numpy() == pytest.approx(0.1, rel=0.05)


@pytest.mark.parametrize("rate_hz", [2, 8, 15, 20, 24])
def test_any_rate_that_is_picked_from_25_frames_a_second_gives_unbroken_features(rate_hz):
    t = np.ceil(clock(20, rate_hz) * 25 - 1e-9) / 25
    points = standing(len(t))
    points[:, 0] += 0.1 * t
    movement, _ = measured(tracks_of(points, t))
    assert movement["speed"][2:-2].to_numpy() == pytest.approx(0.1, rel=0.1)
    assert (movement["impulsiveness"].count() > 0) == (rate_hz >= 15)


def test_guessed_joints_absences_and_handovers_are_gaps():
    t = clock(30, 5)
    tracks = tracks_of(standing(len(t)), t)
    keypoints = tracks["keypoints"].to_numpy().copy()
    keypoints[20:30] = (5, 5, 0.2)
    keypoints[60:, :, 0] += 300
    keypoints[100:, :, 0] += 300
    tracks = tracks.with_columns(keypoints=keypoints, tracklet=(t >= 20).astype(np.int32))
    movement, _ = measured(tracks.filter(~pl.col("t_s").is_between(10, 11.9)))
    assert movement["speed"].max() < 1e-6
    assert movement["speed"][20:30].count() == 0
    assert movement["speed"].count() >= len(t) - 22


@pytest.mark.parametrize("n_rows", [1, 2, 3])
def test_a_glimpse_keeps_its_silhouette_in_body_lengths(n_rows):
    tracks = tracks_of(standing(n_rows), T[:n_rows])
    outlines = tracks.with_columns(quantity_of_motion=0.2, motion_direction=90, barycentre_speed=50, contraction_2d=0.6)
    movement, _ = measured(tracks, silhouettes=SILHOUETTES.conform(outlines))
    assert movement["barycentre_motion"].to_list() == [0.25] * n_rows


def moving(t):
    points = standing(len(t))
    random = np.random.default_rng(0)
    points[:, 0] += 0.02 * np.sin(random.uniform(0.3, 4, (30, 1)) * t + random.uniform(0, 7, (30, 1))).sum(axis=0)
    return points


def capture_of(points):
    return Capture(Path("take.tsv"), points, 5, None)


def pair_tracks(therapist_x):
    return tracks_of(moving(T), T), tracks_of(moving(T - 1.4), T, "therapist", foot=(therapist_x, 600.0))


def synchrony(tracks, spans, faces=None):
    faces = FACE_AFFECT.empty() if faces is None else faces
    return session_synchrony(measured(*tracks)[0], faces, pl.concat(tracks), spans, SETTINGS.synchrony)


def test_the_child_leads_in_each_segment_that_is_long_enough():
    found = synchrony(pair_tracks(900.0), segments((0, None), (20, 40), (None, None), (400, None), (60, 240), (0, 45)))
    assert found["segment_no"].to_list() == [1, 2, 5, 6]
    assert found["lead_s"].fill_nan(None).to_list() == pytest.approx([1.4, None, 1.4, 1.4])
    assert found["coverage"].to_list() == pytest.approx([1, 1, 0.5, 1], abs=0.01)
    assert found["window_s"].to_list() == [60, None, 60, 40]
    assert found["lead_z"][0] > 2


def test_a_capture_is_placed_by_its_offset_and_the_cameras_serve_where_it_is_missing():
    tracks = pl.concat(pair_tracks(900.0))
    captures = {"child": capture_of(moving(T[400:] + 1))}
    movement, _ = session_movement(captures, tracks, SILHOUETTES.empty(), VIDEOS, SETTINGS, capture_offset_s=80)
    found = session_synchrony(movement, FACE_AFFECT.empty(), tracks, segments((0, 70), (80, 150)), SETTINGS.synchrony)
    assert found["lead_s"].to_list() == pytest.approx([1.4, 2.4])


@pytest.mark.parametrize(("unit", "axes", "distance"), [(1, [0, 1, 2], [2]), (10, [0, 1, 2], []), (1, [2, 0, 1], [])])
def test_two_captures_have_a_distance_only_if_they_share_unit_and_axes(unit, axes, distance):
    beside = unit * (standing(50) + np.array([[2], [0], [0]]))[:, axes]
    captures = {"child": capture_of(standing(50)), "therapist": capture_of(beside)}
    _, positions = session_movement(captures, SKELETON_TRACKS.empty(), SILHOUETTES.empty(), VIDEOS, SETTINGS)
    found = room_use(positions, segments((0, None))).filter(feature="distance_mean")
    assert found["value"].to_list() == pytest.approx(distance)


def test_moments_of_overlap_are_left_out():
    found = synchrony(pair_tracks(np.where(T < 60, 400.0, 900.0)), segments((0, None)))
    assert found["coverage"].item() == pytest.approx(0.6, abs=0.02)


def test_valence_is_compared_across_cameras_whose_clocks_differ():
    t = clock(140, 2.5)
    mood = np.random.default_rng(0).uniform(-1, 1, len(t))
    faces = pl.concat(
        pl.DataFrame({"camera": camera, "role": role, "t_s": t + delay, "valence": mood})
        for camera, role, delay in (("cam1", "child", 2.0), ("cam2", "therapist", 0.07))
    )
    found = synchrony(pair_tracks(900.0), segments((0, None)), faces).filter(signal="valence")
    assert found["lead_s"].item() == -2


def seen_standing_at(x, depth, role, height):
    """By a level camera two child's lengths above the floor, with its horizon in the middle of the picture."""
    scale = 0.8 * 1280 / depth
    return tracks_of(standing(len(T)), T, role, height_px=height * scale, foot=(640 + x * scale, 360 + 2 * scale))


def test_distance_follows_the_floor_and_not_the_picture():
    depth = 9 + 2.5 * np.sin(2 * np.pi * T / 50)
    _, positions = measured(seen_standing_at(0, depth, "child", 1), seen_standing_at(0.2, depth + 3, "therapist", 1.5))
    found = dict(room_use(positions, segments((0, None)))["feature", "value"].iter_rows())
    assert found["distance_mean"] == pytest.approx(3, rel=0.1)
    assert found["share_close"] == 0
    assert found["child_range"] == pytest.approx(2.5 / np.sqrt(2), rel=0.1)


def test_a_roaming_child_uses_more_of_the_room_than_a_still_one():
    roams = T > 75
    _, positions = measured(seen_standing_at(3 * np.sin(T / 3) * roams, 9 + 2 * np.sin(T / 5) * roams, "child", 1))
    found = room_use(positions, segments((0, 70), (80, 150))).pivot("feature", index="segment_no", values="value")
    assert found.columns == ["segment_no", "child_range", "child_area", "child_view_share"]
    assert found.row(0)[1:] == pytest.approx((0, 0.25, 1 / 144), abs=1e-4)
    assert (np.array(found.row(1)[1:]) > (1.5, 10, 0.08)).all()
