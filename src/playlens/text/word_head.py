"""Estimates the rating of a word that the lexicon does not list."""

from collections.abc import Sequence
from functools import cache

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from playlens.text.encoder import WIDTH, Encoder, batches_by_length, load_encoder, load_tokenizer, pad
from playlens.text.files import WORD_WEIGHTS
from playlens.text.lexicon import Rating

DEPTHS = (0, 6, 12)  # the low layers keep the spelling, which tells "mutlu" from "mutsuz"


@torch.no_grad()
def word_features(words: Sequence[str], encoder: Encoder) -> Tensor:
    """Each word's mean token state at several depths."""
    token_ids = [encoding.ids for encoding in load_tokenizer().encode_batch(list(words))]
    features = torch.empty(len(words), len(DEPTHS) * WIDTH)
    for batch in batches_by_length(token_ids):
        ids, mask = pad([token_ids[index] for index in batch])
        states, means = encoder.embed(ids), []
        for start, stop in zip((0, *DEPTHS), DEPTHS, strict=False):
            states = encoder.run(states, mask, range(start, stop))
            means.append((states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        features[batch] = torch.cat(means, 1)
    return features


def new_head() -> nn.Sequential:
    width, hidden = len(DEPTHS) * WIDTH, 384
    return nn.Sequential(
        nn.BatchNorm1d(width, affine=False),
        nn.Dropout(0.3),
        nn.Linear(width, hidden),
        nn.GELU(),
        nn.Dropout(0.3),
        nn.Linear(hidden, 2),
        nn.Tanh(),
    )


@cache
def _trained_head() -> nn.Sequential:
    head = new_head()
    head.load_state_dict(load_file(WORD_WEIGHTS))
    return head.eval()


@torch.no_grad()
def estimate_ratings(words: Sequence[str]) -> dict[str, Rating]:
    """One head serves both languages, as the encoder does."""
    scores = _trained_head()(word_features(words, load_encoder()))
    return dict(zip(words, map(tuple, scores.tolist()), strict=True))
