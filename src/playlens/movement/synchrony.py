"""Windowed cross-correlation of two series as in rMEA, with gaps allowed and surrogates to compare against."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import fft

from playlens.movement.series import Floats, Indices
from playlens.problems import PlaylensError

Z_LIMIT = 10
LEAST_SHARE = 1 / 6  # of a window in which both must be observed
LEAST_PAIRS = 5
LIMIT_SAMPLES = 10_000_000  # in all windows together, which bounds the memory
FEW_SURROGATES = 20
BLOCK_WINDOWS = 5  # shorter blocks would put a jump into most windows, which lowers the surrogates' strength


class SeriesError(PlaylensError, ValueError):
    """Two series that cannot be compared."""


@dataclass(frozen=True)
class Synchrony:
    """NaN stands for what could not be measured."""

    strength: float  # mean Fisher's z over windows and lags
    lead_s: float  # the lag of the highest mean: positive when the first series leads
    surrogate_z: float  # strength against that of the surrogates
    lead_z: float  # that highest mean against the surrogates' highest: below 2, the lead means little
    n_windows: int
    lags_s: Floats = field(repr=False, compare=False)
    by_lag: Floats = field(repr=False, compare=False)


@dataclass(frozen=True)
class Windowing:
    """In samples."""

    window: int
    lag: int
    step: int

    @classmethod
    def of(cls, rate_hz: float, lag_s: float, window_s: float, step_s: float) -> "Windowing":
        if not (0 < rate_hz < math.inf and all(0 <= seconds < math.inf for seconds in (lag_s, window_s, step_s))):
            raise SeriesError("rate_hz, window_s and step_s must be above zero, and lag_s must not be below it")
        windowing = cls(*(round(seconds * rate_hz) for seconds in (window_s, lag_s, step_s)))
        if windowing.window < LEAST_PAIRS or windowing.step < 1:
            raise SeriesError(f"a window needs at least {LEAST_PAIRS} samples and a step at least one")
        return windowing

    @property
    def span(self) -> int:
        return self.window + self.lag


def measure_synchrony(
    a: ArrayLike,
    b: ArrayLike,
    rate_hz: float,
    lag_s: float = 5,
    window_s: float = 60,
    step_s: float = 30,
    absolute: bool = True,
    surrogates: int = 200,
    seed: int = 0,
) -> Synchrony:
    """How closely two series of one length and rate follow each other. NaN or null marks a moment to leave out."""
    first, second = _numbers(a), _numbers(b)
    if first.ndim != 1 or first.shape != second.shape:
        raise SeriesError(f"two series of one length are needed, not shapes {first.shape} and {second.shape}")
    windowing = Windowing.of(rate_hz, lag_s, window_s, step_s)
    if len(first) < windowing.span:
        raise SeriesError(
            f"the series last {len(first) / rate_hz:g} s, less than window_s plus lag_s ({window_s + lag_s:g} s)"
        )
    if (samples := ((len(first) - windowing.span) // windowing.step + 1) * windowing.span) > LIMIT_SAMPLES:
        raise SeriesError(f"the windows hold {samples:,} samples, more than {LIMIT_SAMPLES:,}; raise step_s")
    fixed, second = _Windows(_standardised(first), windowing), _standardised(second)

    def compare(series: Floats) -> _Outcome:
        return _Outcome.of(*_correlate(fixed, _Windows(series, windowing)), absolute)

    real = compare(second)
    lags_s = np.arange(-windowing.lag, windowing.lag + 1) / rate_hz
    if not len(real.by_window):
        return Synchrony(math.nan, math.nan, math.nan, math.nan, 0, lags_s, real.by_lag)
    random = np.random.default_rng(seed)
    shuffled = [compare(second[_shuffled_blocks(len(second), windowing, random)]) for _ in range(surrogates)]
    lead_s = float(lags_s[np.nanargmax(real.by_lag)])
    return Synchrony(real.strength, lead_s, *_z_scores(real, shuffled), len(real.by_window), lags_s, real.by_lag)


def _numbers(series: ArrayLike) -> Floats:
    try:
        return np.ma.filled(np.asanyarray(series, float), np.nan)
    except (TypeError, ValueError) as error:
        raise SeriesError("a series must hold numbers, with NaN or None where nothing was observed") from error


def _standardised(series: Floats) -> Floats:
    seen = np.isfinite(series)
    if not seen.any():
        return np.full_like(series, np.nan)
    centred = np.where(seen, series, np.nan) - np.median(series[seen])
    return centred / (np.nanstd(centred) or 1)


class _Windows:
    """A series cut into windows, with the spectra and sums that correlating it takes."""

    def __init__(self, series: Floats, windowing: Windowing) -> None:
        self.windowing = windowing
        self.size = fft.next_fast_len(windowing.span, real=True)
        spans = sliding_window_view(series, windowing.span)[:: windowing.step]
        seen = ~np.isnan(spans)
        self.complete = bool(seen.all())
        values = spans if self.complete else np.where(seen, spans, 0)
        self._powers = (seen, values, values * values)
        self._spectra: dict[tuple[int, bool], np.ndarray] = {}
        self._sums: dict[int, Floats] = {}
        self.noise = 1e-12 * self._powers[2].sum(axis=1, keepdims=True)  # rounding error in a sum of squares

    def spectrum(self, power: int, sliding: bool) -> np.ndarray:
        if (power, sliding) not in self._spectra:
            values = self._powers[power]
            self._spectra[power, sliding] = (
                fft.rfft(values, self.size)
                if sliding
                else fft.rfft(values[:, : self.windowing.window], self.size).conj()
            )
        return self._spectra[power, sliding]

    def sums(self, power: int) -> Floats:
        """Over the window moved by each lag from 0."""
        if power not in self._sums:
            values, window = self._powers[power], self.windowing.window
            changes = np.subtract(values[:, window:], values[:, : self.windowing.lag], dtype=float)
            self._sums[power] = np.cumsum(np.column_stack([values[:, :window].sum(axis=1), changes]), axis=1)
        return self._sums[power]


def _one_way(still: _Windows, sliding: _Windows) -> tuple[Floats, Floats]:
    """Pearson's r and its number of pairs, as [window, lag], with `sliding` moved forward by each lag from 0."""
    window, lag = still.windowing.window, still.windowing.lag

    def total(still_power: int, sliding_power: int) -> Floats:
        if still_power == 0 and still.complete:
            return sliding.sums(sliding_power)
        if sliding_power == 0 and sliding.complete:
            return still.sums(still_power)[:, :1]
        product = still.spectrum(still_power, False) * sliding.spectrum(sliding_power, True)
        return fft.irfft(product, still.size, overwrite_x=True)[:, : lag + 1]

    pairs = np.round(total(0, 0))
    pairs = np.where(pairs >= max(LEAST_SHARE * window, LEAST_PAIRS), pairs, np.nan)
    sum_still, sum_sliding = total(1, 0), total(0, 1)
    spread_still, spread_sliding = total(2, 0) - sum_still**2 / pairs, total(0, 2) - sum_sliding**2 / pairs
    varies = (spread_still > still.noise) & (spread_sliding > sliding.noise)
    r = (total(1, 1) - sum_still * sum_sliding / pairs) / np.sqrt(
        np.where(varies, spread_still * spread_sliding, np.nan)
    )
    return r, np.broadcast_to(pairs, r.shape)


