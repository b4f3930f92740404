"""How well raters agree: the intraclass correlation, also when not every rater scored every segment."""

import numpy as np
import polars as pl

from playlens.learning.cohort import SEGMENT, prefer_real
from playlens.learning.resampling import resampled_children
from playlens.learning.sample import codes, sums_by
from playlens.tables.learning import RATER_AGREEMENT

FEWEST_CHILDREN = 5  # to resample for an interval


def _within(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values - (sums_by(group, values) / np.bincount(group)[:, None])[group]


def icc(segment: np.ndarray, rater: np.ndarray, scores: np.ndarray) -> float:
    """ICC(2,1), with variance components by Henderson's third method. NaN when it is not defined.

    When every rater scored every segment, this is Shrout and Fleiss's formula.
    """
    segment, rater, column = codes(segment), codes(rater), scores[:, None]
    n, n_segments, n_raters = len(scores), segment.max() + 1, rater.max() + 1
    by_segment, raters = _within(segment, column), _within(segment, np.eye(n_raters)[rater])
    leniency, _, rank, _ = np.linalg.lstsq(raters, by_segment, rcond=1e-9)
    error_dof, error = n - n_segments - rank, np.sum((by_segment - raters @ leniency) ** 2)
    if error_dof < 1 or not np.ptp(scores):
        return np.nan
    noise = error / error_dof
    of_segments = (np.sum(_within(rater, column) ** 2) - (n - n_raters) * noise) / (n - n_raters)
    of_raters = (np.sum(by_segment**2) - (n - n_segments) * noise) / (n - n_segments)
    total = of_segments + of_raters + noise
    return float(min(1, of_segments / total)) if total > 1e-12 else np.nan


def _interval(child: np.ndarray, segment: np.ndarray, rater: np.ndarray, scores: np.ndarray) -> np.ndarray:
    if child.max() + 1 < FEWEST_CHILDREN:
        return np.full(2, np.nan)
    found = []
    for draws in resampled_children(child.max() + 1, 500):
        rows = np.repeat(np.arange(len(scores)), draws[child])
        copy = np.arange(len(rows)) - np.searchsorted(rows, rows)  # a child drawn twice brings its segments twice
        found.append(icc(segment[rows] + copy * len(scores), rater[rows], scores[rows]))
    return np.nanquantile(found, [0.025, 0.975])


def rater_agreement(scale: str, sessions: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """One row, or none if no segment was scored twice."""
    shared = prefer_real(labels.join(sessions, on="session_id")).filter(pl.len().over(SEGMENT) > 1)
    if shared.is_empty():
        return RATER_AGREEMENT.empty()
    shared = shared.with_columns(pl.col("rater").fill_null("")).sort(*SEGMENT, "rater")
    segment, scores = shared.select(pl.struct(SEGMENT).rle_id()).to_series().to_numpy(), shared["score"].to_numpy()
    child, rater = (codes(shared[name].to_numpy()) for name in ("child_id", "rater"))
    single = icc(segment, rater, scores)
    lower, upper = _interval(child, segment, rater, scores) if np.isfinite(single) else (np.nan, np.nan)
    raters_each = 1 / np.mean(1 / np.bincount(segment))
    pooled = 1 + (raters_each - 1) * single
    row = {
        "scale": scale,
        "icc": single,
        "lower": lower,
        "upper": upper,
        "icc_of_mean": min(1.0, raters_each * single / pooled) if pooled > 0 else np.nan,
        "n_raters": rater.max() + 1,
        "n_segments": segment.max() + 1,
        "simulated": shared["simulated"].all(),
    }
    return RATER_AGREEMENT.conform(pl.DataFrame([row]))
