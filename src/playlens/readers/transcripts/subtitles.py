"""SubRip and WebVTT subtitles."""

import html
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from playlens.problems import InputError
from playlens.readers.grids import tidy
from playlens.readers.text import read_lines
from playlens.readers.times import read_time
from playlens.readers.transcripts.lines import read_heading, split_label
from playlens.readers.transcripts.speakers import Speakers
from playlens.readers.transcripts.turns import MOST_TURNS, Transcript, Turn
from playlens.readers.transcripts.typed import is_a_name

Cue = tuple[float, float, str]

_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_MARKUP = re.compile(r"</?(?:[biuvc]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_TIMES = re.compile(r"\d[\w:.,]*\s*[-–—]+\s?>|\d+:\d\d\S*\s+\S{1,3}\s+\d+:\d\d:\d\d[.,]")
_OTHER_BLOCK = re.compile(r"\s*(NOTE|STYLE|REGION)(\s|$)")
_DASH = re.compile(r"(?:[-–—]|>>)\s*")
_BRACKETED = re.compile(r"[\[(]([^\[\]()]{1,40})[\])]:?\s*(.*)")


def _speaker_and_text(line: str, speakers: Speakers, afresh: bool) -> tuple[str | None, str]:
    voice = _VOICE.search(line)
    line = html.unescape(_MARKUP.sub("", line)).strip()
    line = line[dash.end() :] if (dash := _DASH.match(line)) else line
    if voice:
        return html.unescape(voice[1]).strip(), line
    if (label := split_label(line)) and (speakers.role(label.name) or is_a_name(label.name, afresh=afresh)):
        return label.name, label.text
    if (bracketed := _BRACKETED.fullmatch(line)) and speakers.role(bracketed[1]):
        return bracketed[1], bracketed[2]
    return None, line


def add_cue(transcript: Transcript, cue: Turn, speakers: Speakers) -> None:
    """A cue may hold several turns. A name holds until the next one, or until a dash marks a change of speaker."""
    turn = None
    for line in filter(str.strip, cue.text.replace("<v", "\n<v").split("\n")):
        speaker, text = _speaker_and_text(line, speakers, afresh=turn is None)
        changes = bool(_DASH.match(_MARKUP.sub("", line).strip()))
        if not speaker and (heading := read_heading(text, cue.line)):
            transcript.headings.append(heading)
        elif turn and not speaker and not changes:
            turn.text += f" {text}"
        elif speaker or text:
            same = transcript.turns[-1].speaker if transcript.turns and not changes else None
            transcript.add(turn := Turn(speaker or same, text, cue.line, cue.start_s, cue.end_s))


def _srt_cues(block: str) -> list[Cue]:
    import pysubs2

    events = pysubs2.SSAFile.from_string(block, format_="srt", keep_html_tags=True)
    return [(event.start / 1000, event.end / 1000, event.text.replace("\\N", "\n")) for event in events]


def _vtt_cues(block: str) -> list[Cue]:
    import webvtt

    captions = webvtt.from_string(f"WEBVTT\n\n{block}").captions
    return [(read_time(cue.start).seconds, read_time(cue.end).seconds, cue.raw_text) for cue in captions]


def _own_lines(body: list[str], is_last: bool) -> list[str]:
    """What stands between two lines of times, less the next cue's number or name and WebVTT's other blocks."""
    if not is_last and body and (body[-1].isdigit() or body[-2:-1] == [""]):
        body = body[:-1]
    blocks = "\n".join(body).split("\n\n")
    return [line for block in blocks if not _OTHER_BLOCK.match(block) for line in block.split("\n") if line]


def _read(path: Path, speakers: Speakers, parse: Callable[[str], list[Cue]]) -> Transcript:
    """The libraries pass over a cue that they cannot read. Given one cue at a time, they show which."""
    transcript = Transcript(path)
    lines = [tidy(line) for line in read_lines(path)]
    starts = [n for n, line in enumerate(lines) if _TIMES.match(line)]
    if len(starts) > MOST_TURNS:
        raise InputError(path, f"has more than the limit of {MOST_TURNS:,} cues")
    if not starts and any(line and not line.startswith("WEBVTT") for line in lines):
        raise InputError(path, "has no line of times such as 00:01:05,000 --> 00:01:08,000")
    for start, following in pairwise([*starts, len(lines)]):
        if not (body := _own_lines(lines[start + 1 : following], following == len(lines))):
            continue
        try:
            # The closing number stands in for the next cue's, so that a spoken "5" is not taken for that.
            ((start_s, end_s, text),) = parse("\n".join([lines[start], *body, "", "0"]))
        except Exception as error:
            raise InputError(path, "this cue's times cannot be read", start + 1) from error
        add_cue(transcript, Turn(None, text, start + 1, start_s, end_s), speakers)
    return transcript


def read_srt(path: Path, speakers: Speakers) -> Transcript:
    return _read(path, speakers, _srt_cues)


def read_vtt(path: Path, speakers: Speakers) -> Transcript:
    return _read(path, speakers, _vtt_cues)
