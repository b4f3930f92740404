"""Each feature's correlation with one scale, and the best weighted pair of features."""

import math
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from playlens.learning.cohort import Cohort
from playlens.learning.resampling import correlation, p_value, q_values, swapped
from playlens.learning.sample import Sample
from playlens.learning.scaling import Scaling
from playlens.tables.learning import FEATURE_CORRELATIONS

FEWEST_CHILDREN = 5
SWAPS_AT_ONCE = 2000
SWAPS_PER_FEATURE = 30  # so that one feature's p can be small enough to survive the correction for all of them
ENOUGH_MATCHES = 20
PAIR_SWAPS = 199
LEADERS = 5  # the strongest single features, each of which is tried with every other feature
MOST_ALIKE = 0.95  # two features more correlated than this are one feature


def _p_values(sample: Sample, scores: np.ndarray) -> np.ndarray:
    """Two-sided. A feature is swapped against until it has been matched often enough to know its p, or to the limit."""
    deviations = np.nan_to_num(sample.values - np.nanmean(sample.values, axis=0))
    unit_length = (deviations / np.maximum(np.linalg.norm(deviations, axis=0), 1e-200)).T
    matched, tried = np.ones((2, len(unit_length)))  # the real scores count as one try, and match themselves
    for seed in range(math.ceil(SWAPS_PER_FEATURE * len(unit_length) / SWAPS_AT_ONCE)):
        if (unsure := matched < ENOUGH_MATCHES).any():
            products = unit_length[unsure] @ swapped(sample, scores, SWAPS_AT_ONCE, seed)
            matched[unsure] += np.round(p_value(np.abs(products)) * (SWAPS_AT_ONCE + 1)) - 1
            tried[unsure] += SWAPS_AT_ONCE
    return matched / tried


def _singles(sample: Sample, scores: np.ndarray) -> list[dict[str, Any]]:
    seen, p, rows = np.isfinite(sample.values), _p_values(sample, scores), []
    for column, feature in enumerate(sample.features):
        observed = seen[:, column]
        if len(np.unique(sample.child_codes[observed])) >= FEWEST_CHILDREN:
            r = correlation(sample.values[observed, column], scores[observed])
            rows.append({"feature": feature, "kind": "single", "r": r, "n": int(observed.sum()), "p_value": p[column]})
    return [row for row in rows if row["r"] is not None]


def _best_pairs(standard: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column of scores, the pair's two columns and the share of variance that it explains."""
    unit = standard - standard.mean(axis=0)
    unit /= np.maximum(np.linalg.norm(unit, axis=0), 1e-12)
    centred = scores - scores.mean(axis=0)
    r = unit.T @ centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    every, pairs, explained = np.arange(scores.shape[1]), [], []
    for first in np.argsort(-np.abs(r), axis=0, kind="stable")[:LEADERS]:
        overlap, own = unit.T @ unit[:, first], r[first, every]
        added = (r - overlap * own) ** 2 / np.maximum(1 - overlap**2, 1e-12) * (np.abs(overlap) < MOST_ALIKE)
        pairs.append([first, added.argmax(axis=0)])
        explained.append(own**2 + added.max(axis=0))
    return np.array(pairs)[np.argmax(explained, axis=0), :, every], np.max(explained, axis=0)


def _line(pair: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(pair - pair.mean(axis=0), scores - scores.mean())[0]


def _pair(sample: Sample, scores: np.ndarray) -> dict[str, Any]:
    held_out = np.empty(len(sample))
    for train, test in sample.folds():
        standard = Scaling.fit(sample.values[train], sample.coverage[train]).standardise(sample.values)
        pair = standard[:, _best_pairs(standard[train], scores[train, None])[0][0]]
        held_out[test] = pair[test] @ _line(pair[train], scores[train])
    standard = Scaling.fit(sample.values, sample.coverage).standardise(sample.values)
    (best, *_), explained = _best_pairs(standard, swapped(sample, scores, PAIR_SWAPS))
    first_weight, second_weight = _line(standard[:, best], scores)
    return {
        "feature": " + ".join(sample.features[column] for column in best),
        "kind": "pair",
        "r": correlation(held_out, scores),
        "n": int(np.isfinite(sample.values[:, best]).any(axis=1).sum()),
        "p_value": float(p_value(explained)),
        "fitted_r": min(1.0, explained[0] ** 0.5),
        "first_weight": first_weight,
        "second_weight": second_weight,
    }


@threadpool_limits.wrap(1)
def correlate(scale: str, cohort: Cohort) -> pl.DataFrame:
    """Strongest first. A feature that is constant, or seen in too few children, has no row."""
    sample, scores = cohort.sample, cohort.targets
    rows = _singles(sample, scores) if sample.n_children >= FEWEST_CHILDREN else []
    if len(rows) > 1 and not cohort.shortfall:
        rows.append(_pair(sample.columns([row["feature"] for row in rows]), scores))
    if not rows:
        return FEATURE_CORRELATIONS.empty()
    found = pl.DataFrame(rows, schema=FEATURE_CORRELATIONS.schema)
    q = q_values(found["p_value"].to_numpy())
    found = found.with_columns(scale=pl.lit(scale), q_value=q, simulated=cohort.simulated)
    return found.sort(-pl.col("r").abs(), "feature", nulls_last=True)
