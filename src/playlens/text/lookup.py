"""The `lexicon` method: look each word up, estimate the rest, and apply the rules."""

from collections.abc import Sequence

import polars as pl

from playlens.text.lexicon import Lexicon, Term
from playlens.text.pooling import WORD_SCHEMA
from playlens.text.rules import adjusted, apply_rules, weight
from playlens.text.words import normalise, split_words


def _estimate_unlisted(terms: Sequence[Term], lexicon: Lexicon) -> None:
    unlisted = [(term, term.lemma) for term in terms if term.source == "unknown" and term.lemma]
    if unlisted and lexicon.estimates:
        from playlens.text.word_head import estimate_ratings  # torch, which a user's lexicon never needs

        ratings = estimate_ratings(sorted({lemma for _, lemma in unlisted}))
        for term, lemma in unlisted:
            term.source, term.rating = "estimated", ratings[lemma]


def lexicon_words(texts: Sequence[str], lexicon: Lexicon) -> pl.DataFrame:
    """A row per word. The words of a phrase share its score and its weight."""
    words = [split_words(normalise(text, lexicon.language), lexicon.language) for text in texts]
    utterances = [lexicon.look_up(found) for found in words]
    _estimate_unlisted([term for clauses in utterances for clause in clauses for term in clause], lexicon)
    rows = []
    for text_no, clauses in enumerate(utterances):
        for term in apply_rules(clauses, lexicon.grammar):
            scored: tuple[float | None, ...] = (None,) * 4
            if rating := term.rating:
                scored = (
                    term.negated,
                    *adjusted(rating, term.negated, term.strength),
                    weight(rating) / len(term.places),
                )
            for place in term.places:
                rows.append((text_no, place + 1, words[text_no][place].text, term.lemma, term.source, *scored))
    return pl.DataFrame(rows, WORD_SCHEMA, orient="row").sort("text_no", "word_no")
