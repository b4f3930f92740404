import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skimage import data
from support.faces import portrait

from playlens.config.face import FaceSettings
from playlens.face.head import around, head_square
from playlens.face.reader import FaceReader
from playlens.tables.face import FACE_COLUMNS


@pytest.fixture(scope="module")
def reader():
    return FaceReader(FaceSettings())


def assert_fits_the_table(reading):
    assert list(reading) == [column.name for column in FACE_COLUMNS]
    for column in FACE_COLUMNS:
        value = reading[column.name]
        if value is None:
            assert column.nullable
        elif column.values:
            assert value in column.values
        else:
            assert column.low <= value <= (column.high or np.inf)


@pytest.mark.parametrize("width", [22, 36, 90])
def test_a_smile_is_read_at_any_size(reader, width):
    reading = reader.read(*portrait(width))
    assert_fits_the_table(reading)
    assert reading["emotion"] == "happy"
    assert reading["size_px"] == pytest.approx(width, rel=0.15)
    assert abs(reading["yaw"]) < 15


def test_the_head_region_is_all_that_is_needed(reader):
    picture, keypoints = portrait()
    x0, y0, x1, y1 = np.maximum(around(head_square(keypoints)), 0)
    cropped = reader.read(picture[y0:y1, x0:x1], keypoints - (x0, y0, 0))
    assert cropped["valence"] == pytest.approx(reader.read(picture, keypoints)["valence"], abs=0.02)


@pytest.mark.parametrize("shift", [(12, 0), (-12, 6), (0, -12)])
def test_rough_keypoints_give_the_same_reading(reader, shift):
    picture, keypoints = portrait()
    exact, rough = reader.read(picture, keypoints), reader.read(picture, keypoints + np.array([*shift, 0]))
    assert rough["valence"] == pytest.approx(exact["valence"], abs=0.1)
    assert rough["size_px"] == pytest.approx(exact["size_px"], rel=0.1)


@pytest.mark.parametrize("clockwise", [-30, 30, 90])
def test_a_tilted_or_lying_face_is_turned_upright(reader, clockwise):
    picture, keypoints = portrait(clockwise=clockwise)
    keypoints[11:13] = keypoints[7:9]  # hips, level with the elbows
    reading = reader.read(picture, keypoints)
    assert reading["emotion"] == "happy"
    assert reading["roll"] - reader.read(*portrait())["roll"] == pytest.approx(clockwise, abs=6)


def test_blur_lowers_sharpness(reader):
    picture, keypoints = portrait()
    blurred = reader.read(cv2.GaussianBlur(picture, (0, 0), 1), keypoints)
    assert blurred["sharpness"] < 0.7 * reader.read(picture, keypoints)["sharpness"]


def test_a_neighbours_face_is_not_taken(reader):
    picture, keypoints = portrait()
    assert reader.read(picture, keypoints + np.array([40, 0, 0])) is None


@pytest.mark.parametrize("thing", [data.coffee, data.rocket, data.chelsea])
def test_things_and_animals_give_no_valence(reader, thing):
    reading = reader.read(cv2.resize(thing(), (170, 100), interpolation=cv2.INTER_AREA), portrait()[1])
    assert reading is None or reading["valence"] is None


def test_a_hand_at_the_face_gives_no_valence_but_one_under_the_chin_does(reader):
    picture, keypoints = portrait()
    nose = keypoints[0]
    keypoints[7], keypoints[9] = nose + np.array([0, 76, 0]), nose + np.array([0, 22, 0])
    assert reader.read(picture, keypoints)["emotion"] == "uncertain"
    keypoints[[7, 9], 1] += 24
    assert reader.read(picture, keypoints)["emotion"] == "happy"


@pytest.mark.parametrize("limit", [{"min_size_px": 50}, {"max_yaw": 0.001}, {"max_pitch": 0.001}])
def test_a_face_past_a_limit_keeps_its_pose_and_loses_its_affect(limit):
    reading = FaceReader(FaceSettings(**limit)).read(*portrait())
    assert_fits_the_table(reading)
    assert (reading["emotion"], reading["valence"], reading["arousal"]) == ("uncertain", None, None)
    assert (reading["share_uncertain"], reading["share_happy"]) == (1, 0)


def test_a_mouth_out_of_the_frame_gives_no_valence(reader):
    picture, keypoints = portrait()
    reading = reader.read(picture[: int(keypoints[0, 1]) + 3], keypoints)
    assert reading is None or reading["valence"] is None


def test_no_head_means_no_region_and_no_reading(reader):
    picture, keypoints = portrait()
    assert reader.read(picture[:0], keypoints) is None
    keypoints[:5, 2] = 0
    assert head_square(keypoints) is None
    assert reader.read(picture, keypoints) is None


@settings(derandomize=True, deadline=None, max_examples=60)
@given(arrays(np.float32, (17, 3), elements=st.floats(-400, 400, width=32) | st.just(np.nan), fill=st.just(0)))
def test_any_skeleton_gives_a_valid_row_or_none(reader, errors):
    picture, keypoints = portrait()
    if reading := reader.read(picture, keypoints + errors):
        assert_fits_the_table(reading)
