"""Lemmas and polarity of Turkish words, from the akana analyser, with the forms of everyday speech."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import akana

from playlens.text.words import Reading, lower

Analysis = dict[str, Any]

_NEGATIONS = {"Neg", "NegAbil", "Without", "WithoutHavingDoneSo"}
_CONTENT = {"Noun", "Adj", "Verb", "Adv", "Interj", "Dup"}
_VERBS = {"Verb", "BecomeVerb"}
_NAMES = {"Prop", "Abbrv"}
# Grammatical, and rarely meant: "kızmadım" is not "I was to my girl".
_UNLIKELY = re.compile(r"(ActN|Dat|Acc|P\d..)\+Cop|NounToVerb|Dev")
_DERIVED = re.compile(r"(?:s[ıiuü]z|l[ıiuü][kğ]|l[ıiuü]|[cç][ıiuü])+")
_NEW_VERB = re.compile(r"l[ae][şn]?|[ıiuü]?[ln]|[dt][ıiuü]r|t")
_WITHOUT = re.compile(r"s([ıiuü])z$")
# "korkma" and "korkmam" are negative in speech, unless the next word makes nouns of them: "gitmem lazım".
_NOUN_OR_NEGATIVE = re.compile(r"m[ae][mn]?$")
_TAKES_A_NOUN = re.compile(r"lazım|gerek|için$|zamanı|sesi|isteği|korkusu|oyunu")

# Spoken endings that the analyser lacks. What is left of a verb is its imperative, which keeps the polarity.
_VERB_ENDING = re.compile(
    r"(y?[ıiuüae]?c[ae]([kğmnz].*)?|y?[ae]l[ıi]m|s[ae]n([ae]|[ıi]z[ae])|s[ae]y[dm].*"
    r"|y?[ıiuüae]y?[ıiuü]m|y?[ae]l[ıi]|m[ae]ğ[ae]|y[ıi]z|y[ıi]n|y[ae]r.*)$"
)
_OTHER_ENDING = re.compile(r"([cç][ıiuü]ğ?[ıiuü]?m|y?l[ae]n|m[ıiuü](s[ıiuü]n|y[ıiuü][mz])?|[dt][ae]n?)$")
_STRETCHED = re.compile(r"(.)\1+")
_LONGEST_WORD = 50


@cache
def _morphology() -> akana.Morphology:
    return akana.Morphology()


def _cost(analysis: Analysis) -> float:
    tags = analysis["morphemes"]
    return (
        0.3 * len(tags)
        - 0.5 * len(analysis["root"])
        + 2 * len(_UNLIKELY.findall("+".join(tags)))
        + (2.0 if analysis["lemma"].endswith(("ma", "me")) else 0.2) * any(tag.startswith("Cop") for tag in tags)
        - 0.7 * ("Neg" in tags)
        - 0.1 * (analysis["primary_pos"] not in _CONTENT)
        + 5 * (analysis["secondary_pos"] in _NAMES)
    )


def _infinitive(stem: str) -> str:
    return stem + ("mak" if re.search(r"[aıou][^eiöü]*$", stem) else "mek")


def _readings(word: str, analysis: Analysis) -> Iterator[Reading]:
    tags, root, lemma = analysis["morphemes"], analysis["root"], lower(analysis["lemma"], "tr")
    if analysis["secondary_pos"] in _NAMES:
        yield Reading(lemma, kind="name")
    elif analysis["primary_pos"] not in _CONTENT:
        yield Reading(lemma, kind="function")
    else:
        if tags[0] == "Verb" and lemma == root and root != "değil":
            lemma = _infinitive(root)
        if {"With", "Without", "Ness", "Agt"} & set(tags[1:2]) and (derived := _DERIVED.match(word, len(root))):
            yield Reading(root + derived[0].replace("ğ", "k"))
        negated = sum(tag in _NEGATIONS for tag in tags) % 2 == 1
        # A derived verb has a meaning of its own: "yenmek" is to win, "yenilmek" to lose.
        if {"Pass", "Caus", "BecomeVerb"} & set(tags[1:2]) and (verb := _NEW_VERB.match(word, len(root))):
            yield Reading(_infinitive(word[: verb.end()]), negated)
        yield Reading(lemma, negated)


def _analyse(word: str, verbs_only: bool = False) -> list[Reading]:
    found = [item for item in _morphology().analyze(word) if not verbs_only or _VERBS & set(item["morphemes"])]
    found.sort(key=lambda item: (_cost(item), item["formatted"]))
    return [reading for item in found if _cost(item) < _cost(found[0]) + 1.5 for reading in _readings(word, item)]


def _respelt(word: str) -> Iterator[list[Reading]]:
    # The analyser lacks the first persons of the negative aorist, and takes "korkmam" and "korkmayız" for nouns.
    third_person, changed = re.subn(r"(?<=..m[ae])(m|y[ıi]z)$", "z", word)
    yield (_analyse(third_person, verbs_only=True) if changed else []) + _analyse(word)
    if spoken_present := re.fullmatch(r"(.+[ıiuü]yo)([mnzl].*|sun.*)?", word):
        yield _analyse(f"{spoken_present[1]}r")
    for start in range(2, len(word)):
        if _VERB_ENDING.fullmatch(word, start):
            # Speech raises a stem's last vowel (oyna, oynuycam) and voices its last consonant (git, gidicem).
            for sound, plain in (("[ıu]$", "a"), ("[iü]$", "e"), ("d$", "t"), ("$", "")):
                yield _analyse(re.sub(sound, plain, word[:start]), verbs_only=True)
    if ending := _OTHER_ENDING.search(word, 2):
        yield _analyse(word[: ending.start()])
    yield _analyse(akana.normalize_informal(word))


@lru_cache(maxsize=100_000)
def readings(word: str) -> tuple[Reading, ...]:
    """The likely readings of a lower-case word, best first; none if it is not Turkish."""
    if len(word) > _LONGEST_WORD:
        return ()
    if "'" in word:  # only names and numbers take their endings after an apostrophe
        return (Reading(word.partition("'")[0], kind="name"),)
    # Typed without Turkish letters ("uzgunum"), or drawn out ("çoook").
    spellings = dict.fromkeys((word, akana.deasciify(akana.asciify(word)), _STRETCHED.sub(r"\1", word)))
    attempts = (found for spelling in spellings for found in _respelt(spelling) if found and found[0].kind != "name")
    found = next(attempts, None) or _analyse(word)
    # "mutsuz" is "mutlu" negated, for a lexicon that lists only that.
    opposites = [Reading(_WITHOUT.sub(r"l\1", item.lemma), True) for item in found if _WITHOUT.search(item.lemma)]
    return tuple(dict.fromkeys(found + opposites))


def read_clause(words: list[str]) -> list[tuple[Reading, ...]]:
    found = [readings(word) for word in words]
    for index, (word, following) in enumerate(pairwise(words)):
        if _NOUN_OR_NEGATIVE.search(word) and _TAKES_A_NOUN.match(following):
            found[index] = tuple(reading._replace(negated=False) for reading in found[index])
    return found
