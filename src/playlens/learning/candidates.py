"""The regularised linear models among which the deployed one is chosen.

Each is fitted to many columns of scores at once, in closed form, so that a permutation test can refit it. Each
returns its coefficients and its evidence: the log of how much likelier the scores are under it than under the mean.
A child's rows are not independent, so their mean counts for less, and the noise along any direction is inflated by
its design effect.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playlens.learning.sample import sums_by

# Ratios of signal to noise variance that a ridge may assume, the modest ones being likelier.
RIDGE_SIGNALS = np.geomspace(0.05, 2000, 19)
RIDGE_PRIOR = np.minimum(1, 1 / RIDGE_SIGNALS) ** 0.5
SPARSE_SIGNALS = (0.08, 0.6)  # the same ratio for one feature
MOST_EFFECTS = 6
SILENT_MODALITY = 0.6  # prior probability that a modality has nothing to add
# 0 is pooled regression and 1 a mixed model, which is sharper when a feature acts alike within and between children,
# but misses a trait that shows only between them.
TOWARDS_MIXED = 0.3

Fitted = tuple[np.ndarray, np.ndarray]  # coefficients (feature, column) and evidence (column)


def normalise(log_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shares that sum to 1 over the first axis, and the log of the total."""
    peak = log_weights.max(axis=0)
    weights = np.exp(log_weights - peak)
    total = weights.sum(axis=0)
    return weights / total, peak + np.log(total)


def average(fits: list[Fitted], prior: np.ndarray) -> tuple[Fitted, np.ndarray]:
    """The fits weighted by prior and evidence, and those weights."""
    weights, evidence = normalise(np.array([each for _, each in fits]) + np.log(prior / prior.sum())[:, None])
    return (np.add.reduce([weight * fit for weight, (fit, _) in zip(weights, fits, strict=True)]), evidence), weights


def _child_share(scores: np.ndarray, child: np.ndarray) -> float:
    """The share of the scores' variance that lies between children."""
    sizes = np.bincount(child)
    if len(scores) == len(sizes) or not scores.any():
        return 0.0
    within = scores - (sums_by(child, scores) / sizes)[child]
    return float(np.clip(1 - within @ within / (len(scores) - len(sizes)) / scores.var(ddof=1), 0, 1))


def _discount_children(values: np.ndarray, child: np.ndarray, share: float) -> np.ndarray:
    """Takes away as much of each child's mean as makes its rows independent, if that share of noise is the child's."""
    sizes = np.bincount(child)
    taken = 1 - np.sqrt((1 - share) / (1 - share + sizes * share))
    return values - (sums_by(child, values) * (taken / sizes)[:, None])[child]


@dataclass(frozen=True)
class Directions:
    """The principal axes of some features."""

    columns: np.ndarray
    axes: np.ndarray
    energy: np.ndarray
    inflation: np.ndarray


