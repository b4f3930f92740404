"""What the hands' movement looks like by frequency: periodicity and spectral arc length."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import fft

from playlens.movement.hands import WINDOW_S
from playlens.movement.series import Flags, Floats, Windows, norm, ratio

HOP_S = 0.5
PERIOD_WINDOW_S = 6.0  # the longest period is half of this
SPED_UP = 3
SLOW_FROM_S = 2.5
SHORTEST_PERIOD_S = 0.2
CLEAR_PERIOD_FROM = 0.25
LAGS_PER_S = 50
ARC_CUTOFF_HZ = 10.0
ARC_FLOOR = 0.05  # the spectrum ends where it stays below this share of its peak
_BATCH = 1000


def periodicity(
    velocities: Sequence[Floats], smoothed: Sequence[Floats], rate_hz: float, resting_speed: float
) -> dict[str, Floats]:
    """Sethares and Staley's projection on to each period, for the hand whose velocity varies most in the window.

    A window long enough for slow rhythms would miss brief ones. So slow ones are sought apart, in the `smoothed`
    velocities played faster.
    """
    share, period_s = _periods(velocities, rate_hz, resting_speed)
    slow_share, slow_period_s = _periods(smoothed, SPED_UP * rate_hz, resting_speed) * [[1], [SPED_UP]]
    is_slow = (slow_period_s > SLOW_FROM_S) & (slow_share > share)
    share, period_s = np.where(is_slow, [slow_share, slow_period_s], [share, period_s])
    return {"periodicity": share, "period_s": np.where(share >= CLEAR_PERIOD_FROM, period_s, np.nan)}


def _periods(velocities: Sequence[Floats], rate_hz: float, resting_speed: float) -> Floats:
    step = max(int(rate_hz / 15), 1)

    def measure(samples: Floats, inside: Flags) -> list[Floats]:
        return _best_period(samples, inside, rate_hz / step)

    return _of_livelier_hand(velocities, rate_hz, PERIOD_WINDOW_S, WINDOW_S, step, measure, resting_speed, 2)


def spectral_arc_length(velocities: Sequence[Floats], rate_hz: float, resting_speed: float) -> Floats:
    """Balasubramanian's SPARC of the faster hand's speed."""
    step = max(int(rate_hz / 30), 1)

    def measure(samples: Floats, inside: Flags) -> list[Floats]:
        return _arc_length(samples, inside, rate_hz / step)

    speeds = [norm(velocity) for velocity in velocities]
    return _of_livelier_hand(speeds, rate_hz, WINDOW_S, WINDOW_S / 2, step, measure, resting_speed, 1)[0]


def _of_livelier_hand(
    hands: Sequence[Floats],
    rate_hz: float,
    window_s: float,
    shortest_s: float,
    step: int,
    measure: Callable[[Floats, Flags], list[Floats]],
    resting_speed: float,
    n_values: int,
) -> Floats:
    """`measure` gives each window's liveliness as a speed, then its values."""
    best = np.full((n_values + 1, hands[0].shape[-1]), np.nan)
    best[0] = resting_speed
    for series in hands:
        present = ~np.isnan(np.atleast_2d(series)[0])
        windows = Windows.around(present, window_s * rate_hz, shortest_s * rate_hz, max(round(HOP_S * rate_hz), 1))
        batches = [slice(start, start + _BATCH) for start in range(0, len(windows.starts), _BATCH)]
        if batches:
            measured = np.hstack([measure(*windows.gather(series, step, batch)) for batch in batches])
            values = np.array([windows.by_frame(row) for row in measured])
            # A tie, as between mirrored hands, must not be decided by rounding.
            best = np.where(values[0] > best[0] * 1.001, values, best)
    return best[1:]


def _best_period(samples: Floats, inside: Flags, rate_hz: float) -> list[Floats]:
    """The projection on to period p holds the energy of the autocorrelation at the multiples of p.

    Lag 0 is left out, since it gives even noise a share of p over the window's length. What remains is the mean
    correlation of all pairs of samples a whole number of periods apart, and p need not be a whole number of samples.
    """
    count = inside.sum(axis=1)
    centred = (samples - (samples.sum(axis=-1) / count)[..., None]) * inside
    size = fft.next_fast_len(2 * samples.shape[-1], real=True)
    finer = int(np.ceil(LAGS_PER_S / rate_hz))
    power = (np.abs(fft.rfft(centred, size)) ** 2).sum(axis=0)
    autocorrelation = fft.irfft(power, size * finer)[:, : samples.shape[-1] * finer] * finer

    lags = np.arange(autocorrelation.shape[1])
    shortest = int(max(SHORTEST_PERIOD_S * rate_hz, 2.5) * finer)
    periods = np.arange(shortest - 1, max(len(lags) // 2, shortest) + 2)
    multiples = ((lags[:, None] % periods == 0) & (lags[:, None] > 0)).astype(float)
    pairs = np.maximum(1 - lags / (count[:, None] * finer), 0)
    shares = ratio((autocorrelation * (pairs > 0)) @ multiples, autocorrelation[:, :1] * (pairs @ multiples))
    shares = np.nan_to_num(shares, nan=-1)

    middle, periods = shares[:, 1:-1], periods[1:-1]
    peaks = (middle >= shares[:, :-2]) & (middle >= shares[:, 2:]) & (2 * periods <= count[:, None] * finer)
    candidates = np.where(peaks, np.clip(middle, 0, 1), 0)
    best = candidates.max(axis=1)
    # Twice a period fits as well as the period does.
    first = np.argmax(candidates >= 0.8 * best[:, None], axis=1)
    return [np.sqrt(np.maximum(autocorrelation[:, 0], 0) / count), best, periods[first] / (rate_hz * finer)]


def _arc_length(speeds: Floats, inside: Flags, rate_hz: float) -> list[Floats]:
    count = inside.sum(axis=1, keepdims=True)
    # The window cuts into movements that go on, and without a taper the cuts would look like jerks.
    taper = np.sin(np.pi * (np.arange(speeds.shape[1]) + 0.5) / count) ** 2
    size = fft.next_fast_len(round(8 * WINDOW_S * rate_hz), real=True)
    spectrum = np.abs(fft.rfft(speeds * taper, size))[:, : int(ARC_CUTOFF_HZ / rate_hz * size) + 1]
    spectrum = ratio(spectrum, spectrum[:, :1])
    last = np.maximum(spectrum.shape[1] - 1 - np.argmax(spectrum[:, ::-1] >= ARC_FLOOR, axis=1), 1)[:, None]
    pieces = np.hypot(1 / last, np.diff(spectrum)) * (np.arange(1, spectrum.shape[1]) <= last)
    return [speeds.sum(axis=1) / count[:, 0], -pieces.sum(axis=1)]
