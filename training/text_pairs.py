"""Sentences with and without negation, made by putting the lexicons' charged words into frames."""

import random
import re
import tomllib

import akana
import polars as pl
from text_data import OWN_DATA

from playlens.text.lexicon import Grammar, built_in_ratings
from playlens.text.rules import adjusted
from playlens.text.words import Language

_VOWELS = "aıoueiöü"
_HIGH = dict(zip(_VOWELS, "ııuuiiüü", strict=True))
_SENTENCE_SCALE = 0.65  # EmoBank's raters stay nearer to neutral than the raters of single words


def attach(stem: str, ending: str) -> str:
    """Turkish harmony: A, I and D follow the stem, and Y is a y between two vowels."""
    if ending.startswith("Iyor") and stem[-1] in _VOWELS:
        stem = stem[:-1]
    if ending[:1] in ("I", "Y") and stem.endswith((" et", "ybet", "hvet", "ffet", "sset", "ddet", "şfet", "git")):
        stem = stem[:-1] + "d"
    for letter in ending:
        vowel = re.findall(f"[{_VOWELS}]", stem)[-1]
        stem += {
            "A": "a" if vowel in "aıou" else "e",
            "I": _HIGH[vowel],
            "D": "t" if stem[-1] in "fstkçşhp" else "d",
            "Y": "y" if stem[-1] in _VOWELS else "",
        }.get(letter, letter)
    return stem


def _fill(frame: str, word: str) -> str:
    """{} is the word, and {DIm} the word with that ending."""
    return re.sub(r"\{(\w*)\}", lambda slot: attach(word, slot[1]), frame)


def charged_words(language: Language, frames: dict) -> dict[str, list[str]]:
    if language == "en":
        return {kind: words.split() for kind, words in frames["words"].items()}
    morphology, grammar = akana.Morphology(), Grammar("tr")
    words: dict[str, list[str]] = {"verb": [], "adjective": [], "noun": []}
    for word, (valence, _) in built_in_ratings("tr").items():
        if abs(valence) >= 0.5 and word not in grammar.stop | grammar.interjections:
            parts = {item["primary_pos"] for item in morphology.analyze(word) if item["lemma"] == word}
            if word.endswith(("mak", "mek")) and not parts - {"Verb"}:
                words["verb"].append(word)
            elif "Adj" in parts or word.endswith(("lı", "li", "lu", "lü")):
                words["adjective"].append(word)
            elif "Noun" in parts:
                words["noun"].append(word)
    return words


def framed_pairs(language: Language, count: int) -> pl.DataFrame:
    """In the columns of play_sentences.csv, on a scale of -1 to 1."""
    frames = tomllib.loads((OWN_DATA / "negation_frames.toml").read_text(encoding="utf-8"))[language]
    words, ratings, rng = charged_words(language, frames), built_in_ratings(language), random.Random(0)
    rows = []
    for kind in rng.choices(["verb", "adjective", "noun"], [5, 4, 1], k=count):
        word, opening = rng.choice(words[kind]), rng.choice(frames["openings"])
        stem = word[:-3] if (language, kind) == ("tr", "verb") else word
        plain, negated = (opening + _fill(frame, stem) for frame in rng.choice(frames[kind]).split("|"))
        if rng.random() < 0.7:
            upper = akana.to_turkish_upper if language == "tr" else str.upper
            plain, negated = (f"{upper(text[0])}{text[1:]}." for text in (plain, negated))
        if rng.random() < 0.1:
            plain, negated = akana.asciify(plain), akana.asciify(negated)
        valence, arousal = ratings[word]
        negated_valence = adjusted(ratings[word], negated=True, strength=1)[0]
        scaled = (_SENTENCE_SCALE * valence, 0.15 + 0.3 * (arousal or 0), _SENTENCE_SCALE * negated_valence)
        rows.append((language, plain, *scaled[:2], negated, scaled[2]))
    return pl.DataFrame(
        rows, ["language", "text", "valence", "arousal", "negated_text", "negated_valence"], orient="row"
    )
