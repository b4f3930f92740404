"""Recognises what stands above a typed transcript: a block of fields such as "Tarih: 03.04.2016"."""

import re

from playlens.readers.cells import fold
from playlens.readers.transcripts.lines import Label, read_heading, split_label, split_stamp
from playlens.readers.transcripts.speakers import Speakers

_FIELD_WORDS = re.compile(
    "seans|session|oturum|tarihi?|date|saati?|time|zaman|start|sure(si)?|duration|yer|place|location|yasi?|age|baslik"
    "|title|desifre|transcri(pt|ber|bed|ption)|transkript|katilimcilar|participants|dosya|file|kayit|recording|source"
    "|exported|generated|no|id|kodu?|code|adi?|name"
)
_LONGEST = 20  # lines


def is_field(line: str, speakers: Speakers) -> bool:
    """Also true of the header row of a table in Word."""
    label = split_label(line)
    if label is None or speakers.role(label.name):
        return False
    is_header = label.sign == "\t" and fold(label.name) in ("speaker", "konusmaci")
    return is_header or any(_FIELD_WORDS.fullmatch(fold(word)) for word in label.name.split())


def _introduces(label: Label) -> bool:
    """As "Terapist: Işıl Kaya" does."""
    words = label.text.split()
    named = all(not word[0].islower() and word[-1] not in "?!…" for word in words) and not label.text.endswith(".")
    return named and len(label.name) > 3 and len(words) <= 3 and label.stamp is None


def title_length(lines: list[str], speakers: Speakers) -> int:
    """How many lines to pass over. Who takes part is told from speech only when set off in a block with fields."""
    length, has_field = 0, False
    introduced: set[str] = set()
    for n, line in enumerate(line.strip() for line in lines[:_LONGEST]):
        stamp, rest = split_stamp(line)
        label = split_label(rest)
        talk_begins = bool(stamp or read_heading(line, n))
        if talk_begins or not fold(line):
            length = n if has_field else length
            if talk_begins or introduced:
                break
            has_field = False
        elif is_field(rest, speakers):
            has_field = True
        elif label and _introduces(label) and label.name not in introduced and speakers.role(label.name):
            introduced.add(label.name)
        elif label or ((loose := split_label(rest, loosely=True)) and speakers.role(loose.name)):
            break
    return length
