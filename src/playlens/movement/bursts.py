"""Impulsiveness: short, lone bursts of energy that set off in a new direction."""

import numpy as np
import polars as pl

from playlens.movement.body import MASS
from playlens.movement.series import Flags, Floats, Runs, dot, norm

LOWEST_RATE_HZ = 15
LONGEST_S = 0.45
SHORTEST_S = 0.12  # a joint that jumps from one frame to the next makes a briefer burst than any gesture
SHORTEST_REACH = 0.06  # body lengths; a depth sensor's joints twitch by a few centimetres
REVERSAL_S = 0.1  # the energy of a jab drops to nothing for a moment as it turns back
SURROUNDINGS_S = 3.0
FOOT_OF_PEAK = 0.1  # a burst ends at this share of its peak, or strong bursts would all seem long
RIVAL = 0.5  # a burst is lone if none near it reaches this share of its peak
BEFORE_S = 0.15
SAME_DIRECTION = np.cos(np.radians(45))
FROM_REST = 0.2  # of the speed at the peak


def impulsiveness(energy: Floats, velocities: Floats, rate_hz: float, threshold: float) -> Floats:
    """Mean energy over duration throughout each impulse, and 0 wherever else the energy is known."""
    if round(rate_hz) < LOWEST_RATE_HZ:
        return np.full_like(energy, np.nan)
    result = np.where(np.isnan(energy), np.nan, 0.0)
    above = Runs.of(_stands_out(energy, rate_hz, threshold))
    if not len(above.starts):
        return result
    apart = above.starts[1:] - above.stops[:-1] > REVERSAL_S * rate_hz
    starts, stops = above.starts[np.append(True, apart)], above.stops[np.append(apart, True)]
    frames, burst = Runs(starts, stops, len(energy)).members
    lengths = stops - starts
    firsts = np.cumsum(lengths) - lengths
    peaks = frames[np.lexsort((-energy[frames], burst))][firsts]

    duration_s = lengths / rate_hz
    near = starts[1:] - stops[:-1] < LONGEST_S * rate_hz
    rival = np.maximum(np.append(0, energy[peaks[:-1]] * near), np.append(energy[peaks[1:]] * near, 0))
    # Next to a gap, neither the burst's length nor what led to it is known.
    lead = round(BEFORE_S * rate_hz)
    unknown = np.append(0, np.cumsum(np.pad(np.isnan(energy), lead, constant_values=True)))
    at_peak = velocities[..., peaks]
    leader = np.nan_to_num(MASS[:, None] * dot(at_peak, at_peak)).argmax(axis=0)  # the joint with most energy
    path = np.cumsum(np.nan_to_num(velocities[leader[burst], :, frames].T), axis=1) / rate_hz
    reach = norm(np.maximum.reduceat(path, firsts, axis=1) - np.minimum.reduceat(path, firsts, axis=1))
    is_impulse = (
        (duration_s >= SHORTEST_S)
        & (duration_s <= LONGEST_S)
        & (rival < RIVAL * energy[peaks])
        & (unknown[stops + 2 * lead] == unknown[starts])
        & (reach >= SHORTEST_REACH)
        & _sets_off(velocities[leader, :, np.maximum(starts - lead, 0)].T, velocities[leader, :, peaks].T)
    )
    mean_energy = np.bincount(burst, energy[frames]) / lengths
    result[frames] += np.where(is_impulse, mean_energy / duration_s, 0)[burst]
    return result


def _stands_out(energy: Floats, rate_hz: float, threshold: float) -> Flags:
    """An impulse disturbs whatever movement is going on, so the threshold rises with the median around it."""
    frame = pl.DataFrame({"energy": energy, "run": np.cumsum(np.diff(np.isnan(energy), prepend=True))})
    column = pl.col("energy")
    usual = column.rolling_median(round(SURROUNDINGS_S * rate_hz) | 1, min_samples=1, center=True)
    peak = column.rolling_max(round(2 * LONGEST_S * rate_hz) | 1, min_samples=1, center=True)
    level = pl.max_horizontal(threshold + 2 * usual.over("run"), FOOT_OF_PEAK * peak.over("run"))
    return energy > frame.select(level).to_series().to_numpy()


def _sets_off(earlier: Floats, now: Floats) -> Flags:
    """From its velocities: whether a joint was at rest before the burst, or went another way."""
    turned = dot(now, earlier) < SAME_DIRECTION * norm(now) * norm(earlier)
    return turned | (norm(earlier) < FROM_REST * norm(now))
