"""Estimates the rating of a word that the lexicon does not list."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from playlens.text.encoder import WIDTH, Encoder, load_encoder, load_tokenizer
from playlens.text.files import WORD_WEIGHTS
from playlens.text.lexicon import Rating

DEPTHS = (0, 6, 12)  # the low layers keep the spelling, which tells "mutlu" from "mutsuz"


def word_features(words: Sequence[str], encoder: Encoder) -> Tensor:
    return encoder.mean_states([encoding.ids for encoding in load_tokenizer().encode_batch(list(words))], DEPTHS)


def new_head() -> nn.Sequential:
    """Gives valence, arousal as in the built-in lexicons, and arousal as in the Glasgow norms."""
    width, hidden = len(DEPTHS) * WIDTH, 384
    return nn.Sequential(
        nn.BatchNorm1d(width, affine=False),
        nn.Dropout(0.3),
        nn.Linear(width, hidden),
        nn.GELU(),
        nn.Dropout(0.3),
        nn.Linear(hidden, 3),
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
    return {word: (valence, fmean(arousals)) for word, (valence, *arousals) in zip(words, scores.tolist(), strict=True)}
