"""Standardising and imputing, fitted on training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

FEWEST_VALUES = 4
FARTHEST = 4.0  # standard deviations; one wild value must not swing a prediction
HALF_WEIGHT_AT = 0.25  # of a feature's usual coverage


@dataclass(frozen=True)
class Scaling:
    centre: np.ndarray
    gain: np.ndarray  # one over the standard deviation; 0 for a feature that is constant or hardly ever seen
    usual_coverage: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, coverage: np.ndarray) -> Self:
        seen = np.isfinite(values)
        count = np.maximum(seen.sum(axis=0), 1)
        centre = np.where(seen, values, 0).sum(axis=0) / count
        spread = np.sqrt((np.where(seen, values - centre, 0) ** 2).sum(axis=0) / count)
        varies = (count >= FEWEST_VALUES) & (spread > 1e-12 * np.abs(centre))
        gain = np.divide(1, spread, out=np.zeros_like(spread), where=varies)
        return cls(centre, gain, np.maximum((seen * coverage).sum(axis=0) / count, 1e-6))

    def standardise(self, values: np.ndarray) -> np.ndarray:
        """What was not observed becomes the training mean."""
        return np.clip(np.where(np.isfinite(values), values - self.centre, 0) * self.gain, -FARTHEST, FARTHEST)

    def trust(self, values: np.ndarray, coverage: np.ndarray) -> np.ndarray:
        """0 where nothing was seen, 1 at the usual coverage, and little more beyond it."""
        relative = np.isfinite(values) * (self.gain > 0) * coverage / self.usual_coverage
        return relative * (1 + HALF_WEIGHT_AT) / (relative + HALF_WEIGHT_AT)
