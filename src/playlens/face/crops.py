"""Squares cut out of a picture, turned upright."""

from dataclasses import dataclass

import cv2
import numpy as np


@dataclass(frozen=True)
class Square:
    centre: np.ndarray  # x, y in the picture's pixels
    side: float
    roll: float = 0.0  # radians, clockwise

    def _placement(self) -> np.ndarray:
        """The affine map from the unit square on to this one."""
        cos, sin = self.side * np.cos(self.roll), self.side * np.sin(self.roll)
        x, y = self.centre
        return np.array([[cos, -sin, x - (cos - sin) / 2], [sin, cos, y - (sin + cos) / 2]])

    def place(self, points: np.ndarray) -> np.ndarray:
        """Points given as shares of the square's side, in the picture's pixels. A third coordinate is depth."""
        placement = self._placement()
        flat = points[:, :2] @ placement[:, :2].T + placement[:, 2]
        return np.hstack([flat, points[:, 2:] * self.side])

    def cut(self, picture: np.ndarray, pixels: int, interpolation: int = cv2.INTER_LINEAR) -> np.ndarray:
        # Warping only samples, so a large square is cut large and then averaged down.
        size = pixels * max(1, round(self.side / pixels))
        warp = self._placement() / (size, size, 1)
        warp[:, 2] += (warp[:, :2].sum(1) - 1) / 2  # OpenCV counts from the centre of a pixel
        flags = interpolation | cv2.WARP_INVERSE_MAP
        square = cv2.warpAffine(picture, warp, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return resized(square, pixels)


def resized(picture: np.ndarray, pixels: int) -> np.ndarray:
    if picture.shape[:2] == (pixels, pixels):
        return picture
    shrinks = min(picture.shape[:2]) >= pixels
    return cv2.resize(picture, (pixels, pixels), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
