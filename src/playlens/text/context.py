"""The `context` method: the sentence encoder, its top layers adapted to affect, and a head that scores each token."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from playlens.text.encoder import (
    DEPTH,
    MAX_TOKENS,
    PROJECTIONS,
    WIDTH,
    Encoder,
    batches_by_length,
    load_encoder,
    load_tokenizer,
    pad,
)
from playlens.text.files import CONTEXT_WEIGHTS
from playlens.text.lexicon import built_in_lexicon
from playlens.text.pooling import WORD_SCHEMA
from playlens.text.rules import adjusted, apply_rules
from playlens.text.words import Language, Word, normalise, split_words

FIRST_ADAPTED = 4
RANK = 16
N_HINTS = 8


@dataclass
class Passage:
    """As much of one text as the encoder takes at once."""

    text_no: int
    ids: list[int]
    places: list[int]  # the word that each token belongs to; -1 for punctuation and the end marks
    hints: Tensor  # what the built-in lexicon says of each token's word


def _word_hints(words: Sequence[Word], language: Language) -> Tensor:
    """A row per word, and a last one for tokens outside any word. All rows know the whole text's balance."""
    lexicon = built_in_lexicon(language)
    hints = [[0.0] * (N_HINTS - 2) for _ in range(len(words) + 1)]
    balance, charge = 0.0, 0.0
    for term in apply_rules(lexicon.look_up(words), lexicon.grammar):
        if term.rating is not None:
            valence, arousal = adjusted(term.rating, term.negated, term.strength)
            balance, charge = balance + valence * abs(valence), charge + valence**2
            for place in term.places:
                hints[place] = [valence, arousal or 0.0, abs(valence), term.rating[0], term.negated, 0.3]
    return torch.tensor([[*row, balance / (0.3 + charge), charge / (1 + charge)] for row in hints])


def passages(texts: Sequence[str], language: Language) -> Iterator[Passage]:
    """Of normalised texts. One with no word gives none."""
    for text_no, (text, encoding) in enumerate(zip(texts, load_tokenizer().encode_batch(list(texts)), strict=True)):
        words = split_words(text, language)
        hints, starts = _word_hints(words, language), [word.start for word in words]
        opening, *ids, closing = encoding.ids
        places = []
        for start, end in encoding.offsets[1:-1]:
            place = bisect_right(starts, end - 1) - 1
            places.append(place if place >= 0 and start < words[place].end else -1)
        for first in range(0, len(ids), MAX_TOKENS - 2):
            part = slice(first, first + MAX_TOKENS - 2)
            if max(owners := [-1, *places[part], -1]) >= 0:
                yield Passage(text_no, [opening, *ids[part], closing], owners, hints[owners])


class ContextModel(nn.Module):
    """Only what is trained: low-rank changes to the top layers, the hints' way in, and the head."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        adapted = [f"encoder.layer.{n}.{name}" for n in range(FIRST_ADAPTED, DEPTH) for name in PROJECTIONS]
        shapes = [encoder.weights[f"{name}.weight"].shape for name in adapted]
        self.down = nn.ParameterList(torch.randn(RANK, inputs) / inputs**0.5 for _, inputs in shapes)
        self.up = nn.ParameterList(torch.zeros(outputs, RANK) for outputs, _ in shapes)
        self.adapters = dict(zip(adapted, zip(self.down, self.up, strict=True), strict=True))
        self.hints_in = nn.Parameter(torch.zeros(N_HINTS, WIDTH))
        self.head = nn.Linear(WIDTH + N_HINTS, 3)

    def forward(self, states: Tensor, mask: Tensor, hints: Tensor, in_word: Tensor) -> tuple[Tensor, Tensor]:
        """From the states below the adapted layers: each token's valence and arousal, and its share of its passage."""
        states = states + (hints @ self.hints_in).to(states.dtype)
        states = self.encoder.run(states, mask, range(FIRST_ADAPTED, DEPTH), self.adapters)
        outputs = self.head(torch.cat([states.float(), hints], 2))
        return outputs[..., :2].tanh(), outputs[..., 2].masked_fill(~in_word, -torch.inf).softmax(1)


@torch.no_grad()
def lower_states(batch: Sequence[Passage], encoder: Encoder) -> tuple[Tensor, Tensor]:
    ids, mask = pad([passage.ids for passage in batch])
    return encoder.run(encoder.embed(ids), mask, range(FIRST_ADAPTED)), mask


def stack_hints(batch: Sequence[Passage]) -> tuple[Tensor, Tensor]:
    """The batch's hints, and which of its tokens are in words."""
    hints = nn.utils.rnn.pad_sequence([passage.hints for passage in batch], batch_first=True)
    return hints, pad([passage.places for passage in batch])[1]


@cache
def _trained_model() -> ContextModel:
    model = ContextModel(load_encoder())
    model.load_state_dict(load_file(CONTEXT_WEIGHTS))
    model.encoder, model.adapters = model.encoder.merged(model.adapters), {}
    return model.eval()


@torch.no_grad()
def context_words(texts: Sequence[str], language: Language) -> pl.DataFrame:
    """A row per word. The weights of a text's words add up to their number."""
    texts = [normalise(text, language) for text in texts]
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}  # talk repeats itself
    words = [split_words(text, language) for text in numbers]
    sums = [torch.zeros(len(found), 3) for found in words]  # weight, and weight times each score
    pieces = list(passages(list(numbers), language))
    for indices in batches_by_length([passage.ids for passage in pieces]):
        batch, model = [pieces[index] for index in indices], _trained_model()
        hints, in_word = stack_hints(batch)
        scores, shares = model(*lower_states(batch, model.encoder), hints, in_word)
        weighted = shares[..., None] * nn.functional.pad(scores, (1, 0), value=1.0)
        for passage, rows, kept in zip(batch, weighted, in_word, strict=True):
            places = [place for place in passage.places if place >= 0]
            sums[passage.text_no].index_add_(0, torch.tensor(places), rows[kept] * len(set(places)))
    rows = []
    for text_no, text in enumerate(texts):
        found = zip(words[numbers[text]], sums[numbers[text]].tolist(), strict=True)
        for word_no, (word, (weight, valence, arousal)) in enumerate(found, 1):
            scored = (valence / weight, arousal / weight, weight) if weight else (None, None, None)
            rows.append((text_no, word_no, word.text, None, "context" if weight else "unknown", None, *scored))
    return pl.DataFrame(rows, WORD_SCHEMA, orient="row")
