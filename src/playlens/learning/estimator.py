"""The deployed learner as a scikit-learn estimator, for notebooks."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from playlens.learning.blend import Blend
from playlens.learning.sample import Sample


class BlendRegressor(RegressorMixin, BaseEstimator):
    """Takes unscaled features, NaN where missing. `modalities` names the modality of each column."""

    def __init__(self, modalities: Sequence[str] | None = None) -> None:
        self.modalities = modalities

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _sample(self, values: np.ndarray, groups: ArrayLike | None = None) -> Sample:
        names = [f"x{column}" for column in range(values.shape[1])]
        modality = np.array([""] * len(names) if self.modalities is None else self.modalities)
        child = np.arange(len(values)) if groups is None else np.asarray(groups)
        return Sample(names, modality, values, np.ones(values.shape), child, child)

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups` names each row's child, so that a child's rows do not pass for independent evidence."""
        values, scores = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan", y_numeric=True)
        self.model_ = Blend(self._sample(values, groups), scores.astype(np.float64)[:, None]).model()
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return self.model_.predict(self._sample(values))
