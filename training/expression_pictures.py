"""Training pictures: FER+ faces as a corner camera would see them, and things that are not readable faces."""

import cv2
import numpy as np
from numpy.random import Generator

SIDE = 48
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32) * SIDE / 2
_CENTRE = (SIDE - 1) / 2


def as_filmed(picture: np.ndarray, rng: Generator, side: int, gentle: bool) -> np.ndarray:
    """The picture reframed, relit and, half of the time, made small, blurred and compressed."""
    picture = _reframed(picture[:, ::-1] if rng.random() < 0.5 else picture, rng, 0.65 if gentle else 1)
    picture = cv2.LUT(picture, (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))).astype(np.uint8))
    if not gentle and rng.random() < 0.3:
        x, y = rng.integers(0, SIDE - 8, 2)
        width, height = rng.integers(6, 18, 2)
        picture[y : y + height, x : x + width] = rng.integers(256)
    if rng.random() < 0.5:
        picture = _degraded(picture, rng)
    return cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)


def _reframed(picture: np.ndarray, rng: Generator, strength: float) -> np.ndarray:
    corners = _CORNERS * np.exp(rng.normal(0, 0.07) + rng.normal(0, 0.035, 2))
    if rng.random() < 0.25:  # from above, the face is foreshortened and narrows towards the chin
        steepness = rng.uniform(0, 0.2)
        corners *= (1, 1 + steepness)
        corners[2:, 0] *= 1 + steepness
    roll = rng.normal(0, 0.13)
    turn = np.array([[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]])
    corners = corners @ turn + rng.normal(0, 1.9, 2) + rng.normal(0, 0.8, (4, 2))
    corners = _CORNERS + strength * (corners - _CORNERS)
    warp = cv2.getPerspectiveTransform((corners + _CENTRE).astype(np.float32), _CORNERS + _CENTRE)
    return cv2.warpPerspective(picture, warp, (SIDE, SIDE), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _degraded(picture: np.ndarray, rng: Generator) -> np.ndarray:
    side = int(rng.triangular(16, 23, 44))
    if rng.random() < 0.25:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 1.1), sigmaY=rng.uniform(0.3, 1.1))
    small = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA if rng.random() < 0.8 else cv2.INTER_LINEAR)
    if rng.random() < 0.4:
        dim = np.clip(small * rng.uniform(0.5, 1) + rng.normal(0, rng.uniform(0, 3), small.shape), 0, 255)
        _, packed = cv2.imencode(".jpg", dim.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])
        small = cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)
    return cv2.resize(small, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC if rng.random() < 0.7 else cv2.INTER_LINEAR)
