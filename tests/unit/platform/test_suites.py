import polars as pl
import pytest

from playlens.quality.suites import SessionFacts, as_check, validate
from playlens.tables import TABLES
from playlens.tables.inputs import CPTI_LABELS, UTTERANCES

FACTS = SessionFacts(recording_s=(0, 60), segment_numbers=[1, 2])
LABEL = {"session_id": "C01-1", "segment_no": 1, "scale": "anger", "score": 2.0, "rater": None}


def broken(table, rows):
    result = validate(table, table.conform(pl.DataFrame(rows)), FACTS)
    return [check.expectation for check in map(as_check, result.results) if not check.passed], result


@pytest.mark.parametrize(
    ("second_row", "expected"),
    [
        ({"segment_no": 2}, []),
        ({}, ["(session_id, segment_no, scale, rater) is unique"]),
        ({"segment_no": 9}, ["segment_no is a segment of the session"]),
        ({"segment_no": 2, "score": 7.0}, ["score is at least 0 and at most 5"]),
        ({"segment_no": 2, "score": float("nan")}, ["(session_id, segment_no, scale, score) is never NULL"]),
        ({"scale": "joy"}, ["scale is one of its listed values"]),
    ],
)
def test_each_invariant_is_caught(second_row, expected):
    assert broken(CPTI_LABELS, [LABEL, LABEL | second_row])[0] == expected


def test_a_time_past_the_recording_is_caught_without_quoting_anything():
    turn = {"session_id": "C01-1", "utterance_no": 1, "segment_no": 1, "role": "child", "start_s": 75.5, "end_s": None}
    failed, result = broken(UTTERANCES, [turn | {"text": "gizli", "spoken": "gizli"}])
    assert failed == ["start_s lies within the recording"]
    assert "gizli" not in str(result) and "75.5" not in str(result)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_every_suite_passes_a_table_without_rows(table):
    assert validate(table, table.empty(), FACTS).success
