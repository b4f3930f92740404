"""Pictures with no readable expression, drawn or made from training faces."""

import cv2
import numpy as np
from numpy.random import Generator

SIDE = 96  # drawn at twice the training size, for smooth edges


def unreadable(face: np.ndarray, rng: Generator) -> np.ndarray:
    makers = (_covered_by_hands, _covered_by_thing, _back_of_head, _toy, _clutter, _fragment)
    make = makers[rng.choice(len(makers), p=(0.42, 0.12, 0.13, 0.15, 0.06, 0.12))]
    picture = make(cv2.resize(face, (SIDE, SIDE)).astype(np.float32), rng)
    return cv2.resize(np.clip(picture, 0, 255).astype(np.uint8), face.shape, interpolation=cv2.INTER_AREA)


def with_real_hand(face: np.ndarray, covered: np.ndarray, rng: Generator) -> np.ndarray:
    """One face's eyes above another's hand, since the hands in FER+ mostly come with startled eyes."""
    seam = int(rng.integers(20, 26))
    tone = (np.median(face[seam - 3 : seam + 3, 12:36]) + 1) / (np.median(covered[seam - 3 : seam + 3, 12:36]) + 1)
    lower = np.clip((np.arange(len(face))[:, None] - seam) / 6 + 0.5, 0, 1)
    return np.clip(face * (1 - lower) + covered * tone * lower, 0, 255).astype(np.uint8)


