"""A real smiling face for tests: NASA's public-domain portrait of Eileen Collins, which scikit-image ships."""

import cv2
import numpy as np
from skimage import data

FACE_WIDTH = 92
# Nose, eyes, ears, shoulders and elbows in the portrait. The other joints are out of the picture.
JOINTS = [(224, 126), (246, 103), (203, 101), (270, 118), (178, 112), (335, 265), (95, 255), (370, 450), (40, 440)]


def smiling_crop():
    return data.astronaut()[62:178, 166:282]


def portrait(face_width=36, clockwise=0.0):
    """The portrait and its keypoints, reduced until the face is this wide and turned about the nose."""
    scale = face_width / FACE_WIDTH
    picture = cv2.resize(data.astronaut(), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    joints = np.array(JOINTS) * scale
    turn = cv2.getRotationMatrix2D(tuple(joints[0]), -clockwise, 1)
    keypoints = np.zeros((17, 3))
    keypoints[: len(joints)] = np.c_[joints @ turn[:, :2].T + turn[:, 2], np.ones(len(joints))]
    return cv2.warpAffine(picture, turn, picture.shape[1::-1], flags=cv2.INTER_CUBIC), keypoints
