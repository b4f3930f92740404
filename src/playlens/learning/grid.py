"""The thesis's tables of results for one scale: every learner on every combination of inputs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from playlens.config.learning import LearningSettings
from playlens.learning.cohort import Cohort
from playlens.learning.names import Inputs, combine, face_inputs, flow_inputs, thesis_inputs
from playlens.learning.resampling import q_values, swapped
from playlens.learning.sample import Sample, fold_means
from playlens.learning.scores import (
    SWAPS,
    accuracy_score,
    baseline_error,
    error_score,
    p_of_agreement,
    p_of_hits,
    regression_score,
)
from playlens.tables.inputs import TOP_SCORE
from playlens.tables.learning import GRID_SCORES
from playlens.tables.schema import AFFECT_SCALES

CLASS_EDGES = (2, 4)  # low, medium, high
Row = dict[str, Any]


def available(sample: Sample, inputs: Inputs, settings: LearningSettings) -> Inputs:
    """The combinations of those modalities that enough children have."""
    enough = min(settings.min_children, sample.n_children) / 2
    return combine({name: each for name, each in inputs.items() if sample.children_observed(each) >= enough})


def class_baselines(target: str, sample: Sample, classes: np.ndarray, n_classes: int) -> Iterator[Row]:
    """`mean` always names the commonest class. `random` is the expectation, so no draw is lucky."""
    commonest = np.bincount(classes).argmax()
    for learner, hits in (("mean", classes == commonest), ("random", np.full(len(sample), 1 / n_classes))):
        yield accuracy_score(sample, classes, hits, None).row(target, learner, "none", "none")


def to_scores(rows: list[Row], simulated: bool) -> pl.DataFrame:
    tested = [row for row in rows if row["p_value"] is not None]
    for row, q in zip(tested, q_values(np.array([row["p_value"] for row in tested])), strict=True):
        row["q_value"] = q
    return pl.DataFrame(rows, schema=GRID_SCORES.schema).with_columns(simulated=simulated)


def _regression(scale: str, sample: Sample, scores: np.ndarray, inputs: Inputs, pooling: str) -> Iterator[Row]:
    yield regression_score(sample, scores, fold_means(sample, scores), None).row(scale, "mean", "none", "none")
    random_errors = (scores - TOP_SCORE / 2) ** 2 + TOP_SCORE**2 / 12  # expected of a uniform guess
    yield error_score(sample, random_errors, baseline_error(sample, scores)).row(scale, "random", "none", "none")
    if inputs:
        from playlens.learning.thesis_learners import predict_held_out, regressors

        columns = swapped(sample, scores, SWAPS)
        for (learner, modalities), predicted in predict_held_out(sample, scores, regressors(), inputs).items():
            score = regression_score(sample, scores, predicted, p_of_agreement(columns, predicted))
            yield score.row(scale, learner, modalities, pooling)


def _classification(scale: str, sample: Sample, classes: np.ndarray, inputs: Inputs, pooling: str) -> Iterator[Row]:
    if inputs:
        from playlens.learning.thesis_learners import classifiers, predict_held_out

        columns = swapped(sample, classes, SWAPS)
        for (learner, modalities), predicted in predict_held_out(sample, classes, classifiers(), inputs).items():
            score = accuracy_score(sample, classes, predicted == classes, p_of_hits(columns, predicted))
            yield score.with_spreads(predicted, classes).row(scale, learner, modalities, pooling)


def score_grid(scale: str, cohort: Cohort, settings: LearningSettings) -> pl.DataFrame:
    """Face and text for the affects, and the child's flow for the spheres."""
    if cohort.shortfall:
        return GRID_SCORES.empty()
    is_affect = scale in AFFECT_SCALES
    main = "class" if is_affect else "overall"
    poolings = {main: thesis_inputs(settings.grid_text_method) if is_affect else flow_inputs()}
    poolings |= {pooling: face_inputs(pooling) for pooling in ("quadrant", "overall") if is_affect}
    read = sorted({feature for inputs in poolings.values() for features in inputs.values() for feature in features})
    sample, scores = cohort.sample.columns(read), cohort.targets
    classes = np.digitize(scores, CLASS_EDGES)
    rows = [*_regression(scale, sample, scores, available(sample, poolings[main], settings), main)]
    rows += class_baselines(scale, sample, classes, len(CLASS_EDGES) + 1)
    for pooling, inputs in poolings.items():
        rows += _classification(scale, sample, classes, available(sample, inputs, settings), pooling)
    return to_scores(rows, cohort.simulated)
