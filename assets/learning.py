"""Features of each segment, the models trained on them, and the statistics of the study."""

from collections.abc import Callable

import polars as pl

from playlens.assets.declare import Uses, scale_asset, session_asset, study_asset
from playlens.assets.jobs import SessionJob, StudyJob
from playlens.config import Settings
from playlens.tables import learning as tables


def _reading(*names: str) -> Callable[[Settings], Uses]:
    """Only those settings, so that changing another rebuilds nothing here."""
    return lambda settings: Uses(settings=[getattr(settings.learning, name) for name in names])


_FOLDS = ("leave_out", "min_children")
_ENOUGH_DATA = ("min_words", "min_seen_s")


@session_asset(tables.SEGMENT_FEATURES, version=1)
def segment_features(
    job: SessionJob,
    segments: pl.DataFrame,
    videos: pl.DataFrame,
    face_affect: pl.DataFrame,
    flow: pl.DataFrame,
    text_affect: pl.DataFrame,
    text_chunks: pl.DataFrame,
    movement: pl.DataFrame,
    synchrony: pl.DataFrame,
    room_use: pl.DataFrame,
    movement_codes: pl.DataFrame,
) -> pl.DataFrame:
    from playlens.learning.features import summarise_segments

    return summarise_segments(
        segments, videos, face_affect, flow, text_affect, text_chunks, movement, synchrony, room_use, movement_codes
    )


@scale_asset(
    tables.REGRESSORS,
    tables.REGRESSOR_WEIGHTS,
    tables.REGRESSOR_SCORES,
    version=2,
    uses=_reading(*_FOLDS, *_ENOUGH_DATA, "permutations"),
)
def regressors(
    job: StudyJob, sessions: pl.DataFrame, cpti_labels: pl.DataFrame, segment_features: pl.DataFrame
) -> tuple[pl.DataFrame, ...]:
    from playlens.learning.deployment import train

    trained = train(job.scale, sessions, cpti_labels, segment_features, job.settings.learning, job.data_version)
    job.describe(tables.REGRESSORS, trained.card)
    return trained.summary, trained.weights, trained.scores


@scale_asset(tables.GRID_SCORES, version=1, uses=_reading(*_FOLDS, "grid_text_method"))
def grid_scores(
    job: StudyJob, sessions: pl.DataFrame, cpti_labels: pl.DataFrame, segment_features: pl.DataFrame
) -> pl.DataFrame:
    from playlens.learning.cohort import Cohort
    from playlens.learning.grid import score_grid

    settings = job.settings.learning
    return score_grid(job.scale, Cohort.of_scale(sessions, cpti_labels, segment_features, settings), settings)


@scale_asset(tables.FEATURE_CORRELATIONS, version=2, uses=_reading(*_FOLDS))
def feature_correlations(
    job: StudyJob, sessions: pl.DataFrame, cpti_labels: pl.DataFrame, segment_features: pl.DataFrame
) -> pl.DataFrame:
    from playlens.learning.cohort import Cohort
    from playlens.learning.correlations import correlate

    return correlate(job.scale, Cohort.of_scale(sessions, cpti_labels, segment_features, job.settings.learning))


@scale_asset(tables.RATER_AGREEMENT, version=1)
def rater_agreement(job: StudyJob, sessions: pl.DataFrame, cpti_labels: pl.DataFrame) -> pl.DataFrame:
    from playlens.learning import agreement

    return agreement.rater_agreement(job.scale, sessions, cpti_labels)


@study_asset(tables.CPTI_PREDICTIONS, version=1, uses=_reading(*_ENOUGH_DATA))
def cpti_predictions(
    job: StudyJob,
    sessions: pl.DataFrame,
    segment_features: pl.DataFrame,
    regressors: pl.DataFrame,
    regressor_weights: pl.DataFrame,
) -> pl.DataFrame:
    from playlens.learning.deployment import predict

    return predict(sessions, segment_features, regressors, regressor_weights, job.settings.learning)


@study_asset(
    tables.DIAGNOSIS_PREDICTIONS, tables.DIAGNOSIS_SCORES, version=1, uses=_reading(*_FOLDS, "grid_text_method")
)
def diagnosis_predictions(
    job: StudyJob,
    sessions: pl.DataFrame,
    children: pl.DataFrame,
    cpti_labels: pl.DataFrame,
    segment_features: pl.DataFrame,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    from playlens.learning.diagnosis import NOTE, predict_diagnoses

    job.describe(tables.DIAGNOSIS_PREDICTIONS, NOTE)
    return predict_diagnoses(sessions, children, cpti_labels, segment_features, job.settings.learning)


@study_asset(tables.MODEL_SCORES, version=1)
def model_scores(
    job: StudyJob, grid_scores: pl.DataFrame, regressor_scores: pl.DataFrame, diagnosis_scores: pl.DataFrame
) -> pl.DataFrame:
    return pl.concat([regressor_scores, grid_scores, diagnosis_scores]).sort("target", maintain_order=True)
