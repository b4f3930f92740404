"""The common skeleton that every source is reduced to, and the proportions of a body."""

from dataclasses import dataclass

import numpy as np

from playlens.config.movement import JOINTS
from playlens.movement.series import Floats, low_pass, norm, ratio

HEAD = JOINTS.index("head")
SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES = (
    [i for i, joint in enumerate(JOINTS) if joint.endswith(part)]  # left, then right
    for part in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
)

# Shares of standing height, after Drillis and Contini.
UPPER_ARM, FOREARM, TRUNK, THIGH, SHANK, SHOULDER_WIDTH = 0.186, 0.146, 0.288, 0.245, 0.246, 0.259
_SEGMENTS = (
    (SHOULDERS, ELBOWS, UPPER_ARM),
    (ELBOWS, WRISTS, FOREARM),
    (SHOULDERS, HIPS, TRUNK),
    (HIPS, KNEES, THIGH),
    (KNEES, ANKLES, SHANK),
)

# Dempster's shares of body mass, each segment's divided equally between the joints at its ends. Hands go to
# the wrists and feet to the ankles.
MASS = np.zeros(len(JOINTS))
MASS[HEAD] = 0.081
MASS[SHOULDERS] = 0.497 / 4 + 0.028 / 2
MASS[ELBOWS] = (0.028 + 0.016) / 2
MASS[WRISTS] = 0.016 / 2 + 0.006
MASS[HIPS] = 0.497 / 4 + 0.100 / 2
MASS[KNEES] = (0.100 + 0.0465) / 2
MASS[ANKLES] = 0.0465 / 2 + 0.0145

JITTER_FRAMES = 12_000  # from the middle of a recording, which stand for all of it


@dataclass(frozen=True)
class Skeleton:
    """One person at a steady rate, in three dimensions or in a picture."""

    points: Floats  # [joint, axis, frame] in the order of JOINTS, NaN where unseen
    rate_hz: float
    length: Floats | float  # standing height in the points' unit; in a picture it changes from frame to frame
    up: Floats
    # In a picture: 1 when the person faces right, -1 left, NaN when neither. In 3D: -1 if the axes are mirrored.
    facing: Floats | float = 1.0

    @property
    def is_flat(self) -> bool:
        return self.points.shape[1] == 2


def standing_height(points: Floats) -> float:
    """From the lengths of the limbs in 3D, so that posture does not matter. NaN if no limb is ever seen."""
    measured = expected = 0.0
    for near, far, share in _SEGMENTS:
        for lengths in norm(points[near] - points[far]):
            if len(seen := lengths[~np.isnan(lengths)]):
                measured, expected = measured + float(np.median(seen)), expected + share
    return float(ratio(np.array(measured), np.array(expected)))


def jitter(skeleton: Skeleton) -> float:
    """How fast the limbs seem to stretch between 3 and 6 Hz, in body lengths per second. Bones do not: it is noise."""
    seen = np.flatnonzero(~np.isnan(skeleton.points[:, 0]).all(axis=0))
    frames = seen[max(len(seen) // 2 - JITTER_FRAMES // 2, 0) :][:JITTER_FRAMES]
    points = skeleton.points[..., frames]
    speeds = []
    for near, far, _ in _SEGMENTS:
        for lengths in norm(points[near] - points[far])[:, None] / skeleton.length:
            fast, slow = (low_pass(lengths, skeleton.rate_hz, hz, derivatives=1)[1] for hz in (6, 3))
            if not np.isnan(fast).all():
                speeds.append(np.nanmedian(np.abs(fast - slow)))
    return float(np.median(speeds)) if speeds else 0.0


def middle(points: Floats, pair: list[int]) -> Floats:
    return (points[pair[0]] + points[pair[1]]) / 2
