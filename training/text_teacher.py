"""What untouched encoders make of the training texts.

Fine-tuning on a few thousand noisy ratings learns their noise, and loosens the encoder's tie between the languages.
So a kernel regression on the untouched encoder smooths the ratings first, and the head starts from a linear fit.
For English it also has two larger encoders, whose knowledge reaches ours through the texts that it rates.
"""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale
from torch import nn
from transformers import AutoModel, AutoTokenizer

from playlens.text.context import Passage
from playlens.text.encoder import WIDTH, Encoder, batches_by_length

DEPTHS = {0: 0.15, 8: 0.65, 12: 0.7}  # and the weight of each in the kernel
HINTS_WEIGHT = 0.35
# Each one's depths, and its weight in the kernel beside our own encoder's.
ENGLISH_ENCODERS = {
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": ((4, 6), 0.5),
    "sentence-transformers/all-mpnet-base-v2": ((8, 12), 0.6),
}
OWN_ENCODER_WEIGHT = 0.6
OWN_SHARE = 0.2  # of a text's own rating in its target, beyond what the regression keeps of it


def _weighted(block: torch.Tensor, weight: float) -> np.ndarray:
    return (scale(block.double().numpy()) * weight / block.shape[1] ** 0.5).astype(np.float32)


def frozen_features(found: Sequence[Passage], encoder: Encoder) -> tuple[np.ndarray, np.ndarray]:
    """The kernel's inputs, and the head's."""
    states = encoder.mean_states([passage.ids for passage in found], list(DEPTHS)).split(WIDTH, 1)
    hints = torch.stack([torch.cat([item.hints.mean(0), item.hints.amax(0), item.hints.amin(0)]) for item in found])
    blocks = zip([*states, hints], [*DEPTHS.values(), HINTS_WEIGHT], strict=True)
    scaled = [_weighted(block, weight) for block, weight in blocks]
    return np.hstack(scaled), torch.cat([states[-1], hints.chunk(3, 1)[0]], 1).numpy()


@torch.no_grad()
def english_features(texts: list[str], own_features: np.ndarray) -> np.ndarray:
    blocks = [OWN_ENCODER_WEIGHT * own_features]
    for name, (depths, weight) in ENGLISH_ENCODERS.items():
        tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name, dtype=torch.bfloat16)
        ids = tokenizer(texts, truncation=True, max_length=64)["input_ids"]
        means = torch.empty(len(ids), len(depths) * model.config.hidden_size)
        for batch in batches_by_length(ids):
            inputs = tokenizer.pad({"input_ids": [ids[index] for index in batch]}, return_tensors="pt")
            states, mask = model(**inputs, output_hidden_states=True).hidden_states, inputs["attention_mask"][..., None]
            means[batch] = torch.cat([(states[depth].float() * mask).sum(1) / mask.sum(1) for depth in depths], 1)
        blocks.append(_weighted(means, weight))
    return np.hstack(blocks)


def smoothed(features: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """Valence and arousal for every text. One without a rating gets the regression's."""
    return np.column_stack([_smoothed(features, column) for column in ratings.T])


def _smoothed(features: np.ndarray, ratings: np.ndarray) -> np.ndarray:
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
