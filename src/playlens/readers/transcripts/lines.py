"""Takes one typed line apart: its time, its speaker and its words, or the segment that it heads."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from playlens.readers.cells import fold, spellings
from playlens.readers.times import read_time
from playlens.readers.transcripts.turns import Segment

KINDS = spellings(
    {
        "play": "play_activity oyun",
        "pre-play": "pre-play_activity oyun_öncesi ön_oyun",
        "non-play": "non-play_activity oyun_dışı",
        "interruption": "play_interruption kesinti",
    }
)

_CLOCK = r"\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,3})?"
_DOTTED = r"\d{1,3}(?:\.\d\d){1,2}"
_TO = r"\s*(?:-->|[-–—])\s*"
_STAMP = re.compile(
    rf"[\[(<{{#]\s*({_CLOCK}|{_DOTTED})(?:{_TO}({_CLOCK}|{_DOTTED}))?\s*[\])>}}#]"
    rf"|({_CLOCK}|{_DOTTED})(?:(?:{_TO}|\s+)({_CLOCK}))?(?![^\s|:–—-])"
)
_BULLET = re.compile(r"(?:[-–—•·>]+\s*|\*\s+|\d{1,5}[.)]?\s+)?")
_NAME = r"[*_]{0,2}(?P<name>[^\W\d_][\w.'’ -]{0,39}?)[*_]{0,2}"
_ASIDE = r"\s*(?P<aside>(?:(?:\([^()]*\)|\[[^\[\]]*\])\s*){0,2})"
_AFTER = rf"(?:\s(?P<time>{_CLOCK}(?:\s+{_CLOCK})?))?"
_LABEL = re.compile(rf"{_NAME}{_ASIDE}{_AFTER}\s*(?P<sign>(?!(?<=\d):\d)[:：](?!//)|\t(?!\s*[:\d]))(?:\*\*|__)?")
_LOOSE_LABEL = re.compile(rf"{_NAME}{_ASIDE}{_AFTER}\s*(?P<sign>[;=–—)\t-] ?|$)")
_SEGMENT = r"(?:segment|b[öo]l[üu]m|k[ıiİ]s[ıiİ]m|kesit|part)"
_HEADING = re.compile(
    rf"[\W_]*(?P<before>(?:[\w-]+ ){{0,2}}?)"
    rf"(?:{_SEGMENT}[\s_:#-]*(?:no\W*)?(\d{{1,4}})(?!\d)|(\d{{1,4}})\.?\s*{_SEGMENT}\b)"
    r"(?P<after>.*)",
    re.IGNORECASE,
)
_LABEL_WITHIN = 160  # characters


@lru_cache(maxsize=2**14)
def _seconds(time: str) -> float:
    return read_time(time if ":" in time else time.replace(".", ":")).seconds


class Stamp(NamedTuple):
    start: str
    end: str | None
    bracketed: bool

    def seconds(self) -> tuple[float, float | None]:
        """In a transcript 01.05 is a minute and five seconds. ValueError for a time such as 01:75."""
        return _seconds(self.start), _seconds(self.end) if self.end else None


class Label(NamedTuple):
    name: str
    sign: str  # what follows the name; nothing, when the name has the line to itself
    stamp: Stamp | None
    text: str


def _as_stamp(match: re.Match[str]) -> Stamp:
    return Stamp(match[1] or match[3], match[2] or match[4], bool(match[1]))


def split_stamp(line: str) -> tuple[Stamp | None, str]:
    """The time that opens a line, after any bullet or line number, and the rest."""
    bullet = _BULLET.match(line)
    rest = line[bullet.end() :] if bullet else line
    if match := _STAMP.match(rest):
        return _as_stamp(match), rest[match.end() :].lstrip(" \t|:–—-")
    return None, rest


def split_label(line: str, loosely: bool = False) -> Label | None:
    """What stands before a colon or tab, if it could be a name. `loosely`: before a dash or the like instead."""
    if not (match := (_LOOSE_LABEL if loosely else _LABEL).match(line[:_LABEL_WITHIN])):
        return None
    aside, text = match["aside"], line[match.end() :].strip()
    stamp = None
    if timed := _STAMP.search(match["time"] or aside):
        stamp, aside = _as_stamp(timed), _STAMP.sub("", aside)
    elif (timed := _STAMP.match(text)) and timed[1]:
        stamp, text = _as_stamp(timed), text[timed.end() :]
    return Label(match["name"].strip(), match["sign"], stamp, f"{aside} {text}".strip())


def read_heading(text: str, line: int | None) -> Segment | None:
    """Such as "Segment 2", "## 2. Bölüm (oyun dışı)" or "Segment 2: play, 10:00-25:00"."""
    if len(text) > _LABEL_WITHIN:
        return None
    stamp = _STAMP.search(text)
    if not (match := _HEADING.fullmatch(_STAMP.sub(" ", text))):
        return None
    before, after = fold(match["before"]), match["after"].strip()
    kinds = [KINDS.get(fold(part)) for part in (before, after, *re.split(r"[,:;()\[\]]| [-–—] ", after))]
    kind = next(filter(None, kinds), None)
    # Words that run on, as in "bölüm 2 çok güzeldi", are speech.
    if (before and before not in KINDS) or (re.match(r"[\w'’,]", after) and not kind):
        return None
    heading = Segment(int(match[2] or match[3]), line, kind or "play")
    with suppress(ValueError):  # the first turn's time stands in for one that cannot be read
        heading.start_s, heading.end_s = _as_stamp(stamp).seconds() if stamp else (None, None)
    return heading
