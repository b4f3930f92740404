"""Where the shipped lists and weights are. Light to import, for fingerprints."""

from pathlib import Path

from playlens.text.words import Language

DATA = Path(__file__).parent / "data"
CONTEXT_WEIGHTS = DATA / "context.safetensors"
WORD_WEIGHTS = DATA / "word_head.safetensors"


def lexicon_file(language: Language) -> Path:
    return DATA / f"lexicon_{language}.csv"


def grammar_file(language: Language) -> Path:
    return DATA / f"grammar_{language}.toml"


def context_models(language: Language) -> list[str | Path]:
    """What the context method's scores depend on. It takes hints from the built-in lexicon, never from a user's."""
    return ["sentence_encoder", CONTEXT_WEIGHTS, lexicon_file(language), grammar_file(language)]


def lexicon_models(language: Language, built_in: bool) -> list[str | Path]:
    ratings: list[str | Path] = ["sentence_encoder", WORD_WEIGHTS, lexicon_file(language)] if built_in else []
    return [*ratings, grammar_file(language)]
