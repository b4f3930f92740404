"""How held-out predictions are scored."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from playlens.learning.resampling import correlation, mean_interval, p_value
from playlens.learning.sample import Sample, fold_means
from playlens.tables.learning import SIGNIFICANCE

SWAPS = 1999  # against fixed predictions, where a swap costs next to nothing


@dataclass(frozen=True)
class Score:
    task: str
    metric: str
    value: float
    lower: float
    upper: float
    baseline: float
    n_children: int
    n_segments: int
    p_value: float | None = None
    r: float | None = None
    predicted_mean: float | None = None
    predicted_sd: float | None = None
    scored_mean: float | None = None
    scored_sd: float | None = None

    @property
    def beats_baseline(self) -> bool:
        is_better = self.value < self.baseline if self.metric == "mse" else self.value > self.baseline
        return is_better and self.p_value is not None and self.p_value < SIGNIFICANCE

    def with_spreads(self, predicted: np.ndarray, scored: np.ndarray) -> Self:
        spreads = replace(self, predicted_mean=float(predicted.mean()), predicted_sd=float(predicted.std()))
        return replace(spreads, scored_mean=float(scored.mean()), scored_sd=float(scored.std()))

    def row(self, target: str, learner: str, modalities: str, pooling: str) -> dict[str, Any]:
        """For model_scores."""
        return {"target": target, "learner": learner, "modalities": modalities, "pooling": pooling, **asdict(self)}


def error_score(sample: Sample, errors: np.ndarray, baseline: float, **more: float | None) -> Score:
    lower, upper = mean_interval(sample, errors)
    return Score(
        "regression", "mse", float(errors.mean()), lower, upper, baseline, sample.n_children, len(sample), **more
    )


def baseline_error(sample: Sample, scores: np.ndarray) -> float:
    return float(np.mean((scores - fold_means(sample, scores)) ** 2))


def regression_score(sample: Sample, scores: np.ndarray, predicted: np.ndarray, p: float | None) -> Score:
    return error_score(
        sample,
        (scores - predicted) ** 2,
        baseline_error(sample, scores),
        p_value=p,
        # Leaving a high scorer out lowers the mean, which by itself would make r strongly negative.
        r=correlation(predicted - fold_means(sample, scores), scores),
    ).with_spreads(predicted, scores)


def accuracy_score(sample: Sample, classes: np.ndarray, hits: np.ndarray, p: float | None) -> Score:
    """The baseline is the commonest class of all rows. That of each fold's own is wrong every time when classes tie."""
    commonest = np.unique(classes, return_counts=True)[1].max() / len(classes)
    lower, upper = mean_interval(sample, hits.astype(float))
    n_children = sample.n_children
    return Score("classification", "accuracy", float(hits.mean()), lower, upper, commonest, n_children, len(sample), p)


def _p_without_refitting(merit: np.ndarray) -> float:
    """In real validation each pair of children counts twice, as each trains the other's model; in a swap, once.

    The swaps' variance is doubled to make up for it. Left as it is, p falls below 0.05 about one time in eight.
    """
    usual = merit[1:].mean()
    return float(p_value(np.r_[merit[0], usual + 2**0.5 * (merit[1:] - usual)]))


def p_of_agreement(columns: np.ndarray, predicted: np.ndarray) -> float:
    """How often swapped scores vary with the fixed predictions as much as the real ones, in the first column, do."""
    return _p_without_refitting((predicted - predicted.mean()) @ columns)


def p_of_hits(columns: np.ndarray, predicted: np.ndarray) -> float:
    return _p_without_refitting((columns == predicted[:, None]).sum(axis=0))
