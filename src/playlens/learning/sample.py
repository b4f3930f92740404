"""Rows to learn from, and who is left out of them in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np


def codes(labels: np.ndarray) -> np.ndarray:
    """Numbers the distinct labels from 0."""
    return np.unique(labels, return_inverse=True)[1]


def sums_by(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The sum of the rows of each group, for groups numbered as by `codes`."""
    order = np.argsort(group, kind="stable")
    return np.add.reduceat(values[order], np.searchsorted(group[order], np.arange(group.max() + 1)), axis=0)


@dataclass(frozen=True)
class Sample:
    """A row per segment and a column per feature."""

    features: list[str]
    modality: np.ndarray  # of each feature
    values: np.ndarray  # NaN where not observed
    coverage: np.ndarray  # how much lies behind each value; only its ratio to the feature's usual coverage counts
    child: np.ndarray
    unit: np.ndarray  # who is left out in turn: the child, or the therapist

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def child_codes(self) -> np.ndarray:
        return codes(self.child)

    @property
    def n_children(self) -> int:
        return len(np.unique(self.child))

    def rows(self, chosen: np.ndarray) -> Self:
        values, coverage = self.values[chosen], self.coverage[chosen]
        return replace(self, values=values, coverage=coverage, child=self.child[chosen], unit=self.unit[chosen])

    def positions(self, features: Sequence[str]) -> list[int]:
        """The columns of those features that the sample has."""
        known = {feature: position for position, feature in enumerate(self.features)}
        return [known[feature] for feature in features if feature in known]

    def columns(self, features: Sequence[str]) -> Self:
        chosen = self.positions(features)
        names, modality = [self.features[position] for position in chosen], self.modality[chosen]
        values, coverage = self.values[:, chosen], self.coverage[:, chosen]
        return replace(self, features=names, modality=modality, values=values, coverage=coverage)

    def children_observed(self, features: Sequence[str]) -> int:
        return len(np.unique(self.child[np.isfinite(self.values[:, self.positions(features)]).any(axis=1)]))

    def strangers_to(self, held_out: np.ndarray) -> np.ndarray:
        """The rows that may train a model for those held out. A child may have had several therapists."""
        return ~np.isin(self.child_codes, self.child_codes[held_out])

    def folds(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Masks of the training rows and the held-out rows."""
        unit = codes(self.unit)
        for number in range(unit.max() + 1):
            yield self.strangers_to(unit == number), unit == number

    def thinned(self, limit: int) -> np.ndarray:
        """A mask of at most about `limit` rows, spread evenly over the children and over each child's rows."""
        if len(self) <= limit:
            return np.ones(len(self), bool)
        kept, each = np.zeros(len(self), bool), max(1, limit // self.n_children)
        for child in range(self.n_children):
            own = np.flatnonzero(self.child_codes == child)
            kept[own[np.linspace(0, len(own) - 1, each).round().astype(int)]] = True
        return kept


def fold_means(sample: Sample, scores: np.ndarray) -> np.ndarray:
    """The baseline: each row gets the mean score of its training rows."""
    guesses = np.empty(scores.shape)
    for train, test in sample.folds():
        guesses[test] = scores[train].mean(axis=0)
    return guesses
