"""The thesis's three learners, run with each child left out in turn.

Their settings are fixed beforehand, so none was tuned on the rows that score it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from playlens.learning.sample import Sample
from playlens.learning.scaling import Scaling

MOST_TRAINING_ROWS = 1000  # a support vector machine's cost grows with the square of its rows
_TREE = {"max_depth": 3, "min_samples_leaf": 0.05, "random_state": 0}


def regressors() -> dict[str, Any]:
    from playlens.learning.elm import ELMRegressor

    return {"decision_tree": DecisionTreeRegressor(**_TREE), "elm": ELMRegressor(), "svr": SVR()}


def tree_classifier() -> DecisionTreeClassifier:
    return DecisionTreeClassifier(**_TREE)


def classifiers() -> dict[str, Any]:
    from playlens.learning.elm import ELMClassifier

    return {"decision_tree": tree_classifier(), "elm": ELMClassifier(), "svm": SVC()}


def predict_held_out(
    sample: Sample,
    targets: np.ndarray,
    learners: Mapping[str, Any],
    inputs: Mapping[str, Sequence[str]],
    most_rows: int = MOST_TRAINING_ROWS,
) -> dict[tuple[str, str], np.ndarray]:
    """Predictions by learner and by named choice of features. Scaling and imputation are fitted in each fold."""
    chosen = {name: sample.positions(features) for name, features in inputs.items()}
    trainable = sample.thinned(most_rows)
    predicted = {(learner, name): np.empty_like(targets) for learner in learners for name in inputs}
    with threadpool_limits(1), config_context(assume_finite=True, skip_parameter_validation=True):
        for strangers, test in sample.folds():
            train = strangers & trainable
            known = targets[train]
            standard = Scaling.fit(sample.values[train], sample.coverage[train]).standardise(sample.values)
            for name, columns in chosen.items():
                seen, unseen = standard[:, columns][train], standard[:, columns][test]
                for learner, estimator in learners.items():
                    guesses = estimator.fit(seen, known).predict(unseen) if np.ptp(known) else known[0]
                    predicted[learner, name][test] = np.clip(guesses, known.min(), known.max())
    return predicted
