"""Every feature of a skeleton, whether it comes from motion capture or from video."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from playlens.movement import posture, rhythm
from playlens.movement.body import MASS, WRISTS, Skeleton
from playlens.movement.bursts import impulsiveness
from playlens.movement.hands import Path, path_qualities
from playlens.movement.series import Floats, dot, low_pass, norm, ratio
from playlens.tables.movement import FEATURE_COLUMNS

CUTOFF_HZ = 6.0  # voluntary movement lies below this
PATH_CUTOFF_HZ = 2.0  # curvature and the bends of speed need more smoothing
LEAST_MASS_SEEN = 0.15  # an arm and its shoulder
# Slower hands are at rest, and what remains is the noise of the source. In body lengths per second.
RESTING_SPEED = 0.02
RESTING_SPEED_IN_PICTURES = 0.06


def skeleton_features(skeleton: Skeleton, burst_energy: float) -> dict[str, Floats]:
    """A value per frame for each of SKELETON_COLUMNS, NaN where the source does not show it."""
    rate_hz, length = skeleton.rate_hz, skeleton.length
    points, velocities = np.empty((2, *skeleton.points.shape))
    for joint, series in enumerate(skeleton.points):
        points[joint], velocities[joint] = low_pass(series, rate_hz, CUTOFF_HZ, derivatives=1)
    points /= length
    velocities /= length

    squared_speeds = dot(velocities, velocities)
    mass_seen = MASS @ ~np.isnan(squared_speeds)
    squared_speeds = np.nan_to_num(squared_speeds)
    energy = ratio(MASS @ squared_speeds / 2, mass_seen, LEAST_MASS_SEEN)
    own = posture.in_own_axes(points)
    leaning = posture.leaning(points, skeleton.up, skeleton.facing)
    return {
        "kinetic_energy": energy,
        "speed": ratio(MASS @ np.sqrt(squared_speeds), mass_seen, LEAST_MASS_SEEN),
        "contraction": posture.contraction(own),
        "density": posture.density(points),
        "symmetry": posture.symmetry(own),
        "leaning": leaning,
        "leaning_speed": _turning_rate(leaning, rate_hz),
        "impulsiveness": impulsiveness(energy, velocities, rate_hz, burst_energy),
        **_hand_features(skeleton, velocities[WRISTS]),
    }


def feature_frame(t_s: Floats, features: Mapping[str, Floats]) -> pl.DataFrame:
    unknown = np.full(len(t_s), np.nan)
    columns = {column.name: features.get(column.name, unknown) for column in FEATURE_COLUMNS}
    return pl.DataFrame({"t_s": t_s, **columns}, nan_to_null=True)


def _turning_rate(degrees: Floats, rate_hz: float) -> Floats:
    """Through the angle's cosine and sine, which do not jump at 180 degrees."""
    radians = np.radians(degrees)
    place, change = low_pass(np.array([np.cos(radians), np.sin(radians)]), rate_hz, CUTOFF_HZ, derivatives=1)
    return np.degrees(ratio(place[0] * change[1] - place[1] * change[0], norm(place) ** 2))


def _hand_features(skeleton: Skeleton, velocities: Floats) -> dict[str, Floats]:
    rate_hz = skeleton.rate_hz
    resting = RESTING_SPEED_IN_PICTURES if skeleton.is_flat else RESTING_SPEED

    def derivatives(cutoff_hz: float, count: int) -> list[list[Floats]]:
        filtered = (low_pass(skeleton.points[wrist], rate_hz, cutoff_hz, count) for wrist in WRISTS)
        return [[stage / skeleton.length for stage in stages[1:]] for stages in filtered]

    arc_length = np.full(velocities.shape[-1], np.nan)
    if not skeleton.is_flat and rate_hz >= 2 * rhythm.ARC_CUTOFF_HZ:
        trembling = [velocity for (velocity,) in derivatives(rhythm.ARC_CUTOFF_HZ, 1)]
        arc_length = rhythm.spectral_arc_length(trembling, rate_hz, resting)
    paths = [Path(*stages) for stages in derivatives(PATH_CUTOFF_HZ, 2)]
    return {
        **path_qualities(paths, rate_hz, resting),
        **rhythm.periodicity(list(velocities), [path.velocity for path in paths], rate_hz, resting),
        "spectral_arc_length": arc_length,
    }
