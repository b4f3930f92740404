"""CHAT, the format of CLAN and CHILDES."""

import re
from pathlib import Path

from playlens.problems import InputError
from playlens.readers.text import read_lines
from playlens.readers.transcripts.lines import read_heading
from playlens.readers.transcripts.speakers import Speakers
from playlens.readers.transcripts.spoken import spoken
from playlens.readers.transcripts.turns import Transcript, Turn

_TIME_MARK = re.compile(r"\x15[^\x15]*?(\d+)_(\d+)\x15")
_GEM = re.compile(r"@(?:Bg|G):\s*(.*)")
# Within words: compounds, lengthening, pauses, stress and overlap marks. As words: terminators such as +...
_WORD_MARKS = re.compile(r"(?<!\S)\+\S*|[:^ˈˌ↑↓⌈⌉⌊⌋‡„]")


def _records(transcript: Transcript, lines: list[str]) -> list[tuple[int, list[str]]]:
    """Each header, utterance and dependent tier, with its wrapped lines and its line number."""
    records: list[tuple[int, list[str]]] = []
    for number, line in enumerate(lines, 1):
        if re.match(r"\s*(@|[*%][^\s:]+\s*:)", line):
            records.append((number, [line.strip()]))
        elif records and re.match(r"\*|[A-Z]{3}:", line):
            transcript.note(number, "an utterance must begin as in *CHI:, so this line was left out", "error")
        elif records:
            records[-1][1].append(line.strip())
    return records


def read_chat(path: Path, _speakers: Speakers) -> Transcript:
    from rustling.chat import CHAT

    transcript = Transcript(path)
    lines = read_lines(path)
    records = [(number, " ".join(parts).strip()) for number, parts in _records(transcript, lines)]
    # The library gives no line numbers, so it gets the participants and the utterances, which are then counted.
    given = [record for _, record in records if record.startswith(("*", "@Participants", "@ID"))]
    try:
        chat = CHAT.from_strs(["\n".join(given)], parallel=False, strict=False, mor_tier=None, gra_tier=None)
        utterances = [utterance for utterance in chat.utterances() if utterance.participant is not None]
    except Exception as error:
        raise InputError(path, "is not a CHAT file that can be read; run CLAN's CHECK on it") from error
    if len(utterances) != sum(record.startswith("*") for record in given) or (
        any(map(str.strip, lines)) and not records
    ):
        raise InputError(path, "is not laid out as CHAT, with utterances such as *CHI: ...; run CLAN's CHECK on it")
    transcript.declared = {participant.code: participant.role for participant in chat.participants()}
    remaining = iter(utterances)
    for number, record in records:
        if (gem := _GEM.match(record)) and (heading := read_heading(gem[1], number)):
            transcript.headings.append(heading)
        elif record.startswith("*"):
            utterance = next(remaining)
            written = utterance.annotated or ""
            turn = Turn((utterance.participant or "").strip(), _TIME_MARK.sub("", written), number)
            words = " ".join(token.word for token in utterance.tokens or ())
            turn.spoken = spoken(re.sub(r"[+_]", " ", _WORD_MARKS.sub("", words)))
            if marks := _TIME_MARK.findall(written):
                turn.start_s, turn.end_s = int(marks[0][0]) / 1000, int(marks[-1][1]) / 1000
            transcript.add(turn)
    return transcript