class Candidates:
    def __init__(self, design: np.ndarray, scores: np.ndarray, child: np.ndarray) -> None:
        """Design and scores are centred. Swapping leaves the child share as it is, so the first column gives it."""
        share = TOWARDS_MIXED * _child_share(scores[:, 0], child)
        design, scores = _discount_children(design, child, share), _discount_children(scores, child, share)
        self._design, self._dof = design, len(design) - 1
        self._cross = design.T @ scores
        self._total = np.maximum((scores**2).sum(axis=0), 1e-200)
        self._child_sums = sums_by(child, design)
        self._child_share = _child_share(scores[:, 0], child)

    @cached_property
    def _gram(self) -> np.ndarray:
        return self._design.T @ self._design

    def _accounted_for(self, coefficients: np.ndarray) -> np.ndarray:
        """The part of each feature's product with the scores that those coefficients explain."""
        is_wide = len(coefficients) > 2 * len(self._design)
        return self._design.T @ (self._design @ coefficients) if is_wide else self._gram @ coefficients

    def _inflation(self, child_sums: np.ndarray, energy: np.ndarray) -> np.ndarray:
        rows_that_count_as_one = (child_sums**2).sum(axis=0) / np.maximum(energy, 1e-9)
        return 1 + self._child_share * np.maximum(rows_that_count_as_one - 1, 0)

    def _log_gain(self, explained: np.ndarray, left: np.ndarray, inflation: np.ndarray) -> np.ndarray:
        """The likelihood ratio of explaining that much of what is left, with rows counted at their worth."""
        return -self._dof / 2 / inflation * np.log(np.maximum(1 - explained / left, 1e-12))

    def _directions(self, columns: np.ndarray) -> Directions:
        block = self._design[:, columns]
        is_wide = len(columns) > len(block)  # the smaller of the two Gram matrices serves
        energy, axes = np.linalg.eigh(block @ block.T if is_wide else block.T @ block)
        energy, axes = energy[energy > 1e-8], axes[:, energy > 1e-8]
        if is_wide:
            axes = block.T @ axes / np.sqrt(energy)
        return Directions(columns, axes, energy, self._inflation(self._child_sums[:, columns] @ axes, energy))

    def _ridge(self, along: Directions, cross: np.ndarray, left: np.ndarray) -> tuple[Fitted, np.ndarray]:
        """Averaged over penalties, even or sparing the main axes. Also gives the sum of squares explained."""
        coefficients = np.zeros_like(cross)
        if not len(along.energy):
            return (coefficients, np.zeros_like(left)), np.zeros_like(left)
        shapes = np.array([along.energy**power / (along.energy**power).sum() for power in (1, 2, 3)])
        signal = (shapes[:, None] * RIDGE_SIGNALS[:, None] * self._dof).reshape(-1, len(along.energy)) / along.inflation
        prior = np.outer([0.5, 0.3, 0.2], RIDGE_PRIOR / RIDGE_PRIOR.sum()).ravel()
        kept = signal / (1 + signal)
        projected = along.axes.T @ cross[along.columns]
        squares = projected**2 / along.energy[:, None] + 1e-220  # never quite 0, to divide by
        explained = kept @ squares
        inflation = explained / (kept / along.inflation @ squares)
        cost = np.log1p(signal).sum(axis=1) / 2 - np.log(prior)
        weights, evidence = normalise(self._log_gain(explained, left, inflation) - cost[:, None])
        coefficients[along.columns] = along.axes @ (kept.T @ weights * projected / along.energy[:, None])
        return (coefficients, evidence), (weights * explained).sum(axis=0)

    def mean(self) -> Fitted:
        return np.zeros_like(self._cross), np.zeros_like(self._total)

    def ridge(self, columns: np.ndarray) -> Fitted:
        """One penalty for all features."""
        return self._ridge(self._directions(columns), self._cross, self._total)[0]

    def fused(self, modalities: list[np.ndarray]) -> Fitted:
        """A ridge for each modality in turn, with a penalty of its own, on what those before it left unexplained."""
        (coefficients, evidence), cross, left = self.mean(), self._cross, self._total
        for columns in modalities:
            fit, explained = self._ridge(self._directions(columns), cross, left)
            (step, gained), weights = average([self.mean(), fit], np.array([SILENT_MODALITY, 1 - SILENT_MODALITY]))
            coefficients, evidence = coefficients + step, evidence + gained
            cross = cross - self._accounted_for(step)
            left = np.maximum(left - weights[1] * explained, 1e-9 * left)
        return coefficients, evidence

    def sparse(self, prior: np.ndarray) -> Fitted:
        """A sum of a few effects, each of one feature, with doubt about which spread over them all."""
        energy = np.maximum((self._design**2).sum(axis=0), 1e-9)
        inflation = self._inflation(self._child_sums, energy)
        fits = []
        for ratio in SPARSE_SIGNALS:
            signal = ratio * energy / inflation
            slope_per_cross = (signal / (1 + signal) / energy)[:, None]
            cost = (np.log1p(signal) / 2 - np.log(prior / prior.sum()))[:, None]
            (coefficients, evidence), cross, left = self.mean(), self._cross, self._total
            settled = np.zeros_like(left)
            for _ in range(MOST_EFFECTS):
                slopes = slope_per_cross * cross
                explained = slopes * cross
                weights, gained = normalise(self._log_gain(explained, left, inflation[:, None]) - cost)
                # Effects that have each found their feature could have done so in any order.
                certainty = weights.max(axis=0)
                evidence, settled = evidence + gained + np.log1p(settled * certainty), settled + certainty
                step = weights * slopes
                coefficients, cross = coefficients + step, cross - self._accounted_for(step)
                left = np.maximum(left - (weights * explained).sum(axis=0), 1e-9 * left)
                fits.append((coefficients, evidence))
        return average(fits, np.ones(len(fits)))[0]
