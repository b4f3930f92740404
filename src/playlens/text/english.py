"""Lemmas of English words, from simplemma."""

import re
from functools import lru_cache

import simplemma

from playlens.text.words import Reading

_STRETCHED = re.compile(r"(.)\1{2,}")


@lru_cache(maxsize=100_000)
def readings(word: str) -> tuple[Reading, ...]:
    """The likely readings of a lower-case word, best first; none if it is not English."""
    if word.endswith("n't"):
        return (Reading("not", kind="function"),)
    stem = word.partition("'")[0]
    # Drawn out ("sooo", "goood"), or with its g dropped ("cryin").
    for spelling in (stem, _STRETCHED.sub(r"\1\1", stem), _STRETCHED.sub(r"\1", stem), re.sub("in$", "ing", stem)):
        if simplemma.is_known(spelling, "en"):
            lemma = simplemma.lemmatize(spelling, "en")
            if lemma[0].isupper():
                return (Reading(lemma.lower(), kind="name"),)
            return tuple(Reading(form) for form in dict.fromkeys((spelling, lemma)))
    return ()


def read_clause(words: list[str]) -> list[tuple[Reading, ...]]:
    return [readings(word) for word in words]
