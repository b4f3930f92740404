"""Learns from a study's labelled clips, and says how well that works."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from sklearn.base import BaseEstimator
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict

from playlens.config.movement import MovementSettings
from playlens.movement.capture import capture_features, capture_skeleton
from playlens.movement.codebook import feature_series, to_table
from playlens.movement.emotion import Clips, EmotionClassifier, SparseCodes, baseline_classifier
from playlens.problems import InputError, PlaylensError, Problem
from playlens.readers.capture import read_capture
from playlens.readers.capture_clips import Clip
from playlens.tables.movement import (
    MOVEMENT_BY_LABEL,
    MOVEMENT_MODEL,
    MOVEMENT_SCORES,
    MOVEMENT_WEIGHTS,
    SUMMARY_FEATURES,
)

MOST_FOLDS = 10
SHORTEST_CLIP_S = 1.0
Folds = list[tuple[np.ndarray, np.ndarray]]


@dataclass
class Learned:
    model: pl.DataFrame = field(default_factory=MOVEMENT_MODEL.empty)
    weights: pl.DataFrame = field(default_factory=MOVEMENT_WEIGHTS.empty)
    by_label: pl.DataFrame = field(default_factory=MOVEMENT_BY_LABEL.empty)
    scores: pl.DataFrame = field(default_factory=MOVEMENT_SCORES.empty)
    problems: list[Problem] = field(default_factory=list)


def learn_from_clips(clips: Sequence[Clip], settings: MovementSettings) -> Learned:
    """Nothing here is an error: sessions do not depend on the clips."""
    learned = Learned()
    usable, series, summaries = [], [], []
    for clip in clips:
        try:
            features = _read(clip, settings, learned.problems)
        except InputError as error:
            cause = f"was left out: {error.problem.cause}"
            learned.problems.append(Problem(clip.path, cause, error.problem.line, "warn"))
            continue
        usable.append(clip)
        series.append(feature_series(features))
        summaries.append(_summary(features, clip.label))
    if not usable:
        return learned
    learned.by_label = _by_label(pl.concat(summaries))
    labels = [clip.label for clip in usable]
    try:
        if len(set(labels)) == 1:
            learned.model = to_table(SparseCodes().fit(series).dictionaries_)
        else:
            classifier = EmotionClassifier().fit(series, labels)
            learned.model, learned.weights = to_table(classifier.dictionaries_), classifier.weights()
        learned.scores = score_learners(series, labels, [clip.group for clip in usable])
    except PlaylensError as error:
        learned.problems.append(Problem(usable[0].path.parent, str(error), severity="warn"))
    return learned


def _read(clip: Clip, settings: MovementSettings, problems: list[Problem]) -> pl.DataFrame:
    try:
        capture = read_capture(clip.path, settings.capture)
    except OSError as error:
        raise InputError(clip.path, f"cannot be read: {error.strerror}") from error
    problems += capture.problems
    features = capture_features(capture, capture_skeleton(capture, settings.capture), settings)
    if features["kinetic_energy"].count() < SHORTEST_CLIP_S * capture.rate_hz:
        raise InputError(clip.path, f"shows less than {SHORTEST_CLIP_S:g} s of movement")
    return features


def _summary(features: pl.DataFrame, label: str) -> pl.DataFrame:
    values = features.unpivot(list(SUMMARY_FEATURES), variable_name="feature").drop_nulls()
    value = pl.col("value")
    return values.group_by("feature").agg(mean=value.mean(), variance=value.var(ddof=0), label=pl.lit(label))


def _by_label(summaries: pl.DataFrame) -> pl.DataFrame:
    """The paper's Table 1."""
    by_label = summaries.group_by("label", "feature").agg(pl.col("mean", "variance").mean(), n_clips=pl.len())
    return by_label.sort("label", "feature")


def score_learners(clips: Clips, labels: Sequence[str], groups: Sequence[str], seed: int = 0) -> pl.DataFrame:
    """Accuracy on clips that were left out, a group at a time where the groups allow it."""
    truth = np.array(labels)
    left_out, folds = _folds(truth, groups)

    def accuracy(learner: BaseEstimator) -> float:
        return float(np.mean(cross_val_predict(learner, list(clips), truth, cv=folds) == truth))

    accuracies = {
        "sparse_codes": accuracy(EmotionClassifier(random_state=seed)),
        "means_and_variances": accuracy(baseline_classifier()),
        "most_frequent": max(Counter(labels).values()) / len(labels),
    }
    rows = [(learner, value, left_out, len(labels), len(folds)) for learner, value in accuracies.items()]
    return pl.DataFrame(rows, schema=MOVEMENT_SCORES.schema, orient="row")


def _folds(labels: np.ndarray, groups: Sequence[str]) -> tuple[str, Folds]:
    counts = Counter(labels.tolist())
    if len(counts) < 2 or min(counts.values()) < 2:
        raise PlaylensError("no accuracy is given: it takes at least two labels, and two clips of each")
    if (n_groups := len(set(groups))) > 1:
        folds = list(GroupKFold(min(n_groups, MOST_FOLDS)).split(labels, labels, groups))
        # Clips named for their label form a group per label, which cannot be left out.
        if all(len(set(labels[training])) == len(counts) for training, _ in folds):
            return "group", folds
    return "clip", list(StratifiedKFold(min(*counts.values(), MOST_FOLDS)).split(labels, labels))
