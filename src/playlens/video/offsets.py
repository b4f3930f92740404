"""Puts cameras on one clock by what any two views share: when each person moves, and how fast."""

import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter1d
from scipy.signal import correlate, correlation_lags

from playlens.video.body import TOUCHING, Floats

_RATE_HZ = 25
_TREND_S, _SMOOTHING_S = 1.5, 0.08
_SHORTEST_S = 15.0
_NEARBY_S = 45.0  # cameras are usually started within this of each other
_PEAK_S = 1.5
# In standard deviations of the agreement at other lags: the peak, and its lead over the runner-up.
_SURE, _SURE_LEAD = 5.0, 1.0


def activity(flow: pl.DataFrame, duration_s: float) -> Floats:
    """Bursts of each of the two people's speed on a fine grid, zero where unseen. Needs t_s, person, overlap, speed."""
    grid = np.arange(0, max(duration_s, 1), 1 / _RATE_HZ)
    signals = np.zeros((2, len(grid)))
    for person, signal in enumerate(signals):
        rows = flow.filter(pl.col("person") == person, pl.col("overlap") < 2 * TOUCHING).sort("t_s")
        if rows.height < 3:
            continue
        t_s = rows["t_s"].to_numpy()
        step_s = np.median(np.diff(t_s))
        seen = np.abs(grid - t_s[np.round(np.interp(grid, t_s, np.arange(len(t_s)))).astype(int)]) <= step_s * 0.75
        # The root keeps a few leaps from outvoting everything else.
        speed = np.interp(grid, t_s, np.sqrt(rows["speed"].to_numpy())) * seen
        fine, trend = (
            gaussian_filter1d(speed, sigma * _RATE_HZ) / gaussian_filter1d(seen * 1.0, sigma * _RATE_HZ).clip(min=1e-6)
            for sigma in (_SMOOTHING_S, _TREND_S)
        )
        bursts = (fine - trend)[seen]
        signal[seen] = np.clip(bursts / max(bursts.std(), 1e-6), -3, 3)
    return signals


def agreement_at(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Every offset, and how well the two cameras agree at it, straight and crossed, in standard deviations."""
    lags_s = correlation_lags(first.shape[1], second.shape[1]) / _RATE_HZ
    scores = []
    for pairing in (second, second[::-1]):
        products = sum(correlate(a, b, method="fft") for a, b in zip(first, pairing, strict=True))
        energy = sum(correlate(a * a, b * b, method="fft") for a, b in zip(first, pairing, strict=True))
        scores.append(products / np.sqrt(np.maximum(energy, 0) + _RATE_HZ))
    spread = 1.4826 * np.median(np.abs(scores))
    return lags_s, np.array(scores) / max(spread, 2.0)


def find_offset(first: Floats, second: Floats, max_offset_s: float) -> float | None:
    """When the second camera started on the first one's clock, if the movement tells beyond doubt."""
    if min(first.shape[1], second.shape[1]) < _SHORTEST_S * _RATE_HZ:
        return None
    lags_s, scores = agreement_at(first, second)
    best = scores.max(axis=0)
    for reach_s in (max_offset_s, min(_NEARBY_S, max_offset_s)):
        near = np.where(np.abs(lags_s) <= reach_s, best, -np.inf)
        peak = int(near.argmax())
        runner_up = near[np.abs(lags_s - lags_s[peak]) > _PEAK_S].max(initial=0)
        # Movement that repeats may agree as well further off, but never clearly better.
        if near[peak] >= max(_SURE, runner_up + _SURE_LEAD, best.max() - _SURE_LEAD):
            return float(lags_s[peak])
    return None
