"""Each feature's correlation with one scale, and the best weighted pair of features."""

from typing import Any

import numpy as np
import polars as pl

from playlens.learning.cohort import Cohort
from playlens.learning.resampling import correlation, p_value, q_values, swapped
from playlens.learning.sample import Sample
from playlens.learning.scaling import Scaling
from playlens.tables.learning import FEATURE_CORRELATIONS

FEWEST_CHILDREN = 5
SINGLE_SWAPS = 4999  # a small p has to survive the correction for a thousand features
PAIR_SWAPS = 199
LEADERS = 5  # the strongest single features, each of which is tried with every other feature
MOST_ALIKE = 0.95  # two features more correlated than this are one feature


def _singles(sample: Sample, scores: np.ndarray) -> list[dict[str, Any]]:
    seen = np.isfinite(sample.values)
    deviations = np.where(seen, sample.values - Scaling.fit(sample.values, sample.coverage).centre, 0)
    unit_length = deviations / np.maximum(np.linalg.norm(deviations, axis=0), 1e-200)
    p = p_value(np.abs(unit_length.T @ swapped(sample, scores, SINGLE_SWAPS)))
    rows = []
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
