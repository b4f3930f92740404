"""From scored words to utterances and chunks, in the same way for both methods."""

from collections.abc import Mapping

import polars as pl

CHUNK_WORDS = 150
IS_CONTENT = ~pl.col("source").is_in(["function", "name", "stop"])

# What a method returns. `text_no` is the text's index among those it was given.
WORD_SCHEMA = pl.Schema(
    {
        "text_no": pl.Int64,
        "word_no": pl.Int32,
        "word": pl.String,
        "lemma": pl.String,
        "source": pl.String,
        "negated": pl.Boolean,
        "valence": pl.Float32,
        "arousal": pl.Float32,
        "weight": pl.Float32,
    }
)


def _weighted_mean(name: str) -> pl.Expr:
    value, weight = pl.col(name).cast(pl.Float64), pl.col("weight").cast(pl.Float64)
    return ((value * weight).sum() / weight.filter(value.is_not_null()).sum()).fill_nan(None).clip(-1, 1).alias(name)


def _summary() -> list[pl.Expr]:
    coverage = (pl.col("valence").count() / IS_CONTENT.sum()).fill_nan(None)
    return [_weighted_mean("valence"), _weighted_mean("arousal"), coverage.alias("coverage"), pl.len().alias("n_words")]


def by_utterance(utterances: pl.DataFrame, words: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    """Adds the scores to every row of `utterances`, with or without words."""
    scored = utterances.join(words.group_by(key).agg(_summary()), on=key, how="left", maintain_order="left")
    return scored.with_columns(pl.col("n_words").fill_null(0))


def by_chunk(words: pl.DataFrame) -> pl.DataFrame:
    """Runs of one speaker's words. A chunk may cut an utterance, but never spans two segments."""
    speaker = ["method", "role"]
    part = pl.int_range(pl.len()).over(*speaker, "segment_no") // CHUNK_WORDS
    return (
        words.sort("method", "utterance_no", "word_no")
        .group_by(*speaker, "segment_no", part.alias("part"), maintain_order=True)
        .agg(pl.col("start_s").first(), *_summary())
        .with_columns(chunk_no=pl.int_range(1, pl.len() + 1).over(speaker))
    )


def number_words(words: pl.DataFrame, utterances: pl.DataFrame) -> pl.DataFrame:
    """A method's words, with the numbers of the utterances that it was given."""
    return words.with_columns(utterances["utterance_no"].gather(words["text_no"])).drop("text_no")


def session_tables(utterances: pl.DataFrame, methods: Mapping[str, pl.DataFrame]) -> tuple[pl.DataFrame, ...]:
    """The rows of text_affect, text_chunks and word_affect, from each method's numbered words."""
    turns = utterances.select("utterance_no", "role", "segment_no", "start_s")
    columns = ["utterance_no", *WORD_SCHEMA.names()[1:]]
    words = pl.concat(rows.select(*columns, method=pl.lit(method)) for method, rows in methods.items())
    words = words.join(turns, on="utterance_no", maintain_order="left")
    turns = turns.join(pl.DataFrame({"method": list(methods)}), how="cross", maintain_order="left_right")
    return by_utterance(turns, words, ["utterance_no", "method"]), by_chunk(words), words
