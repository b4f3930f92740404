import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from support.faces import portrait

from playlens.face.crops import Square
from playlens.face.finding import FaceFinder
from playlens.face.head import head_square
from playlens.face.pose import HeadPose


@pytest.fixture(scope="module")
def frontal_mesh():
    picture, keypoints = portrait(90)
    finder = FaceFinder()
    points = finder.landmarks(picture, finder.detect(picture, head_square(keypoints)))
    return points @ HeadPose.from_landmarks(points).axes.T


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(-70, 70), st.floats(-70, 70), st.floats(-170, 170))
def test_head_pose_recovers_a_known_rotation(frontal_mesh, yaw, pitch, roll):
    turned = Rotation.from_euler("xyz", [-pitch, -yaw, roll], degrees=True).apply(frontal_mesh)
    pose = HeadPose.from_landmarks(turned)
    assert (pose.yaw, pose.pitch, pose.roll) == pytest.approx((yaw, pitch, roll), abs=3)
    assert pose.width == pytest.approx(HeadPose.from_landmarks(frontal_mesh).width)


def test_positive_angles_point_the_nose_right_and_up(frontal_mesh):
    turned = Rotation.from_euler("xy", [-25, -25], degrees=True).apply(frontal_mesh)
    pose = HeadPose.from_landmarks(turned)
    right, down, _ = (turned[4] - pose.origin) - (frontal_mesh[4] - HeadPose.from_landmarks(frontal_mesh).origin)
    assert min(pose.yaw, pose.pitch, right, -down) > 0


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(20, 200), st.floats(-np.pi, np.pi))
def test_a_cut_shows_the_pixels_that_place_names(side, roll):
    coordinates = np.dstack(np.meshgrid(np.arange(400) + 0.5, np.arange(400) + 0.5)).astype(np.float32)
    square = Square(np.array([190.0, 210.0]), side, roll)
    expected = square.place(np.array([[12.5, 30.5]]) / 48)[0]
    assert square.cut(coordinates, 48)[30, 12] == pytest.approx(expected, abs=0.05)
