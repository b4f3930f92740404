"""The twenty summaries of one signal over one segment."""

import math

import numpy as np

MODE_BINS = 20
_TAIL_COUNTS = (10, 50, 100)
_TAIL_PERCENTS = (10, 25)


def _mode(ordered: np.ndarray, span: float) -> float:
    """Continuous values never repeat, so this is the mean of the fullest bin."""
    bins = np.minimum(((ordered - ordered[0]) / span * MODE_BINS).astype(np.intp), MODE_BINS - 1)
    return ordered[bins == np.bincount(bins).argmax()].mean()


def _harmonic_mean(ordered: np.ndarray, span: float) -> float:
    """It needs positive values: they are moved to lie between one and two spans, and the result is moved back."""
    return ordered[0] + span * (1 / np.mean(1 / (1 + (ordered - ordered[0]) / span)) - 1)


def functionals(values: np.ndarray) -> dict[str, float]:
    """Of at least one finite value. A single value has no spread, and a tail longer than the signal is all of it."""
    ordered = np.sort(np.asarray(values, np.float64))
    n, mean, span = len(ordered), ordered.mean(), ordered[-1] - ordered[0]
    found = {
        "mean": mean,
        "min": ordered[0],
        "max": ordered[-1],
        "median": (ordered[(n - 1) // 2] + ordered[n // 2]) / 2,
        "mode": _mode(ordered, span) if span else mean,
        "harmonic_mean": _harmonic_mean(ordered, span) if span else mean,
    }
    if n > 1:
        deviations = np.abs(ordered - mean)
        variance = np.mean(deviations**2)
        found |= {"std": math.sqrt(variance), "variance": variance, "range": span, "mad": deviations.mean()}
    tails = {f"{count}": min(count, n) for count in _TAIL_COUNTS}
    tails |= {f"{percent}pct": math.ceil(n * percent / 100) for percent in _TAIL_PERCENTS}
    for name, length in tails.items():
        found[f"top{name}"] = ordered[-length:].sum() / length
        found[f"bottom{name}"] = ordered[:length].sum() / length
    return found
