"""Adapts the sentence encoder's top layers to valence and arousal. About seven minutes on one core with bfloat16."""

import random
from collections.abc import Sequence
from pathlib import Path

import click
import polars as pl
import torch
from sklearn.metrics import roc_auc_score
from text_data import FILE, OWN_DATA, read_emobank, read_xed, save_weights
from text_pairs import framed_pairs
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from playlens.text.context import ContextModel, Passage, lower_states, passages, stack_hints
from playlens.text.encoder import Encoder, batches_by_length
from playlens.text.files import CONTEXT_WEIGHTS
from playlens.text.words import normalise

EPOCHS = 3
LEARNING_RATE = 2e-3
TOKENS_PER_BATCH = 640
DROPOUT = 0.1
XED_SLOPE, XED_WEIGHT = 8.0, 0.08  # XED has classes, not ratings: valence times the slope is the log odds of joy
FRAMED_PAIRS = {"tr": 700, "en": 400}

States = dict[tuple[int, ...], Tensor]  # below the adapted layers, by token ids


def own_examples() -> pl.DataFrame:
    """Model-labelled sentences of play, twice over, and negated pairs made from frames."""
    written = pl.read_csv(OWN_DATA / "play_sentences.csv").with_columns((pl.col(pl.Float64) - 3) / 2)
    pairs = pl.concat([written, written, *(framed_pairs(*item) for item in FRAMED_PAIRS.items())])
    negated = pairs.drop_nulls().select("language", text="negated_text", valence="negated_valence")
    return pl.concat([pairs.drop("^negated_.*$"), negated], how="diagonal").with_columns(split=pl.lit("train"))


def prepare(examples: pl.DataFrame) -> tuple[list[Passage], pl.DataFrame]:
    """Each example's first passage. Examples with no word are dropped."""
    found, rows = [], []
    for (language,), group in examples.group_by("language", maintain_order=True):
        texts = [normalise(text, language) for text in group["text"]]
        firsts = {passage.text_no: passage for passage in reversed(list(passages(texts, language)))}
        found += firsts.values()
        rows.append(group[list(firsts)])
    return found, pl.concat(rows)


def add_states(states: States, found: Sequence[Passage], encoder: Encoder) -> None:
    """The lower layers never change, so each text goes through them once."""
    new = list({tuple(passage.ids): passage for passage in found if tuple(passage.ids) not in states}.values())
    for indices in batches_by_length([passage.ids for passage in new]):
        batch = [new[index] for index in indices]
        for passage, rows in zip(batch, lower_states(batch, encoder)[0], strict=True):
            states[tuple(passage.ids)] = rows[: len(passage.ids)].clone()


def predict(model: ContextModel, batch: Sequence[Passage], states: States) -> Tensor:
    inputs = nn.utils.rnn.pad_sequence([states[tuple(passage.ids)] for passage in batch], batch_first=True)
    mask = torch.arange(inputs.shape[1]) < torch.tensor([len(passage.ids) for passage in batch])[:, None]
    scores, shares = model(nn.functional.dropout(inputs, DROPOUT, model.training), mask, *stack_hints(batch))
    return (scores * shares[..., None]).sum(1)


def loss_of(predicted: Tensor, targets: Tensor, xed_offset: Tensor) -> Tensor:
    """Targets are valence, arousal and joy, each NaN where the example lacks it."""
    odds = XED_SLOPE * (predicted[:, 0] + xed_offset)
    known = targets.nan_to_num()
    joy = nn.functional.binary_cross_entropy_with_logits(odds, known[:, 2], reduction="none")
    losses = torch.column_stack([(predicted - known[:, :2]).square(), XED_WEIGHT * joy])
    return losses[~targets.isnan()].sum()


@torch.no_grad()
def measure(model: ContextModel, found: Sequence[Passage], rows: pl.DataFrame, states: States) -> dict[str, float]:
    predicted = torch.empty(len(found), 2)
    for indices in batches_by_length([passage.ids for passage in found]):
        predicted[indices] = predict(model.eval(), [found[index] for index in indices], states)
    rows = rows.with_columns(v=predicted[:, 0].numpy(), a=predicted[:, 1].numpy())
    xed = rows.drop_nulls("joyful")
    correlations = rows.select(pl.corr("valence", "v"), pl.corr("arousal", "a")).row(0, named=True)
    return correlations | {"xed_auc": roc_auc_score(xed["joyful"], xed["v"])}


def train(examples: pl.DataFrame, states: States) -> ContextModel:
    torch.manual_seed(0)
    rng, model = random.Random(0), ContextModel(Encoder(torch.bfloat16))
    nn.init.zeros_(model.head.weight)
    nn.init.zeros_(model.head.bias)
    found, rows = prepare(examples.filter(split="train"))
    chosen_by = prepare(examples.filter(split="choose"))
    add_states(states, found + chosen_by[0], model.encoder)
    targets = torch.tensor(rows.select("valence", "arousal", "joyful").cast(pl.Float32).to_numpy())

    xed_offset = nn.Parameter(torch.zeros(()))
    optimiser = torch.optim.AdamW([*model.parameters(), xed_offset], weight_decay=0.05, fused=True)
    steps = EPOCHS * len(list(batches_by_length([passage.ids for passage in found], TOKENS_PER_BATCH)))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, steps, pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    for epoch in range(EPOCHS):
        order = rng.sample(range(len(found)), len(found))
        batches = list(batches_by_length([found[index].ids for index in order], TOKENS_PER_BATCH))
        for batch in rng.sample(batches, len(batches)):
            indices = [order[index] for index in batch]
            optimiser.zero_grad()
            with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's gradient is slower on short texts
                predicted = predict(model.train(), [found[index] for index in indices], states)
            loss_of(predicted, targets[indices], xed_offset).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 10.0, foreach=True)
            optimiser.step()
            schedule.step()
        print(f"epoch {epoch + 1}", measure(model, *chosen_by, states), flush=True)
    return model


def all_examples(emobank: Path, xed: Path) -> pl.DataFrame:
    english, turkish = read_emobank(emobank), read_xed(xed)
    parts = [english.with_columns(language=pl.lit("en")), turkish.with_columns(language=pl.lit("tr")), own_examples()]
    return pl.concat(parts, how="diagonal")


@click.command(help=__doc__)
@click.argument("emobank", type=FILE)
@click.argument("xed", type=FILE)
@click.option("--out", type=Path, default=CONTEXT_WEIGHTS)
def main(emobank: Path, xed: Path, out: Path) -> None:
    save_weights(train(all_examples(emobank, xed), {}), out)


if __name__ == "__main__":
    main()