def _noise(rng: Generator, rows: int, columns: int) -> np.ndarray:
    cells = rng.standard_normal((rows, columns), np.float32)
    return cv2.resize(cells, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _oval(centre: np.ndarray | tuple, axes: np.ndarray | tuple, degrees: float = 0) -> np.ndarray:
    box = (tuple(map(float, centre)), (2.0 * axes[0], 2.0 * axes[1]), degrees)
    return cv2.ellipse(np.zeros((SIDE, SIDE), np.float32), box, 1, -1)


def _blend(below: np.ndarray, above: np.ndarray | float, mask: np.ndarray, softness: float = 0.8) -> np.ndarray:
    return below + (above - below) * cv2.GaussianBlur(mask, (0, 0), softness)


def _covered_by_hands(face: np.ndarray, rng: Generator) -> np.ndarray:
    """Hands of the face's own tone, over its middle, its mouth and nose, or one side."""
    skin = np.percentile(face[40:70, 24:72], 65) * rng.uniform(0.85, 1.2) + _noise(rng, 5, 5) * rng.uniform(3, 14)
    skin += _noise(rng, 20, 20) * rng.uniform(0, 6)
    if rng.random() < 0.25:
        hands = [((26, 76), rng.normal(0.1, 0.15)), ((70, 76), rng.normal(-0.1, 0.15))]
    else:
        lean = rng.normal(0, 0.8)
        hands = [(rng.normal((48, 58), (10, 8)) - 20 * _upwards(lean), lean)]
    for palm, lean in hands:
        face = _with_hand(face, skin, np.asarray(palm), lean, rng)
    return face


def _upwards(lean: float) -> np.ndarray:
    return np.array([np.sin(lean), -np.cos(lean)])


def _with_hand(face: np.ndarray, skin: np.ndarray, palm: np.ndarray, lean: float, rng: Generator) -> np.ndarray:
    width, fan, bend = rng.uniform(9, 14), rng.uniform(0, 0.16), rng.normal(0, 0.3)
    shadow, rim = rng.uniform(0.4, 0.9), rng.uniform(0.3, 0.9)
    for finger in rng.permutation((-1.5, -0.5, 0.5, 1.5)):
        length, direction = rng.uniform(25, 32) - 3 * abs(finger), lean + fan * finger + rng.normal(0, 0.06)
        base = palm + _upwards(lean + np.pi / 2) * finger * width * 0.9
        knuckle = base + _upwards(direction) * length
        joints = np.array([base, knuckle, knuckle + _upwards(direction + bend) * length], np.int32)
        mask = cv2.polylines(np.zeros_like(face), [joints], False, 1, int(width))
        rounded = rim + (1.1 - rim) * cv2.blur(mask, (int(width), int(width)))
        face = _blend(_blend(face, face * shadow, mask, 2.5), skin * rounded, mask)
    back = _oval(palm - _upwards(lean) * 20, (2.1 * width, 32), np.degrees(lean))
    return _blend(face, skin * (rim + (1 - rim) * cv2.blur(back, (13, 13))) ** 0.5, back, 2.5)


def _covered_by_thing(face: np.ndarray, rng: Generator) -> np.ndarray:
    """A cup, a cushion or a cloth mask."""
    cover = _clutter(face, rng) if rng.random() < 0.5 else face[40:70, 24:72].mean() * rng.uniform(0.8, 1.4)
    shape = _oval(rng.normal((48, 66), (5, 7)), rng.uniform((28, 26), (48, 44)), rng.normal(0, 25))
    return _blend(face, cover, shape, rng.uniform(0.6, 2))


def _back_of_head(face: np.ndarray, rng: Generator) -> np.ndarray:
    strands = _noise(rng, rng.integers(2, 8), rng.integers(10, 48)) * rng.uniform(1, 18)
    hair = rng.triangular(5, 35, 190) + strands + _noise(rng, 4, 4) * rng.uniform(2, 18)
    centre, axes = rng.normal((48, 36), (7, 9)), rng.uniform((30, 34), (54, 58))
    picture, skin = _clutter(face, rng), rng.uniform(60, 220) + _noise(rng, 5, 5) * 10
    picture = _blend(picture, skin, _oval((centre[0], 84), (rng.uniform(16, 32), 36)), 1.5)
    picture = _blend(picture, rng.uniform(0, 255), _oval((centre[0], 118), (70, rng.uniform(15, 40))))
    picture = _blend(picture, hair, _oval(centre, axes, rng.normal(0, 15)), rng.uniform(0.8, 3))
    if rng.random() < 0.5:  # an ear
        picture = _blend(picture, skin, _oval(centre + np.array([rng.uniform(-1, 1) * axes[0], 18]), (6, 11)), 1.5)
    return picture


def _toy(face: np.ndarray, rng: Generator) -> np.ndarray:
    """A teddy, ball or cartoon: flat or furry, with drawn eyes and mouth."""
    tone, ink = rng.uniform(70, 250), rng.uniform(0, 50)
    fur = tone + _noise(rng, 40, 40) * rng.uniform(0, 12) + _noise(rng, 3, 3) * rng.uniform(0, 25)
    picture = _blend(_clutter(face, rng), fur, _oval((48, 48), rng.uniform(36, 60, 2)))
    gap, level, eye = rng.uniform(12, 25), rng.uniform(28, 48), rng.uniform(3, 8) * rng.uniform(0.8, 1.25, 2)
    has_ears, has_whites = rng.random(2) < 0.45
    for x in (-1, 1):
        if has_ears:
            picture = _blend(picture, fur * 0.85, _oval((48 + 36 * x, 10), (14, 14)))
        if has_whites:
            picture = _blend(picture, 245, _oval((48 + gap * x, level), eye * 1.7))
        picture = _blend(picture, ink, _oval((48 + gap * x, level), eye))
    if rng.random() < 0.6:
        picture = _blend(picture, fur + rng.uniform(-30, 60), _oval((48, 64), rng.uniform(13, 24, 2)), 2)
        picture = _blend(picture, ink, _oval((48, 56), rng.uniform(3, 10, 2)))
    mouth, start = np.zeros_like(face), int(rng.choice((10, 10, 190)))
    axes, thickness = rng.integers((8, 1), (28, 16)).tolist(), int(rng.choice((-1, 2, 3, 4)))
    cv2.ellipse(mouth, (48, int(rng.integers(64, 78))), axes, 0, start, start + 160, 1, thickness)
    return _blend(picture, ink, mouth)


def _clutter(face: np.ndarray, rng: Generator) -> np.ndarray:
    picture = rng.uniform(20, 235) + _noise(rng, *(2 ** rng.uniform(1, 5.5, 2)).astype(int)) * rng.exponential(15)
    for _ in range(rng.integers(0, 7)):
        corners = rng.integers(-30, SIDE + 30, (rng.integers(3, 5), 2), np.int32)
        cv2.fillPoly(picture, [corners], rng.uniform(0, 255))
    return picture


def _fragment(face: np.ndarray, rng: Generator) -> np.ndarray:
    """Real hair, skin and background: an edge of a face picture enlarged, or a face blurred past reading."""
    if rng.random() < 0.2:
        return cv2.GaussianBlur(face, (0, 0), rng.uniform(8, 14))
    strip = np.rot90(face, rng.choice((0, 0, 1, 3)))[: rng.integers(16, 30)]
    left = rng.integers(0, SIDE // 2)
    return np.rot90(cv2.resize(strip[:, left : left + rng.integers(30, SIDE)], (SIDE, SIDE)), rng.integers(4))
