"""Lemmas and polarity of Turkish words, from the akana analyser, with the forms of everyday speech."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import Any

import akana

from playlens.text.files import grammar_lists, lexicon_rows
from playlens.text.words import Reading, lower

Analysis = dict[str, Any]

_NEGATIONS = {"Neg", "NegAbil", "Without", "WithoutHavingDoneSo"}
_CONTENT = {"Noun", "Adj", "Verb", "Adv", "Interj", "Dup"}
_VERBS = {"Verb", "BecomeVerb"}
_NAMES = {"Prop", "Abbrv"}
# Grammatical, and rarely meant: "kızmadım" is not "I was to my girl".
_UNLIKELY = re.compile(r"(ActN|Dat|Acc|P\d..)\+Cop|NounToVerb|Dev")
_DERIVES = re.compile(r"Pass|Caus|Recip|Refl|Agt|With(out)?\b|Ness|Dim|Verb|Dev")
_DERIVED = re.compile(r"(?:s[ıiuü]z|l[ıiuü][kğ]|l[ıiuü]|[cç][ıiuü])+")
_NEW_VERB = re.compile(r"l[ae][şn]?|[ıiuü]?[ln]|[dt][ıiuü]r|[ıiuü]?t")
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
_TWINS = {"c": "cç", "g": "gğ", "i": "iı", "o": "oö", "s": "sş", "u": "uü"}
_MOST_TWINS = 9
_COMMON = frozenset(grammar_lists("tr")["common"])
_RESPELLINGS = [(re.compile(pattern), plain) for pattern, plain in grammar_lists("tr")["respellings"].items()]


@cache
def _morphology() -> akana.Morphology:
    return akana.Morphology()


def _infinitive(stem: str) -> str:
    return stem + ("mak" if re.search(r"[aıou][^eiöü]*$", stem) else "mek")


def _lemma(analysis: Analysis) -> str:
    lemma = lower(analysis["lemma"], "tr")
    is_stem = analysis["morphemes"][0] == "Verb" and lemma == analysis["root"] and lemma != "değil"
    return _infinitive(lemma) if is_stem else lemma


def _cost(analysis: Analysis) -> float:
    """The analyser does not rank. A long or everyday root with few endings is the likeliest."""
    tags = analysis["morphemes"]
    return (
        0.3 * len(tags)
        - 0.5 * len(analysis["root"])
        - 1.6 * (_lemma(analysis) in _COMMON and not _DERIVES.search("+".join(tags[1:])))
        + 1.5 * analysis["lemma"].endswith(("acak", "ecek"))  # "kıracak" is "will break" sooner than a nutcracker
        + 0.8 * (tags == ["Verb", "Imp", "A2sg"])
        + 2 * len(_UNLIKELY.findall("+".join(tags)))
        + (2.0 if analysis["lemma"].endswith(("ma", "me")) else 0.2) * any(tag.startswith("Cop") for tag in tags)
        - 0.7 * ("Neg" in tags)
        - 0.1 * (analysis["primary_pos"] not in _CONTENT)
        + 5 * (analysis["secondary_pos"] in _NAMES)
    )


def _readings(word: str, analysis: Analysis) -> Iterator[Reading]:
    tags, root, lemma = analysis["morphemes"], analysis["root"], _lemma(analysis)
    if analysis["secondary_pos"] in _NAMES:
        yield Reading(lemma, kind="name")
    elif analysis["primary_pos"] not in _CONTENT:
        yield Reading(lemma, kind="function")
    else:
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
    likely = [item for item in found if _cost(item) < _cost(found[0]) + 1.5]
    names = [item for item in found if item["secondary_pos"] == "Prop" and len(item["root"]) >= len(found[0]["root"])]
    return [reading for item in likely + names for reading in _readings(word, item)]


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


@cache
def _known_lemmas() -> frozenset[str]:
    lists = grammar_lists("tr")
    grammar = (word for name in ("function", "negators", "intensifiers", "clause_openers") for word in lists[name])
    return frozenset([*grammar, *(row[0] for row in lexicon_rows("tr"))])


def _is_known(found: list[Reading]) -> bool:
    return any(item.kind != "name" and item.lemma in _known_lemmas() for item in found)


def _restored(word: str) -> list[Reading]:
    """The readings of the everyday words that look like this one without their Turkish letters, best first."""
    plain = akana.asciify(word)
    if sum(letter in _TWINS for letter in plain) > _MOST_TWINS:
        return []
    spellings = map("".join, product(*(_TWINS.get(letter, letter) for letter in plain)))
    costs = {
        spelling: min(map(_cost, analyses))
        for spelling in spellings
        if (analyses := _morphology().analyze(spelling)) and _is_known(_analyse(spelling))
    }
    return [item for spelling in sorted(costs, key=costs.__getitem__) for item in next(_respelt(spelling))]


@lru_cache(maxsize=100_000)
def readings(word: str, plain_letters: bool = False) -> tuple[Reading, ...]:
    """The likely readings of a lower-case word, best first; none if it is not Turkish.

    Among `plain_letters`, a rare word is taken for an everyday one that was typed without its Turkish letters.
    """
    if len(word) > _LONGEST_WORD:
        return ()
    if "'" in word:  # only names and numbers take their endings after an apostrophe
        return (Reading(word.partition("'")[0], kind="name"),)
    for pattern, usual in _RESPELLINGS:
        if match := pattern.fullmatch(word):
            word = match.expand(usual)
    own = _analyse(word)
    found = _restored(word) if plain_letters and not _is_known(own) else []
    found += [item for item in own if found and item.kind == "name"]
    spellings = dict.fromkeys((word, akana.deasciify(akana.asciify(word)), _STRETCHED.sub(r"\1", word)))  # "çoook"
    attempts = (tried for spelling in spellings for tried in _respelt(spelling) if tried and tried[0].kind != "name")
    found = found or next(attempts, own)
    # "mutsuz" is "mutlu" negated, for a lexicon that lists only that.
    opposites = [Reading(_WITHOUT.sub(r"l\1", item.lemma), True) for item in found if _WITHOUT.search(item.lemma)]
    return tuple(dict.fromkeys(found + opposites))


def is_everyday_verb(reading: Reading) -> bool:
    return reading.lemma in _COMMON and reading.lemma.endswith(("mak", "mek"))


def read_clause(words: list[str]) -> list[tuple[Reading, ...]]:
    plain_letters = "".join(words).replace("ı", "i").isascii()  # "IYI" is lower-cased to "ıyı"
    found = [readings(word, plain_letters) for word in words]
    for index, (word, following) in enumerate(pairwise(words)):
        if _NOUN_OR_NEGATIVE.search(word) and _TAKES_A_NOUN.match(following):
            found[index] = tuple(reading._replace(negated=False) for reading in found[index])
    return found
