"""Where the shipped lists and weights are. Light to import, for fingerprints."""

import csv
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from playlens.text.words import Language

DATA = Path(__file__).parent / "data"
CONTEXT_WEIGHTS = DATA / "context.safetensors"
WORD_WEIGHTS = DATA / "word_head.safetensors"


def lexicon_file(language: Language) -> Path:
    return DATA / f"lexicon_{language}.csv"


@cache
def lexicon_rows(language: Language) -> list[list[str]]:
    with lexicon_file(language).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def grammar_file(language: Language) -> Path:
    return DATA / f"grammar_{language}.toml"


@cache
def grammar_lists(language: Language) -> dict[str, Any]:
    return tomllib.loads(grammar_file(language).read_text(encoding="utf-8"))


def context_models(language: Language) -> list[str | Path]:
    """What the context method's scores depend on. It takes hints from the built-in lexicon, never from a user's."""
    return ["sentence_encoder", CONTEXT_WEIGHTS, lexicon_file(language), grammar_file(language)]


def lexicon_models(language: Language, built_in: bool) -> list[str | Path]:
    ratings: list[str | Path] = ["sentence_encoder", WORD_WEIGHTS, lexicon_file(language)] if built_in else []
    return [*ratings, grammar_file(language)]
