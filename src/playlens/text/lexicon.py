"""A language's rated words and its grammar lists, and how the words of a clause are found in them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from playlens.text import english, turkish
from playlens.text.files import grammar_lists, lexicon_rows
from playlens.text.words import Language, Reading, Word, as_entry

Rating = tuple[float, float | None]  # valence and arousal, -1 to 1
_MORPHOLOGY = {"tr": turkish, "en": english}


@dataclass
class Term:
    """A word, or the words of a phrase, as found in the lists."""

    places: list[int]  # among the utterance's words
    lemma: str | None
    source: str
    negated: bool = False
    rating: Rating | None = None
    strength: float = 1.0


class Grammar:
    def __init__(self, language: Language) -> None:
        lists = grammar_lists(language)
        self.negation_looks: int = lists["negation_looks"]
        self.article: str | None = lists.get("article")
        self.intensifiers: dict[str, float] = lists["intensifiers"]
        self.negators, self.light, self.links = set(lists["negators"]), set(lists["light"]), set(lists["links"])
        self.clause_openers, self.interjections = set(lists["clause_openers"]), set(lists["interjections"])
        self.stop, self.modifiers = set(lists["stop"]), set(lists.get("modifiers", ()))
        self.neither_nor: list[str] = lists.get("neither_nor", [])
        self.unrated = {*lists["function"], *self.negators, *self.links, *self.clause_openers, self.article}


@cache
def built_in_ratings(language: Language) -> dict[str, Rating]:
    """Arousal is the less certain rating, so it is averaged with the word head's, which has learnt from people's."""
    return {
        word: ((float(valence) - 5) / 4, (float(arousal) + float(estimated or arousal) - 10) / 8)
        for word, valence, arousal, estimated in lexicon_rows(language)
    }


def _keyed(ratings: Sequence[tuple[str, Rating]], language: Language) -> dict[str, Rating]:
    """A word that is rated more than once gets the mean."""
    groups = defaultdict(list)
    for word, rating in ratings:
        groups[as_entry(word, language)].append(rating)
    keyed = {}
    for entry, group in groups.items():
        arousals = [arousal for _, arousal in group if arousal is not None]
        valence = sum(valence for valence, _ in group) / len(group)
        keyed[entry] = (valence, sum(arousals) / len(arousals) if arousals else None)
    return keyed


class Lexicon:
    """A user's ratings replace the built-in ones, and then nothing is estimated."""

    def __init__(
        self,
        language: Language,
        ratings: Sequence[tuple[str, Rating]] | None = None,
        stop_list: Collection[str] | None = None,
    ) -> None:
        self.language = language
        self.grammar = Grammar(language)
        self.estimates = ratings is None
        self.ratings: Mapping[str, Rating] = (
            built_in_ratings(language) if ratings is None else _keyed(ratings, language)
        )
        self.stop = self.grammar.stop if stop_list is None else {as_entry(word, language) for word in stop_list}
        self._morphology = _MORPHOLOGY[language]
        self._listed = {*self.ratings, *self.stop, *self.grammar.unrated, *self.grammar.intensifiers}
        self._phrases = defaultdict(list)
        phrases = (entry for entry in self._listed | self.grammar.interjections if entry and " " in entry)
        for phrase in sorted(phrases, key=lambda entry: (-entry.count(" "), entry)):
            forms = self._phrase_forms(phrase)
            for form in forms[0]:
                self._phrases[form].append((phrase, forms))

    def _phrase_forms(self, phrase: str) -> list[set[str]]:
        """Turkish idioms change their person on both words: "canı sıkılmak", "canım sıkılıyor"."""
        words = phrase.split()
        if self.language == "tr" and phrase.endswith(("mak", "mek")):
            return [{word, *(reading.lemma for reading in turkish.readings(word)[:1])} for word in words]
        return [{word} for word in words]

    def _match(self, wanted: list[set[str]], forms: list[list[str]], start: int) -> list[int]:
        """Where a phrase's words are, if they all follow. An intensifier may come between: "canım çok sıkıldı"."""
        places = [start]
        for options in wanted[1:]:
            place = places[-1] + 1
            if place < len(forms) and forms[place][0] in self.grammar.intensifiers.keys() - options:
                place += 1
            if place >= len(forms) or options.isdisjoint(forms[place]):
                return []
            places.append(place)
        return places

    def _term(self, places: list[int], entry: str, negated: bool) -> Term:
        if entry in self.stop:
            return Term(places, entry, "stop", negated)
        if entry in self.grammar.unrated or entry not in self.ratings:
            return Term(places, entry, "function", negated)
        return Term(places, entry, "listed", negated, self.ratings[entry])

    def _is_name(self, word: Word, readings: Sequence[Reading]) -> bool:
        if word.text in self.stop:
            return False
        marked = word.titled and not word.opens_sentence
        may_be_name = any(reading.kind == "name" for reading in readings)
        if self.language == "tr" and marked and (may_be_name or not readings or word.text in self.ratings):
            return True  # Barış, Umut and Sevgi are children too
        if word.text in self._listed:
            return False
        if self.language == "en":
            return (marked or may_be_name) and not any(reading.lemma in self._listed for reading in readings)
        return may_be_name and (readings[0].kind == "name" or (word.titled and readings[0].lemma not in self._listed))

    def _single(self, place: int, word: Word, readings: Sequence[Reading], closes_clause: bool) -> Term:
        if self._is_name(word, readings):
            return Term([place], None, "name")
        # Turkish ends on its verb: "yarın gelir" is "will come", and "gelir" alone is "income".
        is_verb = closes_clause and self.language == "tr" and any(map(turkish.is_everyday_verb, readings[:1]))
        if (word.text in self._listed and not is_verb) or any(letter.isdigit() for letter in word.text):
            return self._term([place], word.text, False)
        for reading in readings:
            if reading.kind == "function" or (reading.kind == "content" and reading.lemma in self._listed):
                return self._term([place], reading.lemma, reading.negated)
        if not readings:
            return Term([place], None, "unknown")
        return Term([place], readings[0].lemma, "unknown", readings[0].negated)

    def _terms(self, words: Sequence[Word], first: int) -> Iterator[Term]:
        readings = self._morphology.read_clause([word.text for word in words])
        forms = [[word.text, *(item.lemma for item in found)] for word, found in zip(words, readings, strict=True)]
        taken: set[int] = set()
        for start, word in enumerate(words):
            if start in taken:
                continue
            candidates = (candidate for form in forms[start] for candidate in self._phrases.get(form, ()))
            matches = [
                (places, phrase) for phrase, wanted in candidates if (places := self._match(wanted, forms, start))
            ]
            if matches:
                places, phrase = max(matches, key=lambda match: len(match[0]))
                taken.update(places)
                head = phrase.rpartition(" ")[2]
                negated = next((item.negated for item in readings[places[-1]] if item.lemma == head), False)
                yield self._term([first + place for place in places], phrase, negated)
            else:
                yield self._single(first + start, word, readings[start], closes_clause=0 < start == len(words) - 1)

    def look_up(self, words: Sequence[Word]) -> list[list[Term]]:
        """An utterance's terms, clause by clause. An unknown term has a lemma if it is a real word."""
        clauses: list[list[Term]] = []
        for _, group in groupby(enumerate(words), key=lambda pair: pair[1].clause):
            places, clause = zip(*group, strict=True)
            clauses.append([])
            for term in self._terms(clause, places[0]):
                if term.lemma in self.grammar.clause_openers:
                    clauses.append([])
                clauses[-1].append(term)
        return clauses


@cache
def built_in_lexicon(language: Language) -> Lexicon:
    return Lexicon(language)
