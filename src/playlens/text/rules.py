"""How negation, intensifiers and interjections change the ratings of a clause's words."""

import math
from collections.abc import Sequence

from playlens.text.lexicon import Grammar, Rating, Term

PLAIN = (-0.14, 0.24)  # a valence outside these is worth negating; everyday words are rated a little above zero
NEGATION_REACH = 6  # terms
INTENSIFIER_REACH = 3
INTERJECTION_STRENGTH = 1.2
NEUTRAL_WEIGHT = 0.1


def _is_charged(term: Term, grammar: Grammar) -> bool:
    return term.rating is not None and not PLAIN[0] < term.rating[0] < PLAIN[1] and term.lemma not in grammar.light


def _same_sign(*terms: Term) -> bool:
    return len({term.rating[0] > 0 for term in terms if term.rating}) == 1


def _with_companions(term: Term, beyond: Sequence[Term], grammar: Grammar) -> list[Term]:
    """What a negation takes in, given the first charged word that it meets and those beyond."""
    charged = [other for other in beyond[:2] if _is_charged(other, grammar)]
    if not charged:
        return [term]
    other, between = charged[0], None if charged[0] is beyond[0] else beyond[0].lemma
    if between in grammar.links:
        return [term, other]
    if grammar.negation_looks > 0:  # "not a good friend" denies both words, "not a bad friend" only the first
        return [term, other] if between is None and _same_sign(term, other) else [term]
    if between == grammar.article or (other.lemma in grammar.modifiers and other.places[-1] + 1 == term.places[0]):
        return [term, other] if _same_sign(term, other) else [other]  # "kötü bir oyun değil" leaves the game alone
    return [term]


def _negation_targets(reach: Sequence[Term], grammar: Grammar) -> list[Term]:
    """The nearest charged word. With none in reach, the nearest rated one."""
    reach = [term for term in reach if term.lemma not in grammar.interjections]
    for index, term in enumerate(reach):
        if _is_charged(term, grammar):
            return _with_companions(term, reach[index + 1 :], grammar)
    rated = [term for term in reach if term.rating is not None]
    return ([term for term in rated if term.lemma not in grammar.light] or rated)[:1]


def _negate(clause: Sequence[Term], grammar: Grammar) -> None:
    targets = []
    for index, term in enumerate(clause):
        if term.lemma in grammar.negators or term.negated:
            term.negated = False
            reach = range(len(clause))[index :: grammar.negation_looks][: NEGATION_REACH + 1]
            targets += _negation_targets([clause[place] for place in reach], grammar)
    pair = [index for index, term in enumerate(clause) if term.lemma in grammar.neither_nor]
    if pair and [clause[index].lemma for index in pair] == grammar.neither_nor:
        targets += [term for term in clause[pair[0] :] if _is_charged(term, grammar)]
    for term in targets:
        term.negated = not term.negated


def _intensify(clause: Sequence[Term], grammar: Grammar) -> None:
    for index, term in enumerate(clause):
        if term.lemma not in grammar.intensifiers:
            continue
        # A phrase may close after its intensifier: "canım çok sıkıldı".
        earlier = clause[max(index - NEGATION_REACH, 0) : index]
        near = [*earlier[-1:], *clause[index + 1 : index + 1 + INTENSIFIER_REACH]]
        later = [other for other in near if other.places[-1] > term.places[-1]]
        after = [other for other in later if _is_charged(other, grammar)]
        if term.rating is not None:
            # "fena" and "pretty" intensify only the word right after them. Elsewhere they mean themselves.
            if not after or after[0] is not later[0]:
                continue
            term.source, term.rating = "function", None
        before = [other for other in earlier if _is_charged(other, grammar)]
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
