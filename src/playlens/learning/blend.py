"""The deployed learner: the candidates, weighted by their evidence in the training rows, as one additive model."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np

from playlens.learning.candidates import Candidates, average
from playlens.learning.sample import Sample
from playlens.learning.scaling import Scaling

PRIOR = {"mean": 0.1, "ridge": 0.35, "fused": 0.15, "sparse": 0.4}
BEND_PRIOR = 0.05  # of a feature acting by its distance from the mean, against acting in a straight line
MEAN_DISTANCE = 0.8  # from the mean, of a standardised value


def _design(scaling: Scaling, sample: Sample) -> np.ndarray:
    """Each feature and then each feature's bend, all weighted by their coverage."""
    standard, trust = scaling.standardise(sample.values), scaling.trust(sample.values, sample.coverage)
    return np.hstack([standard * trust, (np.abs(standard) - MEAN_DISTANCE) * trust])


def _modalities(sample: Sample) -> list[np.ndarray]:
    """The columns of each modality, the best covered first."""
    covered = (np.isfinite(sample.values) * sample.coverage).mean(axis=0)
    blocks = [np.flatnonzero(sample.modality == name) for name in np.unique(sample.modality)]
    return sorted(blocks, key=lambda columns: -covered[columns].mean())


@dataclass(frozen=True)
class Model:
    """Everything that predicting needs, in plain numbers."""

    features: list[str]
    modality: np.ndarray
    scaling: Scaling
    coefficients: np.ndarray
    intercept: float
    lowest: float
    highest: float
    weights: dict[str, float]  # of the candidates
    noise: float  # variance left unexplained
    explained: dict[str, float]  # variance of each modality's part, where it was observed
    reach: float = 0.0  # of the 90% interval, in units of `doubt`

    def predict(self, sample: Sample) -> np.ndarray:
        return np.clip(_design(self.scaling, sample) @ self.coefficients + self.intercept, self.lowest, self.highest)

    def knows(self, sample: Sample) -> np.ndarray:
        """Whether each row has any feature that the model was trained on."""
        return np.isfinite(sample.values[:, self.scaling.gain > 0]).any(axis=1)

    def doubt(self, sample: Sample) -> np.ndarray:
        """The error to expect of each row: more for one that has little or none of a modality that matters."""
        variance, trust = np.full(len(sample), self.noise), self.scaling.trust(sample.values, sample.coverage)
        for name, part in self.explained.items():
            variance += part * np.maximum(1 - trust[:, self.modality == name].max(axis=1), 0)
        return np.sqrt(variance)

    def interval(self, sample: Sample) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        predicted, margin = self.predict(sample), self.reach * self.doubt(sample)
        return predicted, predicted - margin, predicted + margin

    def reaching(self, reach: float) -> Self:
        return replace(self, reach=reach)

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=np.ndarray.tolist, allow_nan=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        stored["scaling"] = Scaling(**{name: np.array(numbers) for name, numbers in stored["scaling"].items()})
        return cls(**stored | {name: np.array(stored[name]) for name in ("modality", "coefficients")})


class Blend:
    """Fitted to each column of `scores`: the real ones first, then any swapped ones."""

    def __init__(self, sample: Sample, scores: np.ndarray) -> None:
        self._sample, self._scores = sample, scores
        self._scaling = Scaling.fit(sample.values, sample.coverage)
        design = _design(self._scaling, sample)
        self._centre, self._mean = design.mean(axis=0), scores.mean(axis=0)
        self._design = design - self._centre
        candidates = Candidates(self._design, scores - self._mean, sample.child_codes)
        fits = {
            "mean": candidates.mean(),
            "ridge": candidates.ridge(np.arange(len(sample.features))),
            "fused": candidates.fused(_modalities(sample)),
            "sparse": candidates.sparse(np.repeat([1, BEND_PRIOR], len(sample.features))),
        }
        (selected, _), self._weights = average([fits[name] for name in PRIOR], np.array([*PRIOR.values()]))
        self._coefficients = {"fused": fits["fused"][0], "selected": selected}

    def predict(self, sample: Sample) -> dict[str, np.ndarray]:
        """By learner, a prediction for each row and column of scores."""
        design, limits = _design(self._scaling, sample) - self._centre, (self._scores.min(0), self._scores.max(0))
        return {name: np.clip(design @ each + self._mean, *limits) for name, each in self._coefficients.items()}

    def model(self) -> Model:
        """The one fitted to the real scores."""
        sample, scores, coefficients = self._sample, self._scores[:, 0], self._coefficients["selected"][:, 0]
        parts, explained = self._design * coefficients, {}
        for name in np.unique(sample.modality):
            if (seen := np.isfinite(sample.values[:, sample.modality == name]).any(axis=1)).any():
                explained[str(name)] = float(parts[:, np.tile(sample.modality == name, 2)].sum(axis=1)[seen].var())
        return Model(
            sample.features,
            sample.modality,
            self._scaling,
            coefficients,
            intercept=float(self._mean[0] - self._centre @ coefficients),
            lowest=float(scores.min()),
            highest=float(scores.max()),
            weights=dict(zip(PRIOR, self._weights[:, 0].tolist(), strict=True)),
            # The floor keeps the intervals of a model that fits its training rows exactly on the scores' own scale.
            noise=float(max(np.var(scores - parts.sum(axis=1)), 0.05 * scores.var())) or 1.0,
            explained=explained,
        )
