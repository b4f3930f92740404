"""Every feature of a skeleton, whether it comes from motion capture or from video."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from playlens.movement import posture, rhythm
from playlens.movement.body import MASS, WRISTS, Skeleton, jitter
from playlens.movement.bursts import impulsiveness
from playlens.movement.hands import Path, path_qualities
from playlens.movement.series import Floats, dot, low_pass, norm, ratio
from playlens.tables.movement import FEATURE_COLUMNS

CUTOFF_HZ = 6.0  # voluntary movement lies below this
PATH_CUTOFF_HZ = 2.0  # curvature and the bends of speed need more smoothing
JITTERS = (0.015, 0.04)  # markers on the skin stay below the first, and a Kinect is above the second
JITTERY_CUTOFF_HZ = 2.5
LEAST_MASS_SEEN = 0.15  # an arm and its shoulder
# Slower hands are at rest, and what remains is the noise of the source. In body lengths per second.
RESTING_SPEED = 0.02
RESTING_SPEED_IN_PICTURES = 0.06


def skeleton_features(skeleton: Skeleton, burst_energy: float) -> dict[str, Floats]:
    """A value per frame for each of SKELETON_COLUMNS, NaN where the source does not show it."""
    rate_hz = skeleton.rate_hz
    points, velocities = _filtered(skeleton, CUTOFF_HZ)
    energy, speed = _energy_and_speed(velocities)
    impulses = impulsiveness(energy, velocities, rate_hz, burst_energy)
    # A depth sensor's jitter would be most of the energy of a calm person.
    if not skeleton.is_flat and (noise := jitter(skeleton)) > JITTERS[0]:
        cutoff_hz = float(np.interp(noise, JITTERS, (CUTOFF_HZ, JITTERY_CUTOFF_HZ)))
        energy, speed = _energy_and_speed(_filtered(skeleton, cutoff_hz)[1])
    own = posture.in_own_axes(points)
    leaning = posture.leaning(points, skeleton.up, skeleton.facing)
    return {
        "kinetic_energy": energy,
        "speed": speed,
        "contraction": posture.contraction(own),
        "density": posture.density(points),
        "symmetry": posture.symmetry(own),
        "leaning": leaning,
        "leaning_speed": _turning_rate(leaning, rate_hz),
        "impulsiveness": impulses,
        **_hand_features(skeleton, velocities[WRISTS]),
    }


def feature_frame(t_s: Floats, features: Mapping[str, Floats]) -> pl.DataFrame:
    unknown = np.full(len(t_s), np.nan)
    columns = {column.name: features.get(column.name, unknown) for column in FEATURE_COLUMNS}
    return pl.DataFrame({"t_s": t_s, **columns}, nan_to_null=True)


def _filtered(skeleton: Skeleton, cutoff_hz: float) -> Floats:
    """The joints' places and their velocities, in body lengths."""
    stages = np.empty((2, *skeleton.points.shape))
    for joint, series in enumerate(skeleton.points):
        stages[0, joint], stages[1, joint] = low_pass(series, skeleton.rate_hz, cutoff_hz, derivatives=1)
    stages /= skeleton.length
    return stages


def _energy_and_speed(velocities: Floats) -> tuple[Floats, Floats]:
    squared = dot(velocities, velocities)
    mass_seen = MASS @ ~np.isnan(squared)
    squared = np.nan_to_num(squared)
    energy, speed = ratio(np.array([MASS @ squared / 2, MASS @ np.sqrt(squared)]), mass_seen, LEAST_MASS_SEEN)
    return energy, speed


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
