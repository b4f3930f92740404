"""The thesis's attempt to tell a child's CBCL class from play. For research only."""

import numpy as np
import polars as pl

from playlens.config.learning import LearningSettings
from playlens.learning.cohort import SEGMENT, Cohort
from playlens.learning.grid import available, class_baselines, to_scores
from playlens.learning.names import thesis_inputs
from playlens.learning.resampling import swapped
from playlens.learning.sample import sums_by
from playlens.learning.scores import SWAPS, accuracy_score, p_of_hits
from playlens.tables.inputs import DIAGNOSES
from playlens.tables.learning import DIAGNOSIS_PREDICTIONS, DIAGNOSIS_SCORES

NOTE = "For research only, not a diagnosis. The thesis that this repeats found it near chance."
MOST_TRAINING_ROWS = 400  # this is redone for every new session, so it has to stay quick


def _voters(sessions: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """A child's scored sessions, as in the thesis, so that results stay put as more arrive; failing those, all."""
    is_scored = pl.col("session_id").is_in(labels["session_id"].implode())
    return sessions.filter(is_scored | ~is_scored.any().over("child_id"))


def predict_diagnoses(
    sessions: pl.DataFrame,
    children: pl.DataFrame,
    labels: pl.DataFrame,
    features: pl.DataFrame,
    settings: LearningSettings,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each child's class by a vote of its segments, from trees that never saw it; and the votes' accuracy."""
    inputs = thesis_inputs(settings.grid_text_method)
    features = features.filter(pl.col("feature").is_in([feature for each in inputs.values() for feature in each]))
    number = pl.col("diagnosis").cast(pl.Enum(DIAGNOSES)).to_physical().cast(pl.Int64)
    diagnosed = (
        children.drop_nulls("diagnosis")
        .select("child_id", target=number)
        .join(_voters(sessions, labels), on="child_id")
    )
    cohort = Cohort.of(features.select(SEGMENT).unique().join(diagnosed, on="session_id"), features, settings)
    if cohort.shortfall or not np.ptp(cohort.targets):
        return DIAGNOSIS_PREDICTIONS.empty(), DIAGNOSIS_SCORES.empty()
    from playlens.learning.thesis_learners import predict_held_out, tree_classifier

    sample, learners = cohort.sample, {"decision_tree": tree_classifier()}
    held_out = predict_held_out(
        sample, cohort.targets, learners, available(sample, inputs, settings), MOST_TRAINING_ROWS
    )
    first_rows = np.unique(sample.child, return_index=True)[1]
    each_child, actual = sample.rows(first_rows), cohort.targets[first_rows]
    columns, names = swapped(each_child, actual, SWAPS), np.array(DIAGNOSES)
    # The thesis draws lots for a tie. These lots are the same in every run.
    lots = np.random.default_rng(0).uniform(0, 0.5, (len(actual), len(DIAGNOSES)))
    frames, rows = [], [*class_baselines("diagnosis", each_child, actual, len(DIAGNOSES))]
    for (learner, modalities), by_segment in held_out.items():
        votes = sums_by(sample.child_codes, np.eye(len(DIAGNOSES))[by_segment])
        winner = (votes + lots).argmax(axis=1)
        found = {
            "child_id": each_child.child,
            "predicted": names[winner],
            "actual": names[actual],
            "vote_share": votes.max(axis=1) / votes.sum(axis=1),
            "n_segments": votes.sum(axis=1),
        }
        constants = {"modalities": pl.lit(modalities), "simulated": pl.lit(cohort.simulated), "note": pl.lit(NOTE)}
        frames.append(DIAGNOSIS_PREDICTIONS.conform(pl.DataFrame(found).with_columns(**constants)))
        score = accuracy_score(each_child, actual, winner == actual, p_of_hits(columns, winner))
        rows.append(score.row("diagnosis", learner, modalities, "class"))
    scores = to_scores([row | {"n_segments": len(sample)} for row in rows], cohort.simulated)
    return pl.concat([DIAGNOSIS_PREDICTIONS.empty(), *frames]), scores
