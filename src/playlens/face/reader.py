"""Reads the face of one tracked person in one frame: the video pass's way into this package."""

import cv2
import numpy as np

from playlens.config.face import FaceSettings
from playlens.face.expression import ExpressionModel, Reading, network_view, uncertain
from playlens.face.finding import FaceFinder
from playlens.face.head import hands, head_square
from playlens.face.pose import HeadPose

HAND_REACH = 0.45  # in face widths from the nose; a hand under the chin or on a cheek is further


def sharpness(rgb: np.ndarray) -> float:
    grey = network_view(rgb)
    detail = cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_32F))[1].item()
    return detail / max(cv2.meanStdDev(grey)[1].item(), 1)


def _is_behind_a_hand(pose: HeadPose, keypoints: np.ndarray) -> bool:
    nose = pose.frame.place(np.array([[0.5, 0.6]]))
    return bool((np.linalg.norm(hands(keypoints) - nose, axis=1) < HAND_REACH * pose.width).any())


class FaceReader:
    """Keeps nothing between reads. Use one per thread."""

    def __init__(self, settings: FaceSettings) -> None:
        self._settings = settings
        self.find = FaceFinder().find
        # Over a session's many frames, other framings of each would add cost and little else.
        self._model = ExpressionModel(settings, thorough=False)

    def read(self, rgb: np.ndarray, keypoints: np.ndarray) -> Reading | None:
        """The values of FACE_COLUMNS, or None when the skeleton's head shows no face.

        `rgb` is any part of the frame that holds the head, and `keypoints` (17, 3) are in its pixels.
        """
        search = head_square(keypoints)
        pose = self.find(rgb, search) if search and rgb.size else None
        return self.describe(rgb, keypoints, pose) if pose else None

    def describe(self, rgb: np.ndarray, keypoints: np.ndarray, pose: HeadPose) -> Reading:
        face = pose.frame.cut(rgb, self._model.pixels, cv2.INTER_CUBIC)
        is_readable = self._is_in_view(pose, rgb) and not _is_behind_a_hand(pose, keypoints)
        expression = self._model.read(face) if is_readable else uncertain()
        angles = {"yaw": pose.yaw, "pitch": pose.pitch, "roll": pose.roll}
        return {**expression, **angles, "size_px": pose.width, "sharpness": sharpness(face)}

    def _is_in_view(self, pose: HeadPose, rgb: np.ndarray) -> bool:
        eyes_and_mouth = pose.frame.place(np.array([[0.3, 0.35], [0.7, 0.35], [0.5, 0.8]]))
        return (
            pose.width >= self._settings.min_size_px
            and abs(pose.yaw) <= self._settings.max_yaw
            and abs(pose.pitch) <= self._settings.max_pitch
            and bool(((eyes_and_mouth >= 0) & (eyes_and_mouth <= rgb.shape[1::-1])).all())
        )
