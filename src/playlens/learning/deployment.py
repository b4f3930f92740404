"""Trains one scale's regressor, and predicts with the stored ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from playlens.config.learning import LearningSettings
from playlens.learning.blend import Model
from playlens.learning.card import model_card, verdict
from playlens.learning.cohort import SEGMENT, Cohort, matching, to_sample, well_observed
from playlens.learning.names import DEPLOYED
from playlens.learning.sample import Sample
from playlens.learning.validation import validate
from playlens.tables.inputs import TOP_SCORE
from playlens.tables.learning import CPTI_PREDICTIONS, REGRESSOR_SCORES, REGRESSOR_WEIGHTS, REGRESSORS


@dataclass(frozen=True)
class Regressor:
    summary: pl.DataFrame
    weights: pl.DataFrame
    scores: pl.DataFrame
    card: str


def train(
    scale: str,
    sessions: pl.DataFrame,
    labels: pl.DataFrame,
    features: pl.DataFrame,
    settings: LearningSettings,
    data_version: str,
) -> Regressor:
    features = well_observed(features, matching(features, DEPLOYED), settings)
    cohort = Cohort.of_scale(sessions, labels, features, settings)
    sample, scores = cohort.sample, cohort.targets
    summary: dict[str, Any] = {
        "scale": scale,
        "data_version": data_version,
        "n_children": sample.n_children,
        "n_segments": len(sample),
        "beats_baseline": False,
        "validation": settings.leave_out,
        "simulated": cohort.simulated,
    }
    if cohort.shortfall or not np.ptp(scores):
        note = f"No model and no predictions: {cohort.shortfall or 'every labelled segment has the same score'}."
        untrained = pl.DataFrame([summary | {"note": note}], schema=REGRESSORS.schema)
        return Regressor(untrained, REGRESSOR_WEIGHTS.empty(), REGRESSOR_SCORES.empty(), f"## {scale}\n\n{note}")

    found = validate(sample, scores, settings.permutations)
    selected = found.scores["selected"]
    summary |= {
        "learner": max(found.model.weights, key=found.model.weights.__getitem__),
        "mse": selected.value,
        "baseline_mse": selected.baseline,
        "r": selected.r,
        "p_value": selected.p_value,
        "beats_baseline": selected.beats_baseline,
        "interval_coverage": found.interval_coverage,
        "note": verdict(selected, cohort.simulated),
    }
    weights: list[tuple[str, str, list[str], str]] = [(scale, "", [], found.model.to_json())]
    for (_, test), model in zip(sample.folds(), found.fold_models, strict=True):
        weights.append((scale, str(sample.unit[test][0]), np.unique(sample.child[test]).tolist(), model.to_json()))
    rows = [
        score.row(scale, learner, "all", "functionals") | {"simulated": cohort.simulated}
        for learner, score in found.scores.items()
    ]
    return Regressor(
        pl.DataFrame([summary], schema=REGRESSORS.schema),
        pl.DataFrame(weights, schema=REGRESSOR_WEIGHTS.schema, orient="row"),
        pl.DataFrame(rows, schema=REGRESSOR_SCORES.schema),
        model_card(summary, found),
    )


def _model_numbers(segments: pl.DataFrame, weights: pl.DataFrame, validation: str) -> np.ndarray:
    """For each segment, a row of `weights` whose model never saw the child: that of its own fold, if it has one."""
    numbered = weights.with_row_index("number")
    without = numbered.explode("children").drop_nulls("children").select("number", "held_out", child_id="children")
    is_own_fold = (pl.col("held_out") == pl.col(f"{validation}_id")).fill_null(False)
    choices = segments.with_row_index("row").join(without, on="child_id", how="left")
    best = choices.sort("row", ~is_own_fold, "number").filter(pl.col("row").is_first_distinct())
    return best["number"].fill_null(weights["held_out"].index_of("")).to_numpy()


def _predict_scale(
    regressor: dict[str, Any], weights: pl.DataFrame, segments: pl.DataFrame, observed: Sample
) -> pl.DataFrame:
    models = [Model.from_json(text) for text in weights["model"]]
    sample = observed.columns(models[0].features)
    numbers = _model_numbers(segments, weights, regressor["validation"])
    estimates, known = np.empty((3, len(sample))), np.zeros(len(sample), bool)
    for number, model in enumerate(models):
        rows = sample.rows(numbers == number)
        estimates[:, numbers == number], known[numbers == number] = model.interval(rows), model.knows(rows)
    predicted, lower, upper = np.clip(estimates, 0, TOP_SCORE)
    found = segments.with_columns(
        scale=pl.lit(regressor["scale"]),
        predicted=predicted,
        lower=lower,
        upper=upper,
        beats_baseline=regressor["beats_baseline"],
        out_of_fold=(weights["held_out"] != "").to_numpy()[numbers],
    )
    # A model of made-up children says nothing of real ones, nor the other way round.
    return CPTI_PREDICTIONS.conform(found.filter(known, simulated=regressor["simulated"]))


def predict(
    sessions: pl.DataFrame,
    features: pl.DataFrame,
    regressors: pl.DataFrame,
    weights: pl.DataFrame,
    settings: LearningSettings,
) -> pl.DataFrame:
    """Every play segment with enough data, on every scale with a model."""
    if weights.is_empty():
        return CPTI_PREDICTIONS.empty()
    features = well_observed(features, matching(features, DEPLOYED), settings)
    segments = features.select(SEGMENT).unique().join(sessions, on="session_id").sort(SEGMENT)
    read = {name for text in weights.filter(held_out="")["model"] for name in Model.from_json(text).features}
    observed = to_sample(segments, features, sorted(read))
    by_scale = weights.partition_by("scale", as_dict=True)
    trained = [row for row in regressors.iter_rows(named=True) if (row["scale"],) in by_scale]
    found = [_predict_scale(row, by_scale[row["scale"],], segments, observed) for row in trained]
    return pl.concat([CPTI_PREDICTIONS.empty(), *found]).sort(*SEGMENT, "scale")
