"""Places a transcript's turns in the session: each in its segment, and on the recording's clock."""

import math
from bisect import bisect_right
from pathlib import Path

import polars as pl

from playlens.config.transcript import TranscriptSettings
from playlens.problems import Problem
from playlens.readers.segments import RecordedTime, Segmentation, read_segments
from playlens.readers.times import SLACK_S, clock
from playlens.readers.transcripts.reader import read_transcript
from playlens.readers.transcripts.turns import Segment, Transcript, Turn
from playlens.tables.inputs import UTTERANCES

_DAY_S = 24 * 3600
_SCHEMA = {name: dtype for name, dtype in UTTERANCES.schema.items() if name != "session_id"}


def _by_time(turns: list[Turn], segments: list[Segment], latest_s: float) -> list[int | None]:
    """A turn without a time lies between its timed neighbours, and has a segment when one holds that whole span."""
    timed = [segment for segment in segments if segment.start_s is not None]
    starts = [segment.start_s or 0 for segment in timed]
    times = [turn.start_s if turn.start_s is not None and turn.start_s <= latest_s else None for turn in turns]
    known = pl.Series(times, dtype=pl.Float64)
    numbers: list[int | None] = []
    for earliest, latest in zip(known.forward_fill().fill_null(0), known.backward_fill(), strict=True):
        n = bisect_right(starts, earliest) - 1
        holds = n >= 0 and (latest or earliest) <= (timed[n].end_s or math.inf)
        numbers.append(timed[n].segment_no if holds else None)
    return numbers


def _segment_numbers(
    transcript: Transcript, found: Segmentation, latest_s: float
) -> tuple[list[int | None], list[Problem]]:
    turns, segments = transcript.turns, found.segments
    numbers = {segment.segment_no for segment in segments}
    problems = [
        Problem(transcript.path, f"segment {heading.segment_no} is not in {found.path.name}", heading.line)
        for heading in transcript.headings
        if heading.segment_no not in numbers and found.path != transcript.path
    ]
    timed = any(turn.start_s is not None for turn in turns)
    whole = len(segments) == 1 and not segments[0].start_s
    placed: list[int | None] = [None] * len(turns)
    if timed:
        placed = _by_time(turns, segments, latest_s)
    elif whole and not transcript.headings:
        placed = [segments[0].segment_no] * len(turns)
    elif turns and not transcript.headings:
        cause = 'has no times, so its turns belong to no segment; put a heading such as "Segment 1" above each part'
        problems.append(Problem(transcript.path, cause, severity="warn"))
    # A heading is the transcriber's own word on where a turn belongs, and outranks its time.
    return [
        number if turn.heading is None else turn.heading if turn.heading in numbers else None
        for turn, number in zip(turns, placed, strict=True)
    ], problems


def place_utterances(transcript: Transcript, found: Segmentation) -> tuple[pl.DataFrame, list[Problem]]:
    """The utterances table, with everything that is wrong with the transcript."""
    end_s = found.recording.duration_s if found.recording else _DAY_S
    segment_nos, problems = _segment_numbers(transcript, found, max(end_s + SLACK_S, transcript.last_time_s or 0))
    rows, late = [], []
    for number, (turn, segment_no) in enumerate(zip(transcript.turns, segment_nos, strict=True), 1):
        times = [None if time is None else min(max(time, 0), end_s) for time in (turn.start_s, turn.end_s)]
        if (turn.start_s or 0) > end_s + SLACK_S:
            late.append(turn)
            times = [None, None]
        rows.append((number, segment_no, turn.role, *times, turn.text, turn.spoken))
    if late:
        problems.append(_too_late(transcript, late, end_s, "the recording" if found.recording else "a day"))
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row"), [*transcript.problems, *problems]


def _too_late(transcript: Transcript, late: list[Turn], end_s: float, what: str) -> Problem:
    cause = f"{clock(late[0].start_s or 0)} is after the end of {what} at {clock(end_s)}"
    if len(late) == sum(turn.start_s is not None for turn in transcript.turns) > 1:
        return Problem(transcript.path, f"{cause}, as is every time; count from the recording's start", late[0].line)
    count = "this turn is" if len(late) == 1 else f"{len(late)} such turns are"
    return Problem(transcript.path, f"{cause}; {count} stored without a time", late[0].line, "warn")


def read_utterances(
    path: Path, segments: Path | None, settings: TranscriptSettings, recording: RecordedTime | None
) -> tuple[pl.DataFrame, list[Problem]]:
    """The segments are read as typed, so that talk which outlasts a video cut short keeps its segment."""
    transcript = read_transcript(path, settings, recording.promised_s if recording else None)
    return place_utterances(transcript, read_segments(segments, recording, transcript))
