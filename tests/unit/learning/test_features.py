import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support.cohorts import study_tables, summarise, table

from playlens.learning.cohort import matching
from playlens.learning.functionals import functionals
from playlens.learning.names import DEPLOYED, face_inputs, flow_inputs, thesis_inputs
from playlens.tables.learning import SEGMENT_FEATURES

PLAY = table("segments", segment_no=[1], kind="play", start_s=0.0, end_s=100.0)
VIDEO = table("videos", camera=["a"], offset_s=0.0, duration_s=100.0)


def by_name(features, column="value"):
    return dict(features.select("feature", column).rows())


def faces(t_s, camera="a", emotion="happy", valence=0.5, arousal=0.25, size_px=30.0):
    columns = {"emotion": emotion, "valence": valence, "arousal": arousal, "size_px": size_px}
    return table("face_affect", t_s=t_s, camera=camera, role="child", **columns)


def test_the_twenty_functionals_of_known_values():
    values = np.r_[np.arange(-100.0, 100), [7.0] * 40]
    found = functionals(values)
    assert len(found) == 20
    expected = {
        "median": np.median(values),
        "variance": values.var(),
        "range": 199,
        "mad": np.abs(values - values.mean()).mean(),
        "top10": 94.5,
        "bottom100": -50.5,
        "top10pct": 87.5,
        "bottom25pct": -70.5,
        "harmonic_mean": stats.hmean(values + 299) - 299,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["mode"] == pytest.approx(7, abs=1)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.floats(-1e6, 1e6, width=32), min_size=1, max_size=150))
def test_every_location_lies_within_the_values(values):
    found = functionals(np.array(values))
    assert np.isfinite(list(found.values())).all()
    assert ("std" in found) == (len(values) > 1)
    for name in found.keys() - {"std", "variance", "range", "mad"}:
        assert min(values) - 1e-6 <= found[name] <= max(values) + 1e-6


@pytest.mark.parametrize("offset_s", [0, 0.13, 0.2, 0.37])
def test_two_cameras_seeing_one_face_count_once_and_the_larger_view_wins(offset_s):
    t_s = np.arange(10, 30, 0.4)
    both = pl.concat([faces(t_s), faces(t_s + offset_s, "b", valence=0.75, size_px=50.0)])
    found = summarise(segments=PLAY, videos=VIDEO, face_affect=both)
    assert by_name(found)["child_face_happy_count"] == pytest.approx(50, abs=1)
    assert by_name(found)["child_face_valence_median"] == 0.75
    assert by_name(found, "coverage")["child_face_valence_mean"] == pytest.approx(0.2, abs=0.01)


def test_cameras_that_see_different_moments_add_up():
    both = pl.concat([faces(np.arange(0, 20, 0.4)), faces(np.arange(50, 70, 0.4), "b")])
    assert by_name(summarise(segments=PLAY, videos=VIDEO, face_affect=both))["child_face_seen_s"] == pytest.approx(40)


def test_faces_are_pooled_by_class_and_quadrant_and_the_unseen_is_absent():
    seen = faces(
        [1.0, 1.4, 1.8, 2.2], "a", ["happy", "happy", "sad", "uncertain"], [0.5, 1, -0.5, None], [0.5, 0.5, -0.25, None]
    )
    found = by_name(summarise(segments=PLAY, videos=VIDEO, face_affect=seen))
    assert found["child_face_valence_in_happy"] == found["child_face_valence_in_excited"] == 0.75
    assert found["child_face_arousal_in_gloomy"] == -0.25
    assert (found["child_face_uncertain_share"], found["child_face_anger_count"]) == (0.25, 0)
    assert "child_face_valence_in_anger" not in found
    assert all(name.startswith("child_face") for name in found)


def test_segments_take_frames_by_time_and_words_by_number():
    segments = table(
        "segments",
        segment_no=[1, 2, 3, 4],
        kind=["play", "non-play", "play", "play"],
        start_s=[0, 20, 60, None],
        end_s=[20, 60, None, None],
    )
    said = {"role": "child", "method": "lexicon", "arousal": 0.0}
    found = summarise(
        segments=segments,
        videos=VIDEO,
        face_affect=faces(np.arange(0, 80, 0.5)),
        text_affect=table("text_affect", segment_no=[2, 4, 4, None], valence=[1, 0.5, None, 1], n_words=4, **said),
        text_chunks=table("text_chunks", segment_no=4, valence=[0.5, -0.5], n_words=[150, 50], **said),
    )
    counts = found.filter(feature="child_face_happy_count").select("segment_no", "value", "coverage")
    assert counts.rows() == [(1, 40, 1), (3, 40, 0.5)]
    words = found.filter(modality="child_text")
    assert set(words["segment_no"]) == {4} and set(words["coverage"]) == {0.5, 1}
    assert (by_name(words)["child_text_lexicon_valence_chunk_mean"], by_name(words)["child_text_words"]) == (0.25, 8)


def test_capture_replaces_video_unless_brief_and_never_for_the_silhouette():
    who = {"role": "child", "t_s": np.arange(0, 50, 0.2)}
    filmed = table("movement", source="a", kinetic_energy=1.0, contraction_2d=0.5, **who)
    captured = table("movement", source="capture", kinetic_energy=3.0, **who)
    found = by_name(summarise(segments=PLAY, movement=pl.concat([filmed, captured])))
    assert (found["child_movement_kinetic_energy_mean"], found["child_movement_contraction_2d_mean"]) == (3, 0.5)
    glimpse = by_name(summarise(segments=PLAY, movement=pl.concat([filmed, captured.head(20)])))
    assert glimpse["child_movement_kinetic_energy_mean"] == 1


def test_what_is_already_by_segment_is_copied():
    synchrony = table("synchrony", segment_no=[1, 2], signal="movement", strength=0.25, coverage=0.5)
    room_use = table("room_use", segment_no=1, feature=["child_range", "share_close"], value=[2, None], coverage=1.0)
    found = by_name(summarise(segments=PLAY, synchrony=synchrony, room_use=room_use))
    assert found == {"synchrony_movement_strength": 0.25, "room_use_child_range": 2}


def test_a_session_with_nothing_has_no_rows():
    assert SEGMENT_FEATURES.conform(summarise(segments=PLAY)).is_empty()


def test_the_models_ask_for_features_that_exist():
    features = study_tables(0, children=4, video=True)[3]
    asked = [thesis_inputs("lexicon"), face_inputs("quadrant"), face_inputs("overall"), flow_inputs()]
    assert {name for inputs in asked for names in inputs.values() for name in names} <= set(features["feature"])
    assert [len(names) for names in asked[0].values()] == [10, 2, 10, 2]
    deployed = features.filter(pl.col("feature").is_in(matching(features, DEPLOYED)))
    assert set(deployed["modality"]) == set(features["modality"])
