"""A head's place and direction from Face Mesh, and the crop that frames it as FER+ frames its faces."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playlens.face.crops import Square

# Landmarks that expressions hardly move, so that a smile changes neither the pose nor the crop.
PICTURE_LEFT, PICTURE_RIGHT = [234, 127, 93, 33], [454, 356, 323, 263]  # the face's edge, and the eye's corner
FOREHEAD, UNDER_NOSE = [10, 151, 109, 338], [2, 164, 98, 327]

_STEADY = np.array([PICTURE_LEFT, PICTURE_RIGHT, FOREHEAD, UNDER_NOSE])
# Medians over FER+ training faces, from training/calibrate_expression_framing.py. Lengths are in face widths.
LEVEL_PITCH_DEGREES = -0.2
FRAME_SIDE = 1.25
FRAME_BELOW, FRAME_BEHIND = 0.12, 0.01  # the frame's centre, from the point midway between those landmarks


@dataclass(frozen=True)
class HeadPose:
    origin: np.ndarray
    axes: np.ndarray  # unit vectors across, down and into the head, in the picture's x, y and depth
    width: float

    @classmethod
    def from_landmarks(cls, points: np.ndarray) -> "HeadPose":
        left, right, top, bottom = points[_STEADY].mean(axis=1)
        behind = np.cross(right - left, bottom - top)
        axes = np.array([right - left, np.cross(behind, right - left), behind])
        width = np.linalg.norm(points[PICTURE_RIGHT[0]] - points[PICTURE_LEFT[0]])
        return cls((left + right + top + bottom) / 4, axes / np.linalg.norm(axes, axis=1, keepdims=True), float(width))

    def moved(self, shift: np.ndarray) -> "HeadPose":
        return HeadPose(self.origin + np.append(shift, 0), self.axes, self.width)

    @property
    def yaw(self) -> float:
        return float(np.degrees(np.arcsin(np.clip(self.axes[0, 2], -1, 1))))

    @property
    def pitch(self) -> float:
        raised = np.degrees(np.arctan2(-self.axes[1, 2], self.axes[2, 2])) - LEVEL_PITCH_DEGREES
        return float((raised + 180) % 360 - 180)

    @property
    def roll(self) -> float:
        return float(np.degrees(np.arctan2(self.axes[0, 1], self.axes[0, 0])))

    @cached_property
    def frame(self) -> Square:
        centre = self.origin + self.width * (FRAME_BELOW * self.axes[1] + FRAME_BEHIND * self.axes[2])
        return Square(centre[:2], FRAME_SIDE * self.width, np.radians(self.roll))
