"""The extreme learning machine, in torch, as scikit-learn estimators."""

from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


class _ExtremeLearningMachine(BaseEstimator):
    """One hidden layer of fixed random sigmoids, and output weights by ridge regression. Inputs should be scaled."""

    def __init__(self, n_hidden: int = 50, alpha: float = 1.0, random_state: int | None = 0) -> None:
        self.n_hidden = n_hidden
        self.alpha = alpha
        self.random_state = random_state

    def _hidden(self, inputs: np.ndarray) -> torch.Tensor:
        return torch.sigmoid(torch.addmm(self.bias_, torch.from_numpy(inputs.copy()), self.input_weights_))

    def _solve(self, inputs: np.ndarray, targets: np.ndarray) -> None:
        rng, width = check_random_state(self.random_state), inputs.shape[1]
        self.input_weights_ = torch.from_numpy(rng.normal(0, width**-0.5, (width, self.n_hidden)))
        self.bias_ = torch.from_numpy(rng.normal(0, 1, self.n_hidden))
        hidden, wanted = self._hidden(inputs), torch.from_numpy(targets.astype(np.float64))
        centred = hidden - (centre := hidden.mean(dim=0))
        gram = centred.T @ centred + self.alpha * torch.eye(self.n_hidden, dtype=torch.float64)
        self.output_weights_ = torch.linalg.solve(gram, centred.T @ wanted)
        self.intercept_ = wanted.mean(dim=0) - centre @ self.output_weights_

    def _outputs(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "intercept_")
        hidden = self._hidden(validate_data(self, X, dtype=np.float64, reset=False))
        return (hidden @ self.output_weights_ + self.intercept_).numpy()


class ELMRegressor(RegressorMixin, _ExtremeLearningMachine):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._solve(*validate_data(self, X, y, dtype=np.float64, y_numeric=True))
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._outputs(X)


class ELMClassifier(ClassifierMixin, _ExtremeLearningMachine):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        self._solve(inputs, np.eye(len(self.classes_))[numbers])
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        best = self._outputs(X).argmax(axis=1)
        return self.classes_[best]
