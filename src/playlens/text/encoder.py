"""The multilingual MiniLM encoder, on torch alone: transformers takes as long to import as a session to score."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cache, partial
from itertools import pairwise
from typing import Self

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from playlens.models.shelf import model_path

WIDTH, DEPTH, HEADS = 384, 12, 12
MAX_TOKENS = 128  # the length that the encoder was trained on
PROJECTIONS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)

Adapters = Mapping[str, tuple[Tensor, Tensor]]  # a low-rank change to a projection, as its two factors


@cache
def load_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(model_path("sentence_encoder") / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def batches_by_length(token_ids: Sequence[Sequence[int]], tokens_per_batch: int = 1024) -> Iterator[list[int]]:
    """Indices of texts of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for index in sorted(range(len(token_ids)), key=lambda index: len(token_ids[index])):
        if batch and (len(batch) + 1) * len(token_ids[index]) > tokens_per_batch:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(token_ids: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """A rectangle of ids, and where in it the real tokens are."""
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in token_ids], batch_first=True, padding_value=-1)
    return ids.clamp(min=0), ids >= 0


def _linear(states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    # For float32, torch's default library runs at half oneDNN's speed on AMD processors.
    if states.dtype == torch.float32 and not states.requires_grad and torch.backends.mkldnn.is_available():
        return functional.linear(states.to_mkldnn(), weight, bias).to_dense()
    return functional.linear(states, weight, bias)


class Encoder:
    """BERT's forward pass over the published weights. Scoring uses float32, so that a batch changes no score."""

    def __init__(self, dtype: torch.dtype = torch.float32) -> None:
        # The file is mapped, so of the 384 MB of word vectors only the rows in use reach memory.
        weights = load_file(model_path("sentence_encoder") / "model.safetensors")
        self.weights = {
            name: value.to(dtype) if name.startswith("encoder") else value for name, value in weights.items()
        }
        self.dtype = dtype

    @torch.no_grad()
    def merged(self, adapters: Adapters) -> Self:
        """A copy with those changes made once and for all."""
        changed = copy(self)
        changed.weights = self.weights | {
            f"{name}.weight": self.weights[f"{name}.weight"] + up @ down for name, (down, up) in adapters.items()
        }
        return changed

    def _project(self, states: Tensor, name: str, adapters: Adapters) -> Tensor:
        projected = _linear(states, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        if name not in adapters:
            return projected
        down, up = adapters[name]
        return projected + functional.linear(functional.linear(states, down.to(self.dtype)), up.to(self.dtype))

    def _normalise(self, states: Tensor, name: str) -> Tensor:
        scale, shift = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, scale.shape, scale, shift, eps=1e-12)

    def embed(self, ids: Tensor) -> Tensor:
        words, places, kinds = (
            self.weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        return self._normalise(words[ids] + places[: ids.shape[1]] + kinds[0], "embeddings").to(self.dtype)

    def run(self, states: Tensor, mask: Tensor, layers: range, adapters: Adapters | None = None) -> Tensor:
        """Takes token states through some of the layers."""
        project = partial(self._project, adapters=adapters or {})
        for number in layers:
            layer = f"encoder.layer.{number}"
            *attention, mix, widen, narrow = (f"{layer}.{name}" for name in PROJECTIONS)
            # Attention is small beside the projections, and its gradient is slow in bfloat16.
            query, key, value = (
                project(states, name).unflatten(2, (HEADS, -1)).transpose(1, 2).float() for name in attention
            )
            attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
            mixed = project(attended.transpose(1, 2).flatten(2).to(self.dtype), mix)
            states = self._normalise(states + mixed, f"{layer}.attention.output")
            states = self._normalise(
                states + project(functional.gelu(project(states, widen)), narrow), f"{layer}.output"
            )
        return states

    @torch.no_grad()
    def mean_states(self, token_ids: Sequence[Sequence[int]], depths: Sequence[int]) -> Tensor:
        """Each text's mean token state at each of the depths, side by side."""
        features = torch.empty(len(token_ids), len(depths) * WIDTH)
        for batch in batches_by_length(token_ids):
            ids, mask = pad([token_ids[index] for index in batch])
            states, means = self.embed(ids), []
            for start, stop in pairwise((0, *depths)):
                states = self.run(states, mask, range(start, stop))
                means.append((states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
            features[batch] = torch.cat(means, 1)
        return features


@cache
def load_encoder() -> Encoder:
    return Encoder()
