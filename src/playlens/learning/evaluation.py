"""`playlens.evaluate`: the study's validation, on any table."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from playlens.learning.resampling import swapped
from playlens.learning.sample import Sample
from playlens.learning.scores import SWAPS, p_of_agreement, regression_score
from playlens.learning.thesis_learners import predict_held_out, regressors
from playlens.learning.validation import validate
from playlens.problems import PlaylensError

FEWEST_GROUPS = 5
LIMITS = {"rows": 20_000, "features": 2_000, "groups": 1_000, "rows times features times groups": 10**9}


class TableError(PlaylensError, ValueError):
    """A table that cannot be evaluated."""


def _shared_gaps(values: np.ndarray) -> np.ndarray:
    """Takes columns that go missing together for one modality, and all the rest for another."""
    patterns = [np.packbits(column).tobytes() for column in np.isfinite(values).T]
    shared = [pattern for pattern, count in Counter(patterns).items() if count > 1]
    return np.array([f"{shared.index(pattern)}" if pattern in shared else "" for pattern in patterns])


def _to_polars(table: Any) -> pl.DataFrame:
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    if table is None or isinstance(table, str | PathLike):
        raise TableError(f"the table must be a Polars or pandas data frame, and is a {type(table).__name__}")
    if hasattr(table, "iloc"):  # pandas lets a column mix text and numbers, and Polars does not
        table = table.astype({name: "string" for name, cells in table.items() if str in set(map(type, cells))})
    return pl.DataFrame(table)


def table_to_sample(
    table: Any, target: str, group: str, modalities: Mapping[str, Sequence[str]] | None = None
) -> tuple[Sample, np.ndarray]:
    frame = _to_polars(table)
    named = {feature: name for name, features in (modalities or {}).items() for feature in features}
    if absent := [column for column in (target, group, *named) if column not in frame.columns]:
        raise TableError(f"the table has no column {absent[0]!r}")
    numeric = frame.select(pl.selectors.numeric() | pl.selectors.boolean()).cast(pl.Float64)
    if target not in numeric.columns:
        raise TableError(f"the target {target!r} must be numeric, and is {frame[target].dtype}")
    features = [column for column in numeric.columns if column not in (target, group)]
    if not features:
        raise TableError(f"the table has no numeric column to predict {target!r} from")
    scored = numeric[target].is_finite().fill_null(False)
    groups = frame[group].filter(scored)
    if unnamed := (groups.fill_nan(None) if groups.dtype.is_float() else groups).null_count():
        raise TableError(f"{unnamed} scored rows have no {group!r}, so they cannot be left out with their group")
    sizes = {"rows": len(groups), "features": len(features), "groups": groups.n_unique()}
    sizes["rows times features times groups"] = math.prod(sizes.values())
    for what, limit in LIMITS.items():
        if sizes[what] > limit:
            raise TableError(f"the table has {sizes[what]:,} {what}, and the limit is {limit:,}")
    if sizes["groups"] < FEWEST_GROUPS:
        raise TableError(
            f"{target!r} is scored for {sizes['groups']} values of {group!r}; at least {FEWEST_GROUPS} are needed"
        )
    values, child = numeric.filter(scored).select(features).to_numpy(), np.array(groups.cast(pl.String).to_list())
    modality = np.array([named.get(feature, "") for feature in features]) if named else _shared_gaps(values)
    sample = Sample(features, modality, values, np.ones(values.shape), child, child)
    return sample, numeric[target].filter(scored).to_numpy()


def evaluate(
    table: Any,
    target: str,
    group: str = "child_id",
    *,
    modalities: Mapping[str, Sequence[str]] | None = None,
    permutations: int = 199,
) -> pl.DataFrame:
    """How well the other numeric columns of a Polars or pandas table predict `target`, leaving each group out in turn.

    Returns a row per learner. `selected` is the whole procedure that playlens deploys, choices included, and is the
    row to report. Features may be missing; rows with no target are left out. `modalities` names the columns that
    belong together, which are otherwise taken to be those that go missing together.
    """
    sample, scores = table_to_sample(table, target, group, modalities)
    learners, columns, found = regressors(), swapped(sample, scores, SWAPS), {}
    for (learner, _), predicted in predict_held_out(sample, scores, learners, {"all": sample.features}).items():
        found[learner] = regression_score(sample, scores, predicted, p_of_agreement(columns, predicted))
    validation = validate(sample, scores, permutations)
    rows = [
        {
            "learner": learner,
            "mse": score.value,
            "baseline_mse": score.baseline,
            "r": score.r,
            "p_value": score.p_value,
            "beats_baseline": score.beats_baseline,
            "mse_lower": score.lower,
            "mse_upper": score.upper,
            "interval_coverage": validation.interval_coverage if learner == "selected" else None,
        }
        for learner, score in (found | validation.scores).items()
    ]
    return pl.DataFrame(rows, schema_overrides={"r": pl.Float64})
