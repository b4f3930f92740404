"""Emotion from movement, as scikit-learn estimators. A sample is a clip: a frame from `movement_features`."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import polars as pl
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from playlens.movement.codebook import RATE_HZ, Dictionary, atom_names, feature_series, whole_windows
from playlens.movement.dictionaries import learn_atoms
from playlens.movement.series import Floats
from playlens.problems import PlaylensError
from playlens.tables.movement import INTERCEPT, MOVEMENT_WEIGHTS, SUMMARY_FEATURES

MOST_WINDOWS = 1000  # that one dictionary is learned from
# A clip's frame, or its `feature_series`, which saves working them out again in every fold.
Clips = Sequence[pl.DataFrame | Mapping[str, Floats]]


def _series(clips: Clips) -> list[Mapping[str, Floats]]:
    return [feature_series(clip) if isinstance(clip, pl.DataFrame) else clip for clip in clips]


class SparseCodes(TransformerMixin, BaseEstimator):
    """Learns an over-complete dictionary per feature, and describes a clip by the mean codes of its windows."""

    def __init__(
        self, window_s: float = 0.8, n_atoms: int = 16, penalty: float = 0.5, random_state: int | None = 0
    ) -> None:
        self.window_s = window_s
        self.n_atoms = n_atoms
        self.penalty = penalty
        self.random_state = random_state

    def _windows(self, clips: Sequence[Mapping[str, Floats]], name: str) -> list[Floats]:
        return [whole_windows(clip.get(name, np.empty(0)), round(self.window_s * RATE_HZ)) for clip in clips]

    def fit(self, clips: Clips, labels: Any = None) -> Self:
        series, random = _series(clips), check_random_state(self.random_state)
        self.dictionaries_: dict[str, Dictionary] = {}
        for name in SUMMARY_FEATURES:
            windows = np.vstack(self._windows(series, name))
            if len(windows) >= self.n_atoms and (scale := float(windows.std())) > 1e-9:
                centre = float(windows.mean())
                sample = (windows[random.permutation(len(windows))[:MOST_WINDOWS]] - centre) / scale
                atoms = learn_atoms(sample, self.n_atoms, self.penalty, random)
                self.dictionaries_[name] = Dictionary(centre, scale, self.penalty, atoms)
        if not self.dictionaries_:
            raise PlaylensError("the clips hold too little movement to learn a dictionary from")
        return self

    def transform(self, clips: Clips) -> Floats:
        """NaN for the atoms of a feature that a clip does not have."""
        check_is_fitted(self)
        series = _series(clips)
        return np.hstack([each.pooled_codes(self._windows(series, name)) for name, each in self.dictionaries_.items()])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([atom for name in self.dictionaries_ for atom in atom_names(name, self.n_atoms)])


def _with_svm(describe: BaseEstimator, c: float) -> Pipeline:
    svm = LinearSVC(C=c, class_weight="balanced", dual=False)
    return make_pipeline(describe, SimpleImputer(keep_empty_features=True), StandardScaler(), svm)


class EmotionClassifier(ClassifierMixin, BaseEstimator):
    """Sparse codes and a linear SVM. All of it is learned in `fit`, and so inside the folds of any validation."""

    def __init__(
        self,
        window_s: float = 0.8,
        n_atoms: int = 16,
        penalty: float = 0.5,
        c: float = 1.0,
        random_state: int | None = 0,
    ) -> None:
        self.window_s = window_s
        self.n_atoms = n_atoms
        self.penalty = penalty
        self.c = c
        self.random_state = random_state

    def fit(self, clips: Clips, labels: Sequence[str]) -> Self:
        codes = SparseCodes(self.window_s, self.n_atoms, self.penalty, self.random_state)
        self.pipeline_ = _with_svm(codes, self.c).fit(_series(clips), labels)
        self.classes_ = self.pipeline_.classes_
        self.dictionaries_ = codes.dictionaries_
        return self

    def decision_function(self, clips: Clips) -> Floats:
        check_is_fitted(self)
        return self.pipeline_.decision_function(clips)

    def predict(self, clips: Clips) -> np.ndarray:
        check_is_fitted(self)
        return self.pipeline_.predict(clips)

    def weights(self) -> pl.DataFrame:
        """The SVM as plain numbers, for `codebook.label_scores`."""
        check_is_fitted(self)
        codes, _, scaler, svm = self.pipeline_.named_steps.values()
        by_label = np.column_stack([svm.coef_ / scaler.scale_, svm.intercept_])
        if len(self.classes_) == 2:
            by_label = np.vstack([-by_label, by_label])
        atoms, usual = [*codes.get_feature_names_out().tolist(), INTERCEPT], [*scaler.mean_.tolist(), 0.0]
        rows = [
            (str(label), *row)
            for label, weights in zip(self.classes_, by_label.tolist(), strict=True)
            for row in zip(atoms, weights, usual, strict=True)
        ]
        return pl.DataFrame(rows, schema=MOVEMENT_WEIGHTS.schema, orient="row")


def _means_and_variances(clips: Clips) -> Floats:
    def summary(values: Floats) -> tuple[float, float]:
        seen = values[~np.isnan(values)]
        return (seen.mean(), seen.var()) if len(seen) else (np.nan, np.nan)

    rows = [[summary(clip.get(name, np.empty(0))) for name in SUMMARY_FEATURES] for clip in _series(clips)]
    return np.reshape(rows, (len(rows), -1))


def baseline_classifier(c: float = 1.0) -> Pipeline:
    """The same SVM on the mean and variance of each feature."""
    return _with_svm(FunctionTransformer(_means_and_variances), c)