def _correlate(first: _Windows, second: _Windows) -> tuple[Floats, Floats]:
    """For lags from the most negative to the most positive."""
    behind, ahead = _one_way(second, first), _one_way(first, second)
    return np.hstack([behind[0][:, :0:-1], ahead[0]]), np.hstack([behind[1][:, :0:-1], ahead[1]])


def _mean(values: Floats, axis: int) -> Floats:
    counts = (~np.isnan(values)).sum(axis=axis)
    return np.nansum(values, axis=axis) / np.where(counts, counts, np.nan)


@dataclass(frozen=True)
class _Outcome:
    strength: float
    by_lag: Floats
    by_window: Floats
    chance: Floats  # for each of those windows, one over the root of its number of pairs

    @classmethod
    def of(cls, r: Floats, pairs: Floats, absolute: bool) -> "_Outcome":
        limit = math.tanh(Z_LIMIT)
        z = np.arctanh(np.clip(r, -limit, limit))
        z = np.abs(z) if absolute else z
        by_window = _mean(z, 1)
        used = ~np.isnan(by_window)
        strength = float(np.nanmean(z)) if used.any() else math.nan
        return cls(strength, _mean(z, 0), by_window[used], _mean(pairs**-0.5, 1)[used])


def _shuffled_blocks(n: int, windowing: Windowing, random: np.random.Generator) -> Indices:
    """An order of the samples: the series as a ring, cut into blocks that land away from where they were."""
    count = max(n // (BLOCK_WINDOWS * windowing.window), 1)
    edges = np.linspace(0, n, count + 1).astype(np.intp)
    away = 2 * windowing.lag + 1
    # A short series has few distinct surrogates. Unless those near the truth count too, their spread is too small.
    if n < FEW_SURROGATES * away * count:
        away = 0
    while True:
        order, turn = random.permutation(count), random.integers(n)
        lengths = np.diff(edges)[order]
        moved = (edges[order] + turn - (np.cumsum(lengths) - lengths)) % n
        if (np.minimum(moved, n - moved) >= away).all():
            return (np.arange(n) + np.repeat(moved, lengths)) % n


def _z_scores(real: _Outcome, shuffled: list[_Outcome]) -> tuple[float, float]:
    """Of the strength and of the peak.

    Gaps that two people share, as when they overlap, come apart in a surrogate. It then has fewer pairs, and so
    larger correlations by chance. The surrogates' own windows show how much larger, and that is taken off.
    """
    shuffled = [outcome for outcome in shuffled if len(outcome.by_window)]
    if len(shuffled) < 10:
        return math.nan, math.nan
    chance = np.concatenate([outcome.chance for outcome in shuffled])
    slope = 0.0
    if np.ptp(chance) > 1e-9:
        slope = max(np.polyfit(chance, np.concatenate([outcome.by_window for outcome in shuffled]), 1)[0], 0)
    scores = np.array(
        [np.array([each.strength, np.nanmax(each.by_lag)]) - slope * each.chance.mean() for each in (real, *shuffled)]
    )
    spread = scores[1:].std(axis=0, ddof=1)
    strength_z, peak_z = (scores[0] - scores[1:].mean(axis=0)) / np.where(spread > 1e-9, spread, np.nan)
    return float(strength_z), float(peak_z)
