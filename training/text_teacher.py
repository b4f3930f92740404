"""What the untouched encoder makes of the training texts.

Fine-tuning on a few thousand noisy ratings learns their noise, and loosens the encoder's tie between the languages.
So a kernel regression on the untouched encoder smooths the ratings first, and the head starts from a linear fit.
"""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale
from torch import nn

from playlens.text.context import Passage
from playlens.text.encoder import WIDTH, Encoder

DEPTHS = {0: 0.15, 8: 0.65, 12: 0.7}  # and the weight of each in the kernel
HINTS_WEIGHT = 0.35
OWN_SHARE = 0.2  # of a text's own rating in its target, beyond what the regression keeps of it


def frozen_features(found: Sequence[Passage], encoder: Encoder) -> tuple[np.ndarray, np.ndarray]:
    """The kernel's inputs, and the head's."""
    states = encoder.mean_states([passage.ids for passage in found], list(DEPTHS)).split(WIDTH, 1)
    hints = torch.stack([torch.cat([item.hints.mean(0), item.hints.amax(0), item.hints.amin(0)]) for item in found])
    blocks = zip([*states, hints], [*DEPTHS.values(), HINTS_WEIGHT], strict=True)
    scaled = [scale(block.double().numpy()) * weight / block.shape[1] ** 0.5 for block, weight in blocks]
    return np.hstack(scaled, dtype=np.float32), torch.cat([states[-1], hints.chunk(3, 1)[0]], 1).numpy()


def smoothed(features: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """A target for every text. One without a rating gets the regression's."""
    rated, mean = ~np.isnan(ratings), np.nanmean(ratings)
    regression = KernelRidge(0.8, kernel="rbf", gamma=0.3).fit(features[rated], ratings[rated] - mean)
    fitted = regression.predict(features) + mean
    return np.where(rated, OWN_SHARE * ratings + (1 - OWN_SHARE) * fitted, fitted)


@torch.no_grad()
def start_head(head: nn.Linear, inputs: np.ndarray, targets: np.ndarray) -> None:
    """All tokens start with the same weight."""
    linear = Ridge(100).fit(inputs, targets)
    head.weight.copy_(torch.from_numpy(np.pad(linear.coef_, ((0, 1), (0, 0)))))
    head.bias.copy_(torch.from_numpy(np.pad(linear.intercept_, (0, 1))))
