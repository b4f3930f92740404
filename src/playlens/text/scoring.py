"""Valence and arousal of texts, for notebooks."""

from collections.abc import Iterable
from typing import Literal, get_args

import polars as pl

from playlens.tables.text import METHODS
from playlens.text.lexicon import built_in_lexicon
from playlens.text.lookup import lexicon_words
from playlens.text.pooling import by_utterance
from playlens.text.words import Language


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # half an emoji is not Unicode, and the tokenizer refuses it
    if value is None or str(value) in ("nan", "<NA>"):  # pandas' empty cells
        return ""
    raise TypeError(f"texts must be strings or None, not {type(value).__name__}")


def score_texts(
    texts: Iterable[str | None] | str,
    language: Language = "tr",
    method: Literal["context", "lexicon"] = "context",
) -> pl.DataFrame:
    """A row per text: valence and arousal from -1 to 1, coverage and n_words. NULL where no word could be scored."""
    if language not in get_args(Language):
        raise ValueError(f"language must be one of {get_args(Language)}, not {language!r}")
    if method not in METHODS:
        raise ValueError(f"method must be one of {METHODS}, not {method!r}")
    spoken = [_as_text(text) for text in ([texts] if isinstance(texts, str) else texts)]
    if method == "context":
        from playlens.text.context import context_words

        words = context_words(spoken, language)
    else:
        words = lexicon_words(spoken, built_in_lexicon(language))
    rows = pl.select(text_no=pl.int_range(len(spoken)))
    return by_utterance(rows, words, ["text_no"]).drop("text_no")
