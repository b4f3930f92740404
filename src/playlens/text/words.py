"""Cuts text into clauses and words."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

Language = Literal["tr", "en"]

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_CLAUSE_MARK = re.compile(r"[.,;:!?…()\[\]\n—–]|\s-|--")
_SENTENCE_MARK = re.compile(r"[^\s,;&/]|\n")
_APOSTROPHES = str.maketrans("’‘ʼ´`", "'''''")
_TURKISH_LETTERS = str.maketrans("IİâîûÂÎÛ", "ıiaiuaiu")


@dataclass(frozen=True)
class Word:
    text: str  # in lower case
    start: int
    end: int
    clause: int
    titled: bool  # has a capital first letter
    opens_sentence: bool


class Reading(NamedTuple):
    """One way to take a word."""

    lemma: str
    negated: bool = False
    kind: Literal["content", "function", "name"] = "content"


def lower(text: str, language: Language) -> str:
    if language == "tr":
        text = text.translate(_TURKISH_LETTERS)
    # Lower-casing İ by English rules leaves a loose dot behind.
    return text.lower().replace("i\u0307", "i")


def normalise(text: str, language: Language) -> str:
    """One spelling for composed letters and apostrophes. The encoder reads capitals badly, so shouting loses them."""
    text = unicodedata.normalize("NFC", text).translate(_APOSTROPHES).replace("i\u0307", "i")
    if language == "en":  # "US" is not "us"
        return lower(text, "en") if text.isupper() else text
    return _WORD.sub(lambda word: lower(word[0], "tr") if word[0][1:].isupper() else word[0], text)


def split_words(text: str, language: Language) -> list[Word]:
    """The words of a normalised text."""
    words: list[Word] = []
    clause = 0
    for match in _WORD.finditer(text):
        gap = text[words[-1].end : match.start()] if words else "."
        clause += bool(_CLAUSE_MARK.search(gap))
        titled = match[0].partition("'")[0].istitle()
        words.append(Word(lower(match[0], language), *match.span(), clause, titled, bool(_SENTENCE_MARK.search(gap))))
    return words


def as_entry(text: str, language: Language) -> str:
    """A word or phrase as lexicons and stop lists are keyed."""
    return " ".join(word.text for word in split_words(normalise(text, language), language))
