import cv2
import numpy as np
import pytest
from support.tracklets import Figure, film
from support.video_files import FPS, moments_of, write_video

from playlens.tables.video import FLOW_COLUMNS
from playlens.video.body import Body, sided_like, standing_height
from playlens.video.flow import carry, measure_flow

_TEXTURE = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 255, (200, 200, 3), np.uint8), (0, 0), 2)
_POSE = film([Figure("anybody", 1, 0.5, 0.5)], seconds=1)["keypoints"].to_numpy()[0].astype(float)


def _body(px):
    joints = _POSE.copy()
    joints[:, :2] = (joints[:, :2] - joints[11:13, :2].mean(axis=0)) * px / standing_height(_POSE) + 240
    return Body(joints, px, 1.0)


def _sliding(path, px, shift):
    """A pattern as fine as the body is small, moving by `shift` pixels a frame."""
    pattern = cv2.normalize(_TEXTURE, None, 0, 255, cv2.NORM_MINMAX)
    placings = (np.column_stack([np.eye(2) * px / 100, np.multiply(shift, n)]) for n in range(7))
    pictures = [cv2.warpAffine(pattern, each, (480, 480), borderMode=cv2.BORDER_REFLECT) for each in placings]
    return moments_of(write_video(path, pictures))


def _flow(moment, body, guess=(0, 0)):
    values = measure_flow(moment.picture, moment.following, body, body.box, np.array(guess, float))
    return dict(zip((column.name for column in FLOW_COLUMNS), values, strict=True))


@pytest.mark.parametrize("shift", [(1, 0), (0, -2), (-3, 2), (6, 1)])
def test_a_known_shift_is_recovered(tmp_path, shift):
    body = _body(300)
    flow = _flow(_sliding(tmp_path / "cam.mp4", 300, shift)[0], body)
    velocity, (x0, y0, x1, y1) = np.multiply(shift, FPS), body.box
    assert np.hypot(*(velocity - (flow["velocity_x"], flow["velocity_y"]))) < 0.1 * np.hypot(*velocity)
    assert flow["magnitude"] == pytest.approx(np.hypot(*velocity) * np.sqrt((x1 - x0) * (y1 - y0)), rel=0.1)


@pytest.mark.parametrize("px", [100, 200, 420])
def test_speed_in_body_lengths_is_the_same_near_and_far(tmp_path, px):
    moment = _sliding(tmp_path / "cam.mp4", px, (0.4 * px / FPS, 0))[0]
    assert _flow(moment, _body(px))["speed"] == pytest.approx(0.4, rel=0.1)


def test_a_running_child_is_within_reach_of_a_rough_guess(tmp_path):
    moment = _sliding(tmp_path / "cam.mp4", 150, (18, 0))[0]
    assert _flow(moment, _body(150), guess=(380, 0))["speed"] == pytest.approx(3, rel=0.1)


def test_a_skeleton_is_carried_with_the_picture(tmp_path):
    before, after = _sliding(tmp_path / "cam.mp4", 300, (3, -1))
    carried, slipped = carry(before.picture, after.picture, _body(300), np.zeros(2))
    assert slipped == 0
    np.testing.assert_allclose(carried.joints[:, :2], _body(300).joints[:, :2] + (15, -5), atol=2)


def test_a_skeleton_read_the_other_way_round_is_matched_side_by_side():
    body = _body(300)
    crossed = Body(body.joints[[0, *(np.arange(16) ^ 1) + 1]], 300, 1.0)
    np.testing.assert_array_equal(sided_like(crossed, body), body.joints[:, :2])


def test_an_arm_is_left_out_of_the_box_only_while_it_lies_on_somebody_embraced():
    body = _body(200)
    body.joints[[7, 9], :2] = (290, 190), (330, 190)
    assert body.box[2] > 330
    assert body.box_apart_from((260, 130, 340, 350))[2] < 290
    assert body.box_apart_from((100, 130, 200, 350)) == body.box
