"""Transcripts kept as a table, a turn to a row."""

from pathlib import Path

from playlens.problems import InputError
from playlens.readers.cells import spellings, whole_number
from playlens.readers.ids import SEGMENT_HEADERS
from playlens.readers.sheets import read_sheet
from playlens.readers.times import SPAN_HEADERS, Time, honest_end, read_time, typed_as_minutes
from playlens.readers.transcripts.lines import read_heading
from playlens.readers.transcripts.turns import Segment, Transcript, Turn

_COLUMNS = spellings(
    {
        "speaker": "role who participant konuşmacı konuşan kişi kim rol",
        "text": "utterance transcript speech content metin konuşma söz ifade",
        "start": f"{SPAN_HEADERS['start']} time timestamp zaman",
        "end": SPAN_HEADERS["end"],
        "segment": SEGMENT_HEADERS,
    }
)


def _in_minutes(times: list[Time], duration_s: float | None) -> bool:
    # Talk does not fall on whole minutes. When Excel's times all do, they were typed as minutes and seconds,
    # unless as they stand they fill the recording.
    if len(set(times)) > 2 and all(time.from_excel and time.if_minutes * 60 == time.seconds for time in times):
        return duration_s is None or not duration_s / 2 <= max(times).seconds <= honest_end(duration_s)
    return typed_as_minutes(times, duration_s)


def read_table(path: Path, duration_s: float | None) -> Transcript:
    sheet = read_sheet(path, _COLUMNS, ("speaker", "text"), private=True)
    transcript = Transcript(path, problems=sheet.problems)
    spans = []
    for row in sheet.rows:
        speaker, text = row.cells["speaker"].rstrip(": "), row.cells["text"]
        filled = [cell for cell in row.cells.values() if cell]
        if len(filled) == 1 and (heading := read_heading(filled[0], row.line)):
            transcript.headings.append(heading)
            continue
        segment_no = sheet.take(row, "segment", whole_number)
        if segment_no is not None and (not transcript.headings or transcript.headings[-1].segment_no != segment_no):
            transcript.headings.append(Segment(segment_no, row.line))
        span = sheet.take(row, "start", read_time), sheet.take(row, "end", read_time)
        if text and filled == [text] and transcript.turns:
            transcript.turns[-1].text += f" {text}"
        elif text:
            # Speech in the speaker's column must not be quoted as a name.
            transcript.add(Turn(speaker if 0 < len(speaker.split()) <= 3 else None, text, row.line))
            spans.append(span)
    try:
        minutes = _in_minutes([time for span in spans for time in span if time], duration_s)
    except ValueError as error:
        raise InputError(path, str(error), transcript.turns[-1].line) from None
    for turn, span in zip(transcript.turns, spans, strict=True):
        turn.start_s, turn.end_s = (time.reading(minutes) if time else None for time in span)
    if all(start for start, _ in spans):
        transcript.turns.sort(key=lambda turn: turn.start_s or 0)
    return transcript
