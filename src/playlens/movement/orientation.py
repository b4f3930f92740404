"""Which way is up and which is forward in a capture's axes, read from the body. Points are [joint, axis, frame]."""

import numpy as np

from playlens.movement.body import ANKLES, HEAD, HIPS, KNEES, MASS, SHOULDERS, WRISTS, middle
from playlens.movement.series import Floats, dot, norm, ratio

STRAIGHT_LEG = 0.97  # of its full length
STRAIGHT_BACK = np.cos(np.radians(25))  # to the legs
STANDING_SHARE = 0.2
PLENTY_OF_FRAMES = 150
# Any less is posture and not the sensor's tilt. Any more is a person lying down.
TILT_DEGREES = (10, 60)
CLEARLY_BEHIND = 0.01  # body lengths


def up_direction(points: Floats, chosen: str) -> Floats:
    """A unit vector: one of the axes, unless the sensor was tilted, as a Kinect usually is."""
    if chosen != "auto":
        return np.eye(3)["xyz".index(chosen[-1])] * (-1 if chosen[0] == "-" else 1)
    rises = (points[HEAD] - points[SHOULDERS], points[SHOULDERS] - points[HIPS], points[HIPS] - points[ANKLES])
    upright = np.sum([np.nansum(rise, axis=(0, 2)) for rise in rises], axis=0)
    nearest = np.argmax(np.abs(upright))
    axis = np.eye(3)[nearest] * (np.sign(upright[nearest]) or 1)

    plumb = _plumb_lines(points)
    plumb = plumb[:, axis @ plumb > np.cos(np.radians(TILT_DEGREES[1]))]
    if plumb.shape[1] <= min(STANDING_SHARE * points.shape[-1], PLENTY_OF_FRAMES):
        return axis
    vertical = np.median(plumb, axis=1)
    vertical /= np.linalg.norm(vertical)
    return vertical if axis @ vertical < np.cos(np.radians(TILT_DEGREES[0])) else axis


def _plumb_lines(points: Floats) -> Floats:
    """From the ankles to the centre of mass, in each frame with a straight body: standing takes balance."""
    hips, knees, ankles = points[HIPS], points[KNEES], points[ANKLES]
    straight = (norm(hips - ankles) > STRAIGHT_LEG * (norm(hips - knees) + norm(knees - ankles))).all(axis=0)
    legs, trunk = (hips - ankles).mean(axis=0), middle(points, SHOULDERS) - middle(points, HIPS)
    standing = points[..., straight & (dot(legs, trunk) > STRAIGHT_BACK * norm(legs) * norm(trunk))]
    centre = np.tensordot(MASS, np.nan_to_num(standing), 1) / (MASS @ ~np.isnan(standing[:, 0]))
    rise = centre - middle(standing, ANKLES)
    return ratio(rise, norm(rise))


def handedness(points: Floats, length: float) -> float:
    """-1 if the axes are mirrored, as in game engines, and otherwise 1.

    Knees bend forwards and hands are mostly in front. Both must disagree with the axes, since a depth sensor draws
    straight knees bent backwards.
    """
    shoulders, hips = middle(points, SHOULDERS), middle(points, HIPS)
    forward = np.cross(points[SHOULDERS[0]] - points[SHOULDERS[1]], shoulders - hips, axis=0)
    forward = ratio(forward, norm(forward)) / length
    for offsets in (points[KNEES] - (points[HIPS] + points[ANKLES]) / 2, points[WRISTS] - hips):
        ahead = dot(offsets, forward)
        if np.isnan(ahead).all() or np.nanmean(ahead) > -CLEARLY_BEHIND:
            return 1.0
    return -1.0


def level_axes(up: Floats) -> Floats:
    """Two unit vectors along the floor, as [vector, axis]."""
    first = np.eye(3)[np.argmin(np.abs(up))]
    first = first - up * (up @ first)
    first /= np.linalg.norm(first)
    return np.array([first, np.cross(up, first)])
