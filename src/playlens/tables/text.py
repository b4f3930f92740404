"""Tables of the affect in what was said."""

from dataclasses import replace

import polars as pl

from playlens.tables.schema import AROUSAL, ROLE, SEGMENT_NO, SESSION_ID, VALENCE, Column, Table

METHODS = ("lexicon", "context")

METHOD = Column("method", pl.String, "How the words were scored.", values=METHODS)
UTTERANCE_NO = Column("utterance_no", pl.Int32, "The utterance's number within its session.", low=0)
WORD_NO = Column("word_no", pl.Int32, "The word's place in its utterance, from 1.", low=1)
_SEGMENT_NO = replace(SEGMENT_NO, nullable=True, description="The segment it was said in; NULL if in none.")
_START_S = Column("start_s", pl.Float64, "When it began; NULL in an untimed transcript.", "seconds", nullable=True)
_N_WORDS = Column("n_words", pl.Int32, "Words spoken, without notes and codes.", "words", low=0)
_COVERAGE = Column(
    "coverage",
    pl.Float32,
    "Share of the content words that the method could score; NULL if there are none.",
    "0 to 1",
    nullable=True,
    low=0,
    high=1,
)

TEXT_AFFECT = Table(
    "text_affect",
    "Valence and arousal of each utterance, by each method. NULL where the method knew no word of it.",
    (SESSION_ID, UTTERANCE_NO, ROLE, METHOD, _SEGMENT_NO, _START_S, _N_WORDS, VALENCE, AROUSAL, _COVERAGE),
    key=("session_id", "utterance_no", "method"),
    group="text",
    coverage_of="valence",
    low_coverage=0.5,
)

TEXT_CHUNKS = Table(
    "text_chunks",
    "Valence and arousal of each run of 150 words by one speaker within a segment. A segment's last run is shorter.",
    (
        SESSION_ID,
        _SEGMENT_NO,
        ROLE,
        Column("chunk_no", pl.Int32, "The chunk's number among this role's chunks in the session, from 1.", low=1),
        METHOD,
        _N_WORDS,
        _START_S,
        VALENCE,
        AROUSAL,
    ),
    key=("session_id", "role", "chunk_no", "method"),
    group="text",
    coverage_of="valence",
    low_coverage=0.5,
)

_SCORED_WORD = (
    Column("word", pl.String, "The word, in lower case.", verbatim=True),
    Column("lemma", pl.String, "The lemma or phrase that the lexicon took it for.", nullable=True, verbatim=True),
    Column(
        "source",
        pl.String,
        "Where the score came from, or why there is none.",
        values=("listed", "estimated", "context", "function", "name", "stop", "unknown"),
    ),
    Column("negated", pl.Boolean, "Whether the lexicon's negation rule turned the word's score.", nullable=True),
    VALENCE,
    AROUSAL,
    Column("weight", pl.Float32, "The word's weight in the means of its utterance and chunk.", nullable=True, low=0),
)

CONTEXT_WORDS = Table(
    "context_words",
    "The context method's scores, kept apart so that a change of lexicon or stop list does not run the encoder again.",
    (SESSION_ID, UTTERANCE_NO, WORD_NO, *_SCORED_WORD),
    key=("session_id", "utterance_no", "word_no"),
    group="text",
    published_as="internal",
)

WORD_AFFECT = Table(
    "word_affect",
    "Valence and arousal of each word, by each method. The lexicon leaves function words, names and stop words NULL.",
    (SESSION_ID, UTTERANCE_NO, WORD_NO, ROLE, METHOD, _SEGMENT_NO, _START_S, *_SCORED_WORD),
    key=("session_id", "utterance_no", "word_no", "method"),
    group="text",
    published_as="view",
)
