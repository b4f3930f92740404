import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

import playlens
from playlens.problems import PlaylensError


def drifting(n, seed, memory=0.8):
    return lfilter([1], [1, -memory], np.random.default_rng(seed).normal(size=(2, n)))


def by_definition(a, b, lag, window, step, absolute):
    z = []
    for start in step * np.arange(math.ceil((len(a) - window - lag + 1) / step)):
        for k in range(-lag, lag + 1):
            first, second = a[start + max(-k, 0) :][:window], b[start + max(k, 0) :][:window]
            both = ~np.isnan(first + second)
            if both.sum() >= max(window / 6, 5) and np.ptp(first[both]) and np.ptp(second[both]):
                z.append(np.arctanh(np.corrcoef(first[both], second[both])[0, 1]))
    return np.mean(np.abs(z) if absolute else z)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.integers(0, 1000), st.integers(0, 6), st.integers(20, 40), st.integers(7, 50), st.booleans(), st.integers(0, 3)
)
def test_strength_is_the_mean_of_windowed_correlations(seed, lag, window, step, absolute, with_gaps):
    a, b = 1000 + drifting(150 + seed % 50, seed)
    a[60:110] = a[60]
    for series in ([], [a], [b], [a, b])[with_gaps]:
        series[np.random.default_rng(round(series[0] * 1000)).random(len(a)) < 0.2] = np.nan
    found = playlens.measure_synchrony(a, b, 1, lag, window, step, absolute, surrogates=0)
    assert found.strength == pytest.approx(by_definition(a, b, lag, window, step, absolute), abs=1e-8)


@pytest.mark.parametrize("lag", [-12, 0, 7])
def test_a_planted_lag_is_recovered(lag):
    a, noise = drifting(3000, 0)
    found = playlens.measure_synchrony(a, np.roll(a, lag) + noise, rate_hz=5)
    assert found.lead_s == lag / 5
    assert found.surrogate_z > 4
    assert found.lead_z > 4
    assert found == playlens.measure_synchrony(a, np.roll(a, lag) + noise, rate_hz=5)


@pytest.mark.parametrize(("memory", "shared_gaps"), [(0, False), (0.99, False), (0.8, True)])
def test_independent_series_come_out_near_zero(memory, shared_gaps):
    scores = []
    for seed in range(25):
        pair = drifting(4000, seed, memory)
        if shared_gaps:
            pair[:, drifting(4000, 100 + seed, 0.99)[0] > 3] = np.nan
        scores.append(playlens.measure_synchrony(*pair, rate_hz=5, surrogates=40).surrogate_z)
    assert abs(np.mean(scores)) < 0.6
    assert 0.6 < np.std(scores) < 1.5


def test_identical_series_are_clipped_and_lists_and_nulls_are_taken():
    a = drifting(100, 0)[0].tolist()
    found = playlens.measure_synchrony(a, pl.Series([None, *a[1:]]), 1, lag_s=0)
    assert found.strength == pytest.approx(10, abs=1e-6)


def test_masked_values_are_left_out():
    a, b = drifting(500, 0)
    masked, blanked = np.ma.masked_greater(a, 1), np.where(a > 1, np.nan, a)
    assert playlens.measure_synchrony(masked, b, 5) == playlens.measure_synchrony(blanked, b, 5)


def test_words_and_too_many_windows_are_refused():
    with pytest.raises(PlaylensError, match="must hold numbers"):
        playlens.measure_synchrony(["high"] * 500, range(500), 5)
    with pytest.raises(PlaylensError, match="raise step_s"):
        playlens.measure_synchrony(*drifting(75_000, 0), 25, step_s=0.04)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", [3.0, np.nan])
def test_a_still_or_unseen_person_has_no_synchrony(level):
    found = playlens.measure_synchrony(drifting(500, 0)[0], np.full(500, level), 5)
    assert np.isnan([found.strength, found.lead_s, found.surrogate_z]).all()
    assert found.n_windows == 0


@pytest.mark.parametrize(
    ("lengths", "rate_hz", "message"),
    [((500, 400), 5, "one length"), ((50, 50), 5, "last 10 s"), ((500, 500), 0, "rate")],
)
def test_series_that_cannot_be_compared_say_why(lengths, rate_hz, message):
    with pytest.raises(PlaylensError, match=message):
        playlens.measure_synchrony(*map(np.arange, lengths), rate_hz)
