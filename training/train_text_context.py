"""Adapts the sentence encoder to valence and arousal. About 25 minutes on one core with bfloat16."""

import random
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import polars as pl
import torch
from sklearn.metrics import roc_auc_score
from text_data import FILE, OWN_DATA, checksum, read_emobank, read_wordnet_examples, read_xed, save_weights
from text_pairs import framed_pairs
from text_teacher import english_features, frozen_features, smoothed, start_head
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from playlens.text.context import ContextModel, Passage, lower_states, passages, stack_hints
from playlens.text.encoder import Encoder, batches_by_length
from playlens.text.files import CONTEXT_WEIGHTS
from playlens.text.words import normalise

EPOCHS = 3
LEARNING_RATE = 1e-3
TOKENS_PER_BATCH = 640
DROPOUT = 0.1
FRAMED_PAIRS = {"tr": 800, "en": 450}
UNRATED_SENTENCES = 20_000
XED_POINT, XED_CLASS = 0.115, 0.4  # a point of rating, and joy over its absence, on EmoBank's narrow scale

States = dict[tuple[int, ...], Tensor]  # below the adapted layers, by token ids


def xed_examples(path: Path) -> pl.DataFrame:
    """A model-labelled rating, moved by what XED's class adds to it.

    Most lines of XED are classed as negative, plain ones too. Taken as they are, they would darken all Turkish.
    """
    ratings = pl.read_csv(OWN_DATA / "xed_valence.csv")
    lines = read_xed(path).join(ratings, left_on=checksum("text"), right_on="crc32", how="inner", maintain_order="left")
    joy = pl.col("joyful").cast(pl.Float64)
    surprise = (joy - joy.filter(pl.col("split") == "train").mean().over("valence")).fill_null(0)
    valence = XED_POINT * (pl.col("valence") - 5) + XED_CLASS * surprise
    return lines.select("text", "joyful", "split", valence=valence, language=pl.lit("tr"))


def own_examples() -> pl.DataFrame:
    """Model-labelled sentences of play, twice over, and negated pairs made from frames."""
    written = pl.read_csv(OWN_DATA / "play_sentences.csv").with_columns((pl.col(pl.Float64) - 3) / 2)
    pairs = pl.concat([written, written, *(framed_pairs(*item) for item in FRAMED_PAIRS.items())])
    negated = pairs.drop_nulls().select("language", text="negated_text", valence="negated_valence")
    return pl.concat([pairs.drop("^negated_.*$"), negated], how="diagonal")


def prepare(examples: pl.DataFrame) -> tuple[list[Passage], pl.DataFrame]:
    """Each example's first passage. Examples with no word are dropped."""
    found, rows = [], []
    for (language,), group in examples.group_by("language", maintain_order=True):
        texts = [normalise(text, language) for text in group["text"]]
        firsts = {passage.text_no: passage for passage in reversed(list(passages(texts, language)))}
        found += firsts.values()
        rows.append(group[list(firsts)])
    return found, pl.concat(rows)


def ratings_of(rows: pl.DataFrame) -> np.ndarray:
    return rows.select("valence", "arousal").cast(pl.Float32).to_numpy()


def states_of(found: Sequence[Passage], encoder: Encoder) -> States:
    """The lower layers never change, so each text goes through them once."""
    states = {}
    for indices in batches_by_length([passage.ids for passage in found]):
        batch = [found[index] for index in indices]
        for passage, rows in zip(batch, lower_states(batch, encoder)[0], strict=True):
            states[tuple(passage.ids)] = rows[: len(passage.ids)].clone()
    return states


def predict(model: ContextModel, batch: Sequence[Passage], states: States) -> Tensor:
    inputs = nn.utils.rnn.pad_sequence([states[tuple(passage.ids)] for passage in batch], batch_first=True)
    mask = torch.arange(inputs.shape[1]) < torch.tensor([len(passage.ids) for passage in batch])[:, None]
    scores, shares = model(nn.functional.dropout(inputs, DROPOUT, model.training), mask, *stack_hints(batch))
    return (scores * shares[..., None]).sum(1)


@torch.no_grad()
def print_accuracy(model: ContextModel, examples: pl.DataFrame) -> None:
    found, rows = prepare(examples)
    states, predicted = states_of(found, model.encoder), torch.empty(len(found), 2)
    for indices in batches_by_length([passage.ids for passage in found]):
        predicted[indices] = predict(model.eval(), [found[index] for index in indices], states)
    rows = rows.with_columns(v=predicted[:, 0].numpy(), a=predicted[:, 1].numpy())
    xed = rows.drop_nulls("joyful")
    print(rows.group_by("language").agg(pl.corr("valence", "v"), pl.corr("arousal", "a")).sort("language"))
    print(f"XED AUC {roc_auc_score(xed['joyful'], xed['v']):.3f}")


def fit(model: ContextModel, found: Sequence[Passage], targets: Tensor) -> None:
    rng, states = random.Random(0), states_of(found, model.encoder)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    steps = EPOCHS * len(list(batches_by_length([passage.ids for passage in found], TOKENS_PER_BATCH)))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, steps, pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    for _ in range(EPOCHS):
        order = rng.sample(range(len(found)), len(found))
        batches = list(batches_by_length([found[index].ids for index in order], TOKENS_PER_BATCH))
        for batch in rng.sample(batches, len(batches)):
            indices = [order[index] for index in batch]
            optimiser.zero_grad()
            with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's gradient is slower on short texts
                predicted = predict(model.train(), [found[index] for index in indices], states)
            (predicted - targets[indices])[~targets[indices].isnan()].square().sum().backward()
            nn.utils.clip_grad_norm_(model.parameters(), 10.0, foreach=True)
            optimiser.step()
            schedule.step()


def train(examples: pl.DataFrame) -> ContextModel:
    torch.manual_seed(0)
    model = ContextModel(Encoder(torch.bfloat16))
    found, rows = prepare(examples)
    features, head_inputs = frozen_features(found, model.encoder)
    ratings, english = ratings_of(rows), (rows["language"] == "en").to_numpy()
    targets = smoothed(features, ratings)
    features = english_features(rows["text"].filter(english).to_list(), features[english])
    targets[english] = smoothed(features, ratings[english])
    start_head(model.head, head_inputs, targets)
    # The untouched encoder is poor at negation, so these keep their ratings as they are.
    own, own_rows = prepare(own_examples())
    fit(model, found + own, torch.from_numpy(np.vstack([targets, ratings_of(own_rows)])))
    return model


@click.command(help=__doc__)
@click.argument("emobank", type=FILE)
@click.argument("xed", type=FILE)
@click.argument("wordnet", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--trial", is_flag=True, help="Set part of the training data aside, measure on it, and save nothing.")
def main(emobank: Path, xed: Path, wordnet: Path, trial: bool) -> None:
    english = pl.concat([read_emobank(emobank), read_wordnet_examples(wordnet, UNRATED_SENTENCES)], how="diagonal")
    english = english.with_columns(language=pl.lit("en"))
    examples = pl.concat([english, xed_examples(xed)], how="diagonal").filter(pl.col("split") != "report")
    if trial:
        print_accuracy(train(examples.filter(split="train")), examples.filter(split="choose"))
    else:
        save_weights(train(examples), CONTEXT_WEIGHTS)


if __name__ == "__main__":
    main()
