"""ELAN and Praat files, which keep a tier per speaker."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from playlens.problems import InputError
from playlens.readers.text import read_bytes, read_text
from playlens.readers.transcripts.lines import read_heading, split_label
from playlens.readers.transcripts.speakers import Speakers
from playlens.readers.transcripts.subtitles import add_cue
from playlens.readers.transcripts.turns import Transcript, Turn


class _Tier(NamedTuple):
    name: str
    participant: str
    turns: list[Turn]


def _names_its_speakers(tier: _Tier, speakers: Speakers) -> bool:
    labels = filter(None, (split_label(turn.text) for turn in tier.turns))
    return not speakers.role(tier.name) and any(speakers.role(label.name) for label in labels)


def _from_tiers(path: Path, tiers: list[_Tier], speakers: Speakers) -> Transcript:
    transcript = Transcript(path)
    for tier in tiers:
        turns = sorted((turn for turn in tier.turns if turn.text.strip()), key=lambda turn: turn.start_s or 0)
        headings = [(read_heading(turn.text, None), turn) for turn in turns]
        if not speakers.role(tier.name) and all(heading for heading, _ in headings):
            for heading, turn in headings:
                if heading:
                    heading.start_s, heading.end_s = turn.start_s, turn.end_s
                    transcript.headings.append(heading)
        elif _names_its_speakers(tier, speakers):
            cues = Transcript(path)
            for turn in turns:
                add_cue(cues, turn, speakers)
            transcript.turns += cues.turns
        else:
            transcript.declared[tier.name] = tier.participant
            transcript.turns += turns
    transcript.turns.sort(key=lambda turn: turn.start_s or 0)
    return transcript


def _seconds(milliseconds: int | None) -> float | None:
    return None if milliseconds is None else milliseconds / 1000


def read_elan(path: Path, speakers: Speakers) -> Transcript:
    from pympi import Eaf

    read_bytes(path)  # for the size limit; XML names its own encoding
    try:
        document = Eaf(str(path), suppress_version_warning=True)
        annotations = {name: document.get_annotation_data_for_tier(name) for name in document.get_tier_names()}
    except Exception as error:
        raise InputError(path, "is not an ELAN file that can be read; open it in ELAN and save it again") from error
    tiers = []
    for name, spans in annotations.items():
        about = document.get_parameters_for_tier(name)
        # A dependent tier holds codes or a translation, unless its parent only marks the times.
        if any(
            (span[2] or "").strip() for span in annotations.get(about.get("PARENT_REF"), ())
        ) and not speakers.chosen(name):
            continue
        turns = [Turn(name, text or "", None, _seconds(start), _seconds(end)) for start, end, text, *_ in spans]
        tiers.append(_Tier(name, about.get("PARTICIPANT") or about.get("PARENT_REF") or "", turns))
    return _from_tiers(path, tiers, speakers)


def _interval_tier(tier: dict[str, Any]) -> _Tier:
    name = tier["name"]
    return _Tier(name, "", [Turn(name, said, None, float(start), float(end)) for start, end, said in tier["entries"]])


def read_textgrid(path: Path, speakers: Speakers) -> Transcript:
    from praatio.utilities.textgrid_io import parseTextgridStr

    text = read_text(path)
    try:
        found = parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
        tiers = [_interval_tier(tier) for tier in found if tier["class"] == "IntervalTier"]
    except Exception as error:
        raise InputError(path, "is not a TextGrid that can be read; save it from Praat as a text file") from error
    promised = [int(size) for size in re.findall(r"(?m)^[ \t]*(?:\w+: )?size ?= ?(\d{1,9})", text)]
    if promised and promised != [len(found), *(len(tier["entries"]) for tier in found)]:
        raise InputError(path, "has fewer tiers or intervals than it says; it may have been cut short")
    return _from_tiers(path, tiers, speakers)
