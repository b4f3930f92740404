"""Runs the deployed procedure with each child left out in turn: its errors, its p value and its intervals."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from threadpoolctl import threadpool_limits

from playlens.learning.blend import Blend, Model
from playlens.learning.resampling import p_value, swapped
from playlens.learning.sample import Sample, codes, fold_means
from playlens.learning.scores import Score, regression_score

COVERAGE = 0.9
BUNDLES = 8


@dataclass(frozen=True)
class Validation:
    scores: dict[str, Score]  # of fused and of selected
    interval_coverage: float
    fold_models: list[Model]  # in the order of the sample's folds
    model: Model  # trained on every row


def _surprise(model: Model, sample: Sample, scores: np.ndarray) -> np.ndarray:
    return np.abs(scores - model.predict(sample)) / model.doubt(sample)


def _reach(surprises: np.ndarray) -> float:
    """The conformal quantile: a new row is no more surprising than this nine times in ten."""
    rank = min(math.ceil(COVERAGE * (len(surprises) + 1)), len(surprises))
    return float(np.sort(surprises)[rank - 1])


def _reach_by_row(sample: Sample, scores: np.ndarray) -> np.ndarray:
    """A child's interval must owe nothing to its scores, not even through the models behind other children's errors.

    So children are dealt into bundles, and a model without two bundles gives each of them the other's errors.
    """
    bundle = codes(sample.unit) % BUNDLES
    surprises: list[list[np.ndarray]] = [[] for _ in range(bundle.max() + 1)]
    for pair in combinations(range(len(surprises)), 2):
        if (train := sample.strangers_to(np.isin(bundle, pair))).any():
            model = Blend(sample.rows(train), scores[train, None]).model()
            for own, other in (pair, pair[::-1]):
                test = (bundle == other) & sample.strangers_to(bundle == own)
                surprises[own].append(_surprise(model, sample.rows(test), scores[test]))
    return np.array([_reach(np.concatenate(each)) for each in surprises])[bundle]


def can_leave_out(sample: Sample) -> bool:
    """Whether each bundle has others to be calibrated on. Children shared by the therapists can prevent it."""
    bundle = codes(sample.unit) % BUNDLES

    def calibrates(own: int, other: int) -> bool:
        tested = (bundle == other) & sample.strangers_to(bundle == own)
        return bool(tested.any() and sample.strangers_to(np.isin(bundle, (own, other))).any())

    return all(any(calibrates(own, other) for other in np.unique(bundle)) for own in np.unique(bundle))


@threadpool_limits.wrap(1)  # the matrices are small: more threads only wait for each other
def validate(sample: Sample, scores: np.ndarray, permutations: int) -> Validation:
    """Scaling, fitting and choosing all happen inside the folds, for the real scores and for every swap."""
    columns, reach = swapped(sample, scores, permutations), _reach_by_row(sample, scores)
    predicted = {learner: np.empty(columns.shape) for learner in ("fused", "selected")}
    surprises, fold_models = np.empty(len(sample)), []
    for train, test in sample.folds():
        blend, held_out = Blend(sample.rows(train), columns[train]), sample.rows(test)
        for learner, guesses in blend.predict(held_out).items():
            predicted[learner][test] = guesses
        fold_models.append(blend.model().reaching(float(reach[test][0])))
        surprises[test] = _surprise(fold_models[-1], held_out, scores[test])

    baseline = np.maximum(((columns - fold_means(sample, columns)) ** 2).sum(axis=0), 1e-200)
    found = {}
    for learner, guesses in predicted.items():
        skill = 1 - ((columns - guesses) ** 2).sum(axis=0) / baseline
        found[learner] = regression_score(sample, scores, guesses[:, 0], float(p_value(skill)))
    model = Blend(sample, scores[:, None]).model().reaching(_reach(surprises))
    return Validation(found, float(np.mean(surprises <= reach)), fold_models, model)
