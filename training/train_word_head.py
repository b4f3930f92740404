"""Trains the head that rates words which the built-in lexicons do not list.

Also rewrites the lexicons' arousal_estimated column. About a minute on one core.
"""

from pathlib import Path

import click
import polars as pl
import torch
from text_data import FILE, read_glasgow, save_weights, tenth
from torch import Tensor, nn

from playlens.text.encoder import Encoder
from playlens.text.files import WORD_WEIGHTS, lexicon_file
from playlens.text.word_head import new_head, word_features
from playlens.text.words import Language

EPOCHS, BATCH = 20, 128
LANGUAGES: tuple[Language, ...] = ("tr", "en")


def rated_words(glasgow: pl.DataFrame) -> pl.DataFrame:
    own = [
        pl.read_csv(lexicon_file(language)).select(
            "word", (pl.col("valence", "arousal") - 5) / 4, source=pl.lit(f"model-labelled {language}")
        )
        for language in LANGUAGES
    ]
    return pl.concat(
        [
            *own,
            glasgow.select("word", "valence", glasgow_arousal="arousal", source=pl.lit("Glasgow")),
            glasgow.select("valence", word="turkish", glasgow_arousal="arousal", source=pl.lit("Glasgow, translated")),
        ],
        how="diagonal",
    ).drop_nulls("word")


def fit(features: Tensor, ratings: Tensor) -> nn.Module:
    torch.manual_seed(0)
    head = new_head()
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.3, fused=True)
    steps = len(features) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=EPOCHS * steps, pct_start=0.1)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(features)).tensor_split(steps):
            optimiser.zero_grad()
            (head(features[batch]) - ratings[batch])[~ratings[batch].isnan()].square().mean().backward()
            optimiser.step()
            schedule.step()
    return head.eval()


def report(words: pl.DataFrame, features: Tensor, ratings: Tensor) -> None:
    """Trains without a tenth of the spellings, and measures on those."""
    held_out = words.select(tenth("word") == 0).to_series()
    mask = torch.tensor(held_out.to_list())
    scores = fit(features[~mask], ratings[~mask])(features[mask]).detach().numpy()
    scored = words.filter(held_out).with_columns(
        v=scores[:, 0], a=scores[:, 1:].mean(1), arousal=pl.coalesce("arousal", "glasgow_arousal")
    )
    print(scored.group_by("source").agg(pl.len(), pl.corr("valence", "v"), pl.corr("arousal", "a")).sort("source"))


@click.command(help=__doc__)
@click.argument("glasgow_norms", type=FILE)
@click.argument("english_to_turkish", type=FILE)
def main(glasgow_norms: Path, english_to_turkish: Path) -> None:
    words = rated_words(read_glasgow(glasgow_norms, english_to_turkish))
    features = word_features(words["word"].to_list(), Encoder(torch.bfloat16))
    ratings = torch.tensor(words.select("valence", "arousal", "glasgow_arousal").cast(pl.Float32).to_numpy())
    report(words, features, ratings)
    head = fit(features, ratings)
    save_weights(head, WORD_WEIGHTS)
    arousal = dict(zip(words["word"], (5 + 4 * head(features)[:, 2]).tolist(), strict=True))
    for path in map(lexicon_file, LANGUAGES):
        lexicon = pl.read_csv(path).with_columns(arousal_estimated=pl.col("word").replace_strict(arousal))
        lexicon.write_csv(path, float_precision=1)


if __name__ == "__main__":
    main()
