"""How negation, intensifiers and interjections change the ratings of a clause's words."""

import math
from collections.abc import Sequence

from playlens.text.lexicon import Grammar, Rating, Term

CHARGED = 0.24  # a valence this far from neutral is worth negating
NEGATION_REACH = 6  # terms
INTENSIFIER_REACH = 3
INTERJECTION_STRENGTH = 1.2
NEUTRAL_WEIGHT = 0.1


def _is_charged(term: Term, grammar: Grammar) -> bool:
    return term.rating is not None and abs(term.rating[0]) >= CHARGED and term.lemma not in grammar.light


def _negation_targets(reach: Sequence[Term], grammar: Grammar) -> list[Term]:
    """The nearest charged word, and any linked to it. With none in reach, the nearest rated word."""
    reach = [term for term in reach if term.lemma not in grammar.interjections]
    for index, term in enumerate(reach):
        if not _is_charged(term, grammar):
            continue
        beyond = reach[index + 1 : index + 3]
        if len(beyond) == 2 and _is_charged(beyond[1], grammar):
            if beyond[0].lemma in grammar.links:
                return [term, beyond[1]]
            if grammar.article and beyond[0].lemma == grammar.article:
                return [beyond[1]]  # "kötü bir oyun değil" denies the badness, not the game
        return [term]
    return [term for term in reach if term.rating is not None][:1]


def _negate(clause: Sequence[Term], grammar: Grammar) -> None:
    targets = []
    for index, term in enumerate(clause):
        if term.lemma in grammar.negators or (term.negated and not _is_charged(term, grammar)):
            term.negated = False
            targets += _negation_targets(clause[index :: grammar.negation_looks][: NEGATION_REACH + 1], grammar)
    for term in targets:
        term.negated = not term.negated


def _intensify(clause: Sequence[Term], grammar: Grammar) -> None:
    for index, term in enumerate(clause):
        if term.lemma not in grammar.intensifiers:
            continue
        # A phrase may close after its intensifier: "canım çok sıkıldı".
        later = [other for other in clause if other.places[-1] > term.places[-1]][:INTENSIFIER_REACH]
        after = [other for other in later if _is_charged(other, grammar)]
        if term.rating is not None:
            # "fena" and "pretty" intensify only the word right after them. Elsewhere they mean themselves.
            if not after or after[0] is not later[0]:
                continue
            term.source, term.rating = "function", None
        before = [other for other in clause[:index] if _is_charged(other, grammar)]
        for target in (after or before[::-1])[:1]:
            target.strength *= grammar.intensifiers[term.lemma]


def apply_rules(clauses: Sequence[Sequence[Term]], grammar: Grammar) -> list[Term]:
    """Sets each term's negation and strength."""
    for clause in clauses:
        _intensify(clause, grammar)
        _negate(clause, grammar)
    terms = [term for clause in clauses for term in clause]
    if any(term.lemma in grammar.interjections for term in terms):
        for term in terms:
            if term.lemma not in grammar.interjections:
                term.strength *= INTERJECTION_STRENGTH
    return terms


def adjusted(rating: Rating, negated: bool, strength: float) -> Rating:
    valence, arousal = rating
    # Strength shrinks the distance to the end of the scale, so that nothing leaves it.
    valence = math.copysign(1 - (1 - abs(valence)) ** strength, valence)
    if negated:
        # "Not happy" is plainly unpleasant; "not sad" is only mildly pleasant.
        valence = -0.7 * valence - 0.1 if valence >= 0 else -0.4 * valence
    if arousal is not None:
        arousal = 1 - 2 * ((1 - arousal) / 2) ** math.sqrt(strength)
        arousal *= 0.5 if negated else 1
    return valence, arousal


def weight(rating: Rating) -> float:
    """Charged words count for more in a mean, or one "terrified" would drown among tables and chairs."""
    return NEUTRAL_WEIGHT + abs(rating[0])
