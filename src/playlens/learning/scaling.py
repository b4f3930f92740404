"""Standardising and imputing, fitted on training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

FEWEST_VALUES = 4
FARTHEST = 4.0  # standard deviations; one wild value must not swing a prediction
HALF_WEIGHT_AT = 0.25  # of a feature's usual coverage
TRIMMINGS = 2


def _moments(values: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, which is 0 for one that is constant or hardly ever seen."""
    count = np.maximum(kept.sum(axis=0), 1)
    centre = np.where(kept, values, 0).sum(axis=0) / count
    spread = np.sqrt((np.where(kept, values - centre, 0) ** 2).sum(axis=0) / count)
    return centre, spread * ((count >= FEWEST_VALUES) & (spread > 1e-12 * np.abs(centre)))


def _trimmed_moments(values: np.ndarray, trimmings: int = TRIMMINGS) -> tuple[np.ndarray, np.ndarray]:
    """A wild value would flatten all the others, so it is left out, unless it is all that varies."""
    centre, spread = _moments(values, np.isfinite(values))
    is_wild = np.abs(values - centre) > FARTHEST * spread
    if trimmings and (columns := np.flatnonzero(is_wild.any(axis=0) & (spread > 0))).size:
        tame = np.where(is_wild[:, columns], np.nan, values[:, columns])
        tame_centre, tame_spread = _trimmed_moments(tame, trimmings - 1)
        varies = tame_spread > 0
        centre[columns[varies]], spread[columns[varies]] = tame_centre[varies], tame_spread[varies]
    return centre, spread


@dataclass(frozen=True)
class Scaling:
    centre: np.ndarray
    gain: np.ndarray  # one over the standard deviation; 0 for a feature that is constant or hardly ever seen
    usual_coverage: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, coverage: np.ndarray) -> Self:
        (centre, spread), seen = _trimmed_moments(values), np.isfinite(values)
        gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        return cls(centre, gain, np.maximum((seen * coverage).sum(axis=0) / np.maximum(seen.sum(axis=0), 1), 1e-6))

    def standardise(self, values: np.ndarray) -> np.ndarray:
        """What was not observed becomes the training mean."""
        return np.clip(np.where(np.isfinite(values), values - self.centre, 0) * self.gain, -FARTHEST, FARTHEST)

    def trust(self, values: np.ndarray, coverage: np.ndarray) -> np.ndarray:
        """0 where nothing was seen, 1 at the usual coverage, and little more beyond it."""
        relative = np.isfinite(values) * (self.gain > 0) * coverage / self.usual_coverage
        return relative * (1 + HALF_WEIGHT_AT) / (relative + HALF_WEIGHT_AT)
