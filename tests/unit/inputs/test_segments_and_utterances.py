import datetime as dt
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.documents import faults, write_csv, write_text, write_xlsx

from playlens.config.transcript import TranscriptSettings
from playlens.problems import InputError
from playlens.readers.folder import SessionFiles
from playlens.readers.segments import RecordedTime, read_segments, segment_session
from playlens.readers.utterances import read_utterances

HEADER = ["Segment_No", "Kind", "Start", "End"]
FIFTY_MINUTES = RecordedTime(3000, 3000)
HALVES = [[1, "play", "0:00", "25:00"], [2, "play", "25:00", "50:00"]]


def session(tmp_path, rows=None, talk=None, recording=FIFTY_MINUTES):
    """The segments, each turn's segment and start, and all problems."""
    files = SessionFiles(tmp_path, "C01", 1)
    files.segments = None if rows is None else write_xlsx(tmp_path / "segments.xlsx", [HEADER, *rows])
    files.transcript = talk and write_text(tmp_path / "transcript.txt", talk)
    found = segment_session(files, TranscriptSettings(), recording)
    turns, problems = [], []
    if talk:
        frame, problems = read_utterances(files.transcript, files.segments, TranscriptSettings(), recording)
        turns = frame.select("segment_no", "start_s").rows()
    return found.frame().drop("kind").rows(), turns, faults(found.problems + problems)


SPELLINGS = [
    lambda t: t,
    lambda t: f"{t // 60}:{t % 60:02}",
    lambda t: f"00:{t // 60:02}:{t % 60:02}",
    lambda t: dt.timedelta(seconds=t),
    lambda t: dt.timedelta(minutes=t),  # what Excel makes of m:ss
    lambda t: f"{t // 60}:{t % 60:02}:00",  # and how it then saves that as CSV
]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sets(st.integers(0, 2000), min_size=1, max_size=5),
    st.integers(2001, 3000),
    st.sampled_from(SPELLINGS),
    st.booleans(),
)
def test_segments_are_the_same_however_the_times_are_written(tmp_path_factory, starts, end, spell, recorded):
    spans = list(pairwise([*sorted(starts), end]))
    rows = [[n, "Non Play", spell(start), spell(end)] for n, (start, end) in enumerate(spans, 1)]
    path = write_xlsx(tmp_path_factory.getbasetemp() / "segments.xlsx", [HEADER, *reversed(rows)])
    found = read_segments(path, FIFTY_MINUTES if recorded else None, None)
    assert found.frame().rows() == [(n, "non-play", *span) for n, span in enumerate(spans, 1)]
    assert found.problems == []


def test_without_a_list_the_session_is_one_segment(tmp_path):
    assert session(tmp_path) == ([(1, 0, 3000)], [], [])
    assert session(tmp_path, rows=[]) == ([(1, 0, 3000)], [], [])
    assert session(tmp_path, talk="Ç: a\nT: b", recording=None) == ([(1, 0, None)], [(1, None), (1, None)], [])


def test_an_excel_time_with_nothing_to_fit_is_named(tmp_path):
    rows = [[1, "play", dt.time(0, 0), dt.time(1, 5)]]
    with pytest.raises(InputError, match=r"line 2: .*3900 or 65"):
        session(tmp_path, rows, recording=None)
    assert session(tmp_path, rows, "[00:05] Ç: a\n[01:00] T: b", None)[0] == [(1, 0, 65)]
    assert session(tmp_path, rows, recording=RecordedTime(70, 70))[0] == [(1, 0, 65)]
    assert session(tmp_path, rows, recording=RecordedTime(4000, 4000))[0] == [(1, 0, 3900)]


@pytest.mark.parametrize(
    "row",
    [
        [2, "play", "20:00", "30:00"],
        [1, "play", "25:00", "30:00"],
        [2, "play", "30:00", "26:00"],
        [2, "play", "25:00", "75:00"],
        [2, "play", "00:25:00", "01:05:00"],
        [2, "lunch", "25:00", "30:00"],
        [2, "play", None, "30:00"],
    ],
)
def test_a_wrong_row_is_reported_by_line_and_left_out(tmp_path, row):
    assert session(tmp_path, [HALVES[0], row]) == ([(1, 0, 1500)], [], [(3, "error")])


def test_a_rounded_end_is_clipped(tmp_path):
    assert session(tmp_path, HALVES, recording=RecordedTime(2999.6, 2999.6))[::2] == (
        [(1, 0, 1500), (2, 1500, 2999.6)],
        [],
    )
    assert session(tmp_path, HALVES, recording=RecordedTime(2992, 2992))[::2] == (
        [(1, 0, 1500), (2, 1500, 2992)],
        [(3, "warn")],
    )


@pytest.mark.parametrize("recording", [RecordedTime(1200, 3000), RecordedTime(1200, 1200)])
def test_talk_that_outlasts_the_video_keeps_its_segment(tmp_path, recording):
    segments, turns, problems = session(tmp_path, HALVES, "[01:00] Ç: a\n[48:00] T: b\n[49:00] Ç: c", recording)
    assert segments == [(1, 0, 1200), (2, None, None)]
    assert turns == [(1, 60), (2, None), (2, None)]
    assert {severity for _, severity in problems} == {"warn"}


def test_minutes_typed_as_plain_numbers_are_noticed(tmp_path):
    assert session(tmp_path, [[1, "play", 0, 25], [2, "play", 25, 50]])[2] == [(3, "warn")]


def test_turns_fall_into_segments_by_time(tmp_path):
    rows = [[1, "play", "1:00", "2:00"], [2, "play", "2:00", "3:00"]]
    talk = "[0:30] T: a\n[1:00] Ç: b\nT: c\n[2:00] Ç: d\nT: e\n[3:30] Ç: f"
    assert [number for number, _ in session(tmp_path, rows, talk)[1]] == [None, 1, 1, 2, None, None]


def test_one_slip_loses_its_time_and_another_clock_is_an_error(tmp_path):
    assert session(tmp_path, HALVES, "[1:00] T: a\n[91:05] Ç: b\n[1:10] T: c")[1] == [(1, 60), (1, None), (1, 70)]
    assert session(tmp_path, None, "[14:01:00] T: a\n[14:01:05] Ç: b")[2] == [(1, "error")]


def test_headings_split_an_untimed_transcript(tmp_path):
    talk = "Segment 1\nÇ: a\nSegment 2\nT: b"
    turns = [(1, None), (2, None)]
    assert session(tmp_path, HALVES, talk) == ([(1, 0, 1500), (2, 1500, 3000)], turns, [])
    assert session(tmp_path, None, talk) == ([(1, None, None), (2, None, None)], turns, [])
    assert session(tmp_path, HALVES[:1], talk)[1:] == ([(1, None), (None, None)], [(3, "error")])
    assert session(tmp_path, HALVES, "Ç: a\nT: b")[1:] == ([(None, None)] * 2, [(None, "warn")])


def test_headings_of_a_timed_transcript_give_the_segments_their_times(tmp_path):
    talk = "Segment 1\n[0:05] Ç: a\nSegment 2\n[20:00] T: b"
    assert session(tmp_path, None, talk) == ([(1, 5, 1200), (2, 1200, 3000)], [(1, 5), (2, 1200)], [])


def test_a_broken_transcript_leaves_the_segments_alone(tmp_path):
    files = SessionFiles(tmp_path, "C01", 1, transcript=write_text(tmp_path / "transcript.docx", "not Word"))
    files.segments = write_csv(tmp_path / "segments.csv", [HEADER, *HALVES])
    assert segment_session(files, TranscriptSettings(), FIFTY_MINUTES).frame().height == 2
