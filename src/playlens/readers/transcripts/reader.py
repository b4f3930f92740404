"""Reads a transcript of any format into turns with roles."""

import re
from pathlib import Path

from playlens.config.transcript import TranscriptSettings
from playlens.problems import InputError
from playlens.readers.grids import tidy
from playlens.readers.transcripts.chat import read_chat
from playlens.readers.transcripts.speakers import Speakers
from playlens.readers.transcripts.spoken import spoken
from playlens.readers.transcripts.subtitles import read_srt, read_vtt
from playlens.readers.transcripts.table import read_table
from playlens.readers.transcripts.tiers import read_elan, read_textgrid
from playlens.readers.transcripts.turns import LONGEST_TURN, Transcript
from playlens.readers.transcripts.typed import read_docx, read_txt

# Such words would be scored as unknown, or as other words.
_GARBLED = re.compile("Ã[§¼¶‡]|Ä[±Ÿ°]|ÅŸ|\ufffd")
_READERS = {
    ".txt": read_txt,
    ".docx": read_docx,
    ".srt": read_srt,
    ".vtt": read_vtt,
    ".cha": read_chat,
    ".eaf": read_elan,
    ".textgrid": read_textgrid,
}


def read_transcript(path: Path, settings: TranscriptSettings, duration_s: float | None = None) -> Transcript:
    """The recording's length, where known, settles how Excel's times are meant."""
    speakers = Speakers(settings)
    reader = _READERS.get(path.suffix.lower())
    transcript = reader(path, speakers) if reader else read_table(path, duration_s)
    transcript.hold_to_limits()
    for turn in transcript.turns:
        if len(turn.text) > LONGEST_TURN:
            raise InputError(path, f"this turn is longer than the limit of {LONGEST_TURN:,} characters", turn.line)
        turn.text = " ".join(tidy(turn.text).split())
        turn.spoken = spoken(turn.text) if turn.spoken is None else turn.spoken
        if turn.start_s is not None and turn.end_s is not None and turn.end_s < turn.start_s:
            transcript.note(turn.line, "the turn ends before it starts, so it is stored without an end")
            turn.end_s = None
    transcript.turns = [turn for turn in transcript.turns if turn.text]
    if garbled := next((turn for turn in transcript.turns if _GARBLED.search(turn.text)), None):
        cause = "Turkish letters are garbled, as when text is pasted or saved in two encodings; mend them"
        transcript.note(garbled.line, cause, "error")
    speakers.place(transcript)
    if not transcript.turns:
        transcript.note(None, "holds no speech")
    return transcript
