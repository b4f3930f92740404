"""Tables that hold what users wrote down: sessions, children, segments, utterances and CPTI scores."""

import polars as pl

from playlens.tables.schema import CHILD_ID, ROLE, SCALE, SEGMENT_NO, SESSION_ID, Column, Table

STATUSES = ("ok", "failed", "pending", "archived")
SEGMENT_KINDS = ("play", "pre-play", "non-play", "interruption")
DIAGNOSES = ("internalizing", "externalizing", "comorbid", "none")
SEXES = ("female", "male", "other")
TOP_SCORE = 5


def _time(name: str, description: str) -> Column:
    return Column(name, pl.Float64, description, "seconds", nullable=True, low=0, session_clock=True)


SESSIONS = Table(
    "sessions",
    "One row per session, with how its processing went.",
    [
        SESSION_ID,
        CHILD_ID,
        Column("session_no", pl.Int32, "The session's number, as named by its folder.", low=0),
        Column("session_date", pl.Date, "The day of the session, from session.toml.", nullable=True),
        Column("therapist_id", pl.String, "The therapist, from session.toml.", nullable=True),
        Column("simulated", pl.Boolean, "True when the session's data is made up."),
        Column("status", pl.String, "How far processing got.", values=STATUSES),
        Column("problem", pl.String, "Why the session failed.", nullable=True),
    ],
    key=("session_id",),
    group="inputs",
)

CHILDREN = Table(
    "children",
    "One row per child, from children.csv.",
    [
        CHILD_ID,
        Column("age", pl.Float64, "The child's age.", "years", nullable=True, low=0),
        Column("sex", pl.String, "The child's sex.", nullable=True, values=SEXES),
        Column("diagnosis", pl.String, "The CBCL class.", nullable=True, values=DIAGNOSES),
        Column("internalizing", pl.Float64, "The CBCL internalizing score.", "as entered", nullable=True),
        Column("externalizing", pl.Float64, "The CBCL externalizing score.", "as entered", nullable=True),
    ],
    key=("child_id",),
    group="inputs",
)

SEGMENTS = Table(
    "segments",
    "The stretches of a session that clinicians score. Without a list of them the whole session is play segment 1.",
    [
        SESSION_ID,
        SEGMENT_NO,
        Column("kind", pl.String, "The CPTI activity.", values=SEGMENT_KINDS),
        _time("start_s", "When the segment begins. NULL when it has no place on the recording's clock."),
        _time("end_s", "When it ends. NULL when unknown; with a start, it then runs to the end of the session."),
    ],
    key=("session_id", "segment_no"),
    group="inputs",
)

UTTERANCES = Table(
    "utterances",
    "The transcript, a row per turn.",
    [
        SESSION_ID,
        Column("utterance_no", pl.Int32, "The turn's place in the transcript, from 1.", low=1),
        Column("segment_no", pl.Int32, "The segment in which it begins. NULL outside all.", nullable=True, low=0),
        ROLE,
        _time("start_s", "When the turn begins. NULL when the transcript does not say."),
        _time("end_s", "When it ends. NULL when the transcript does not say."),
        Column("text", pl.String, "The turn as transcribed.", verbatim=True),
        Column("spoken", pl.String, "The text without notes and codes; empty when no word is left.", verbatim=True),
    ],
    key=("session_id", "utterance_no"),
    group="inputs",
)

CPTI_LABELS = Table(
    "cpti_labels",
    "Clinicians' scores from cpti.csv, a row per segment, scale and rater.",
    [
        SESSION_ID,
        SEGMENT_NO,
        SCALE,
        Column("score", pl.Float64, "The score given.", "0 to 5", low=0, high=TOP_SCORE),
        Column("rater", pl.String, "Who scored. NULL when the file does not say.", nullable=True),
    ],
    key=("session_id", "segment_no", "scale", "rater"),
    group="inputs",
)
