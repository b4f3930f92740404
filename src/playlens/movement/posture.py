"""Features of a pose: contraction, density, symmetry and leaning. Points are [joint, axis, frame] in body lengths."""

import numpy as np

from playlens.movement import body
from playlens.movement.body import ANKLES, ELBOWS, HEAD, HIPS, KNEES, SHOULDERS, WRISTS, middle
from playlens.movement.series import Flags, Floats, dot, norm, ratio

# Joints lie inside the body. Without its thickness, a flat pose with spread arms would have no volume.
THICKNESS = 0.12
# How wide the shoulders look in a picture: symmetry needs a view from the front or back, leaning from the side.
FRONTAL_FROM = 0.11
PROFILE_BELOW = 0.17
_ARM = body.UPPER_ARM + body.FOREARM

_AT_EASE = np.zeros((len(body.MASS), 2))
_AT_EASE[HEAD] = (0, 0.93)
for _pair, _across, _height in (
    (SHOULDERS, 0.11, 0.82), (ELBOWS, 0.14, 0.63), (WRISTS, 0.15, 0.49), (HIPS, 0.06, 0.53), (KNEES, 0.06, 0.29),
    (ANKLES, 0.06, 0.04),
):  # fmt: skip
    _AT_EASE[_pair] = ((_across, _height), (-_across, _height))


def in_own_axes(points: Floats) -> Floats:
    """The points from the middle of the shoulders: towards the body's left, along its trunk and, in 3D, forwards."""
    origin = middle(points, SHOULDERS)
    # Without hips, as when a table hides them, the head gives the trunk's direction.
    along = points[HEAD] - origin if np.isnan(points[HIPS]).all() else origin - middle(points, HIPS)
    along = ratio(along, norm(along))
    if points.shape[1] == 2:
        axes = [np.stack([-along[1], along[0]]), along]
    else:
        left = points[SHOULDERS[0]] - points[SHOULDERS[1]]
        left = left - along * dot(left, along)
        left = ratio(left, norm(left))
        axes = [left, along, np.cross(left, along, axis=0)]
    return np.einsum("bat,jat->jbt", np.array(axes), points - origin)


def _has_outline(seen: Flags) -> Flags:
    """Both hands, and the head if this source ever sees it. Hidden legs are allowed for."""
    return seen[WRISTS].all(axis=0) & (seen[HEAD] | ~seen[HEAD].any())


def contraction(own: Floats) -> Floats:
    seen = ~np.isnan(own[:, 0])
    extent = np.fmax.reduce(own) - np.fmin.reduce(own) + THICKNESS
    below_shoulders = np.select(
        [seen[joints].any(axis=0) for joints in (ANKLES, KNEES)],
        [body.TRUNK + body.THIGH + body.SHANK, body.TRUNK + body.THIGH],
        body.TRUNK,
    )
    # The spread body reaches its arm span across, its raised hands upwards and one arm's length in depth.
    spread = (body.SHOULDER_WIDTH + 2 * _ARM + THICKNESS) * (below_shoulders + _ARM + THICKNESS)
    if own.shape[1] == 3:
        spread = spread * (_ARM + THICKNESS)
    return np.where(_has_outline(seen), np.clip(1 - extent.prod(axis=0) / spread, 0, 1), np.nan)


def _mean_distance(points: Floats, seen: Flags) -> Floats:
    count = seen.sum(axis=0).astype(float)
    known = np.where(seen[:, None], points, 0)
    known -= ratio(known.sum(axis=0), count)
    return ratio((norm(known) * seen).sum(axis=0), count)


def density(points: Floats) -> Floats:
    """Eq. 2. Where joints are hidden, it is scaled by what hiding them does to a body standing at ease."""
    seen = ~np.isnan(points[:, 0])
    bits = 1 << np.arange(len(seen))
    patterns, pattern_of_frame = np.unique(np.append(bits @ seen, bits.sum()), return_inverse=True)
    at_ease = _mean_distance(_AT_EASE[..., None], (patterns & bits[:, None]) > 0)
    correction = ratio(at_ease[-1:], at_ease)[pattern_of_frame[:-1]]
    enough = _has_outline(seen) & seen[SHOULDERS].all(axis=0)
    return np.where(enough, _mean_distance(points, seen) * correction, np.nan)


def symmetry(own: Floats) -> Floats:
    """One minus the distance between each right limb and the mirrored left one, over the most that it could be."""
    mirror = np.array([-1, 1, 1])[: own.shape[1], None]
    hips = middle(own, HIPS)
    apart, most = np.zeros((2, own.shape[-1]))
    for pair, root in ((ELBOWS, 0), (WRISTS, 0), (KNEES, hips), (ANKLES, hips)):
        left, right = own[pair[0]] - root, own[pair[1]] - root
        apart += np.nan_to_num(norm(left * mirror - right))
        most += np.nan_to_num(norm(left) + norm(right))
    readable = ~np.isnan(own[WRISTS, 0]).any(axis=0)
    if own.shape[1] == 2:
        readable &= _shoulder_width(own) >= FRONTAL_FROM
    return np.where(readable, np.clip(1 - ratio(apart, most), 0, 1), np.nan)


def _shoulder_width(points: Floats) -> Floats:
    return norm(points[SHOULDERS[0]] - points[SHOULDERS[1]])


def leaning(points: Floats, up: Floats, facing: Floats | float) -> Floats:
    """The trunk's angle from upright in degrees, within the plane that divides left from right."""
    trunk = middle(points, SHOULDERS) - middle(points, HIPS)
    if points.shape[1] == 3:
        left = points[SHOULDERS[0]] - points[SHOULDERS[1]] + points[HIPS[0]] - points[HIPS[1]]
        forward = facing * np.cross(left, up[:, None], axis=0)
        # Lying on one side, a body has no forward lean.
        ahead = ratio(dot(trunk, forward), norm(forward), 0.3 * norm(left))
    else:
        ahead = np.where(_shoulder_width(points) < PROFILE_BELOW, trunk[0] * facing, np.nan)
    return np.degrees(np.arctan2(ahead, up @ trunk))
