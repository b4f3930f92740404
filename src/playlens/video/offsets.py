"""Puts cameras on one clock by what any two views share: when each person moves, how fast, and whether up or down."""

import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter1d
from scipy.signal import correlation_lags, fftconvolve

from playlens.video.body import TOUCHING, Floats

# Left and right depend on where the camera stands. Speed does not, and nor does rising or sinking.
_ACROSS, _DOWN = (pl.col(f"velocity_{axis}") / pl.col("body_px") for axis in "xy")
_OF_LIMBS = (pl.col("speed") - (_ACROSS**2 + _DOWN**2).sqrt()).clip(0)
_SHARED = (pl.col("speed"), _OF_LIMBS, _DOWN)
_RATE_HZ = 25
_TREND_S, _SMOOTHING_S = 1.0, 0.08
_SHORTEST_S = 15.0
_NEARBY_S = 45.0  # cameras are usually started within this of each other
_PEAK_S = 1.5
# In standard deviations of the agreement at other lags: the peak, and its lead over the runner-up.
_SURE, _SURE_LEAD = 5.5, 1.0


def _bursts(t_s: Floats, values: Floats, grid: Floats) -> Floats:
    step_s = np.median(np.diff(t_s))
    seen = np.abs(grid - t_s[np.round(np.interp(grid, t_s, np.arange(len(t_s)))).astype(int)]) <= step_s * 0.75
    # The root keeps a few leaps from outvoting everything else.
    signal = np.interp(grid, t_s, np.sign(values) * np.sqrt(np.abs(values))) * seen
    fine, trend = (
        gaussian_filter1d(signal, sigma * _RATE_HZ) / gaussian_filter1d(seen * 1.0, sigma * _RATE_HZ).clip(min=1e-6)
        for sigma in (_SMOOTHING_S, _TREND_S)
    )
    return np.clip((fine - trend) / max((fine - trend)[seen].std(), 1e-6), -3, 3) * seen


def activity(flow: pl.DataFrame, duration_s: float) -> Floats:
    """Bursts by person, kind of movement and moment of a fine grid, zero where unseen.

    `flow` has the columns of `tracklet_flow`, with person, overlap and body_px.
    """
    grid = np.arange(0, max(duration_s, 1), 1 / _RATE_HZ)
    signals = np.zeros((2, len(_SHARED), len(grid)))
    for person, kinds in enumerate(signals):
        rows = flow.filter(pl.col("person") == person, pl.col("overlap") < 2 * TOUCHING).sort("t_s")
        if rows.height >= 3:
            kinds[:] = [_bursts(rows["t_s"].to_numpy(), rows.select(kind).to_numpy()[:, 0], grid) for kind in _SHARED]
    return signals


def agreement_at(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Every offset, and how well the two cameras agree at it, straight and crossed, in standard deviations."""
    lags_s = correlation_lags(first.shape[-1], second.shape[-1]) / _RATE_HZ
    scores = []
    for pairing in (second[..., ::-1], second[::-1, :, ::-1]):
        products, energy = (fftconvolve(first**power, pairing**power, axes=-1).sum(axis=(0, 1)) for power in (1, 2))
        scores.append(products / np.sqrt(np.maximum(energy, 0) + _RATE_HZ))
    spread = 1.4826 * np.median(np.abs(scores))
    return lags_s, np.array(scores) / max(spread, 2.0)


def find_offset(first: Floats, second: Floats, max_offset_s: float) -> float | None:
    """When the second camera started on the first one's clock, if the movement tells beyond doubt."""
    if min(first.shape[-1], second.shape[-1]) < _SHORTEST_S * _RATE_HZ:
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
