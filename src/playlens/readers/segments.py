"""A session's segments: from segments.csv, or else the transcript's headings, or else the session as a whole."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import polars as pl

from playlens.config.transcript import TranscriptSettings
from playlens.problems import InputError, Problem, Severity
from playlens.readers.cells import choice, is_missing, spellings, whole_number
from playlens.readers.folder import SessionFiles
from playlens.readers.ids import SEGMENT_HEADERS
from playlens.readers.sheets import Sheet, read_sheet
from playlens.readers.times import (
    LONGEST_SESSION_S,
    SLACK_S,
    SPAN_HEADERS,
    clock,
    honest_end,
    read_time,
    typed_as_minutes,
)
from playlens.readers.transcripts.lines import KINDS
from playlens.readers.transcripts.reader import read_transcript
from playlens.readers.transcripts.turns import MOST_SEGMENTS, Segment, Transcript

_COLUMNS = spellings({**SPAN_HEADERS, "segment_no": f"{SEGMENT_HEADERS} no", "kind": "type activity tür tip"})


class RecordedTime(NamedTuple):
    duration_s: float
    promised_s: float  # longer, when a video was cut short

    @classmethod
    def of(cls, videos: pl.DataFrame) -> "RecordedTime | None":
        if videos.is_empty():
            return None
        end = pl.col("offset_s") + pl.col("duration_s")
        return cls(*videos.select(end.max(), promised=(end + pl.col("lost_s")).max()).row(0))


@dataclass
class Segmentation:
    """The times are as typed; `frame` holds them to the recording."""

    path: Path
    recording: RecordedTime | None
    segments: list[Segment]
    problems: list[Problem]

    def note(self, segment: Segment, cause: str, severity: Severity = "error") -> None:
        self.problems.append(Problem(self.path, f"segment {segment.segment_no} {cause}", segment.line, severity))

    def frame(self) -> pl.DataFrame:
        rows = [(segment.segment_no, segment.kind, *self._recorded(segment)) for segment in self.segments]
        schema = {"segment_no": pl.Int32, "kind": pl.String, "start_s": pl.Float64, "end_s": pl.Float64}
        return pl.DataFrame(rows, schema=schema, orient="row").sort("segment_no")

    def _recorded(self, segment: Segment) -> tuple[float | None, float | None]:
        if self.recording is None or segment.start_s is None:
            return segment.start_s, segment.end_s
        if segment.start_s >= self.recording.duration_s:
            return None, None
        return segment.start_s, min(segment.end_s or math.inf, self.recording.duration_s)


def _listed(sheet: Sheet, scale_s: float | None, headed: set[int]) -> list[Segment]:
    """The rows that can be read, each on its own."""
    rows = []
    has_kinds = any(row.cells.get("kind") for row in sheet.rows)
    for row in sheet.rows:
        faults = len(sheet.problems)
        number = sheet.take(row, "segment_no", whole_number, needed=True)
        kind = sheet.take(row, "kind", lambda cell: choice(cell, KINDS), needed=has_kinds)
        # A segment that the transcript heads may go without times.
        timed = number not in headed or not is_missing(row.cells["end"])
        span = sheet.take(row, "start", read_time, needed=timed), sheet.take(row, "end", read_time)
        if number is not None and len(sheet.problems) == faults:
            rows.append((Segment(number, row.line, kind or "play"), span))
    try:
        minutes = typed_as_minutes([time for _, span in rows for time in span if time], scale_s)
    except ValueError as error:
        last, _ = max(rows, key=lambda row: max(filter(None, row[1]), default=()))
        raise InputError(sheet.path, str(error), last.line) from None
    for segment, span in rows:
        segment.start_s, segment.end_s = (time.reading(minutes) if time else None for time in span)
    return [segment for segment, _ in rows]


def _headed(transcript: Transcript) -> list[Segment]:
    """In a timed transcript a heading's segment runs from its first turn to the next heading's."""
    first_times = {turn.heading: turn.start_s for turn in reversed(transcript.turns) if turn.start_s is not None}
    segments: list[Segment] = []
    for heading in transcript.headings:
        if not segments or segments[-1].segment_no != heading.segment_no:
            start_s = first_times.get(heading.segment_no) if heading.start_s is None else heading.start_s
            segments.append(replace(heading, start_s=start_s))
    for segment, following in pairwise(segment for segment in segments if segment.start_s is not None):
        segment.end_s = segment.end_s or following.start_s
    if len(segments) == 1 and segments[0].start_s is None:
        segments[0].start_s = 0.0
    return segments


def _fault(segment: Segment, kept: list[Segment], latest_s: float, beyond: str) -> str | None:
    if twin := next((other for other in kept if other.segment_no == segment.segment_no), None):
        return f"is also on line {twin.line}"
    if segment.start_s is None:
        return None
    if segment.end_s is not None and segment.end_s <= segment.start_s:
        return "does not end after it starts"
    if (last_s := segment.end_s or segment.start_s) > latest_s:
        return f"reaches {clock(last_s)}, {beyond}"
    before = next((other for other in reversed(kept) if other.start_s is not None), None)
    if before and before.end_s is None:
        return f"follows segment {before.segment_no} on line {before.line}, which has no end"
    if before and before.end_s and segment.start_s < before.end_s:
        return f"overlaps segment {before.segment_no} on line {before.line}, which ends at {clock(before.end_s)}"
    return None


def _keep_sound(found: Segmentation, talk_s: float | None) -> None:
    latest_s, beyond = float(LONGEST_SESSION_S), f"beyond the limit of {LONGEST_SESSION_S // 3600} hours"
    if recording := found.recording:
        # When the transcript runs on as well, the times are right and the camera stopped early.
        latest_s = honest_end(max(recording.promised_s, talk_s or 0))
        beyond = f"but the recording ends at {clock(recording.duration_s)}"
    kept: list[Segment] = []
    for segment in sorted(found.segments, key=lambda segment: segment.start_s or 0):
        if kept and replace(segment, line=kept[-1].line) == kept[-1]:
            continue
        if fault := _fault(segment, kept, latest_s, beyond):
            found.note(segment, fault)
            continue
        kept.append(segment)
        last_s = segment.end_s or segment.start_s or 0
        if recording and last_s > recording.duration_s + SLACK_S:
            found.note(segment, f"reaches {clock(last_s)}, {beyond}, so the rest has no video", "warn")
    found.segments = kept


def _from_file(path: Path, recording: RecordedTime | None, transcript: Transcript) -> Segmentation:
    sheet = read_sheet(path, _COLUMNS, ("segment_no", "start", "end"))
    if len(sheet.rows) > MOST_SEGMENTS:
        raise InputError(path, f"has more than the limit of {MOST_SEGMENTS:,} segments")
    # Without a recording the transcript gives the session's length, though only roughly.
    talk_s = transcript.last_time_s
    scale_s = recording.promised_s if recording else talk_s and 4 * talk_s
    segments = _listed(sheet, scale_s or None, {heading.segment_no for heading in transcript.headings})
    ends = [segment.end_s or math.inf for segment in segments]
    if recording and ends and max(ends) * 60 <= honest_end(recording.duration_s):
        cause = f"all segments end within {max(ends):g} seconds; a plain number is seconds, so write minutes as 25:00"
        sheet.note(segments[-1].line or 0, cause, severity="warn" if max(ends) >= 1 else "error")
    return Segmentation(path, recording, segments, sheet.problems)


def read_segments(path: Path | None, recording: RecordedTime | None, transcript: Transcript | None) -> Segmentation:
    transcript = transcript or Transcript(Path())
    found = _from_file(path, recording, transcript) if path else Segmentation(transcript.path, recording, [], [])
    if not found.segments and all(problem.severity == "warn" for problem in found.problems):
        found.path = transcript.path
        found.segments = _headed(transcript) or [Segment(1, None, "play", 0.0)]
    _keep_sound(found, transcript.last_time_s)
    return found


def segment_session(files: SessionFiles, settings: TranscriptSettings, recording: RecordedTime | None) -> Segmentation:
    """What is wrong with the transcript is for the utterances to report: the video can do without it."""
    transcript = None
    if files.transcript:
        with suppress(InputError):
            transcript = read_transcript(files.transcript, settings, recording.promised_s if recording else None)
    return read_segments(files.segments, recording, transcript)
