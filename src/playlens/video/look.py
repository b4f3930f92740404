"""What somebody looks like: the colours of their hair and clothes."""

import numpy as np

from playlens.readers.video_picture import Picture
from playlens.tables.video import LOOK_PARTS
from playlens.video.body import HIPS, SHOULDERS, Body, Floats

UNKNOWN_LOOK = np.full((len(LOOK_PARTS), 3), np.nan)
_POINTS = 12
_VISIBLE = 0.3
# About what one person's brightness (as a logarithm) and colour vary by, so that 1 is an ordinary difference.
_BRIGHTNESS_UNIT, _COLOUR_UNIT = 0.2, 3.0


def _blend(*weighted: tuple[list[int], float]) -> Floats:
    weights = np.zeros(17)
    for joints, weight in weighted:
        weights[joints] += weight / len(joints)
    return weights


def _on_torso(low: float, high: float) -> list[Floats]:
    return [
        _blend(([5], (1 - down) * side), ([6], (1 - down) * (1 - side)), ([11], down * side), ([12], down * (1 - side)))
        for down in np.linspace(low, high, _POINTS // 3)
        for side in (0.25, 0.5, 0.75)
    ]


def _along(*bones: tuple[int, int]) -> list[Floats]:
    steps = np.linspace(0.2, 0.75, _POINTS // 2)
    return [_blend(([start], 1 - step), ([end], step)) for start, end in bones for step in steps]


_HAIR = [
    _blend(([3], side), ([4], 1 - side), (SHOULDERS, up), (HIPS, -up))
    for up in (0.1, 0.14, 0.18)
    for side in (0.2, 0.4, 0.6, 0.8)
]
_LIMB_PAIRS = (((5, 7), (6, 8)), ((7, 9), (8, 10)), ((11, 13), (12, 14)), ((13, 15), (14, 16)))
# Each sampled point is a fixed blend of joints: (part, point, joint).
_WEIGHTS = np.array([_HAIR, _on_torso(0.12, 0.42), _on_torso(0.52, 0.8), *(_along(*pair) for pair in _LIMB_PAIRS)])
_USED = _WEIGHTS != 0


def measure_look(picture: Picture, body: Body, light: Floats) -> Floats:
    """The median colour of each of LOOK_PARTS in the room's usual light; NaN for a part that is out of sight."""
    points = _WEIGHTS @ np.nan_to_num(body.joints[:, :2])
    inside = ((points >= 0) & (points < (picture.width, picture.height))).all(axis=2)
    seen = inside & ~(_USED @ (body.joints[:, 2] < _VISIBLE))
    colours = np.sort(np.where(seen[..., None], picture.colours_at(points), np.nan), axis=1)
    counts = seen.sum(axis=1)
    yuv = colours[np.arange(len(LOOK_PARTS)), counts // 2] @ light[:, :3].T + light[:, 3]
    look = np.column_stack(
        [np.log(np.maximum(yuv[:, 0], 16) + 4) / _BRIGHTNESS_UNIT, (yuv[:, 1:] - 128) / _COLOUR_UNIT]
    )
    return np.where(counts[:, None] >= _POINTS // 3, look, np.nan)


def look_gaps(a: Floats, b: Floats) -> Floats:
    """How unlike looks are, by their typical part, so that one hidden limb does not count. 0 if nothing compares."""
    gaps = np.minimum(np.sqrt(np.square(a - b).mean(axis=-1)), 5)
    return np.nansum(gaps, axis=-1) / np.maximum(np.isfinite(gaps).sum(axis=-1), 1)
