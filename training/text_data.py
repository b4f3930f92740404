"""The data that the text models are trained and measured on, and how it is split."""

import json
import re
import zlib
from functools import cache
from pathlib import Path

import click
import polars as pl
import torch
from safetensors.torch import save_file

from playlens.text import turkish
from playlens.text.words import as_entry

OWN_DATA = Path(__file__).parent / "data"
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_XED_JOY, _XED_NEGATIVE = 5, [1, 3, 4, 6]  # anger, disgust, fear, sadness


def checksum(name: str) -> pl.Expr:
    return pl.col(name).map_elements(lambda text: zlib.crc32(text.encode()), pl.Int64)


def tenth(name: str) -> pl.Expr:
    """Set by the text itself, so that it is the same in every run and a repeated line stays on one side."""
    return checksum(name) % 10


def _split(report: pl.Expr, choose: pl.Expr) -> pl.Expr:
    """Settings are chosen on `choose`, which the final training then takes in. `report` is for the benchmark alone."""
    return pl.when(report).then(pl.lit("report")).when(choose).then(pl.lit("choose")).otherwise(pl.lit("train"))


def read_emobank(path: Path) -> pl.DataFrame:
    split = _split(report=pl.col("split") != "train", choose=tenth("text") == 0)
    return pl.read_csv(path).select("text", valence=(pl.col("V") - 3) / 2, arousal=(pl.col("A") - 3) / 2, split=split)


def read_xed(path: Path) -> pl.DataFrame:
    """`joyful` is NULL for a line that is neither joyful nor negative, or both."""
    labels = pl.col("emotion").str.extract_all(r"\d").cast(pl.List(pl.Int64))
    joyful, negative = labels.list.contains(_XED_JOY), labels.list.set_intersection(_XED_NEGATIVE).list.len() > 0
    split = _split(report=tenth("phrase") < 2, choose=tenth("phrase") < 4)
    lines = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False)
    return lines.select(text="phrase", joyful=pl.when(joyful != negative).then(joyful), split=split)


def read_wordnet_examples(folder: Path, count: int) -> pl.DataFrame:
    """Unrated sentences with a wide vocabulary, from the glosses in WordNet's data files."""
    glosses = "".join(path.read_text(encoding="latin-1") for path in sorted(folder.glob("data.*")))
    examples = sorted({text for text in re.findall(r'"([^"\n]+)"', glosses) if len(text.split()) >= 5})
    # Half are written as sentences, as most of the rated texts are.
    texts = [f"{text[0].upper()}{text[1:]}." if number % 2 else text for number, text in enumerate(examples)]
    return pl.DataFrame({"text": texts}).sample(count, seed=0).with_columns(split=pl.lit("train"))


@cache
def read_translations(path: Path) -> dict[str, str]:
    """English to Turkish, where the machine translation gave Turkish words."""
    entries = {word: as_entry(translation, "tr") for word, translation in json.loads(path.read_bytes()).items()}
    return {
        word: entry for word, entry in entries.items() if entry != word and all(map(turkish.readings, entry.split()))
    }


def read_glasgow(path: Path, translations: Path) -> pl.DataFrame:
    """Each English word, with its senses averaged, and its translation."""
    return (
        pl.read_csv(path, infer_schema_length=None)
        .group_by(word=pl.col("Word").str.replace(r" \(.*", "").str.to_lowercase(), maintain_order=True)
        .agg(valence=(pl.col("Valence").mean() - 5) / 4, arousal=(pl.col("Arousal").mean() - 5) / 4)
        .with_columns(turkish=pl.col("word").replace_strict(read_translations(translations), default=None))
    )


def save_weights(model: torch.nn.Module, path: Path) -> None:
    weights = model.state_dict()
    save_file({name: value.half() if value.is_floating_point() else value for name, value in weights.items()}, path)
