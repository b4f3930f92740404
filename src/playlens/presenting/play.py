"""What is known of one session, or of one segment of it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from playlens.presenting import cautions
from playlens.presenting.queries import Connection, Row, fetch, segment_scores
from playlens.presenting.wording import Wording
from playlens.problems import PlaylensError
from playlens.tables import TABLES
from playlens.tables.face import EXPRESSIONS
from playlens.tables.movement import CAPTURE_SOURCE
from playlens.tables.schema import PEOPLE

MOST_STEPS = 300  # along a timeline; more would only draw noise
EXTREMES = 5
NEAR_NEUTRAL = 0.15  # such a word is no extreme, even if there are no others
_OF_PLAY = "session_id = $session AND ($segment IS NULL OR segment_no = $segment)"
_SEEN = "session_id = $session AND role != 'other' AND t_s >= $start AND t_s < $end"


class Lane(NamedTuple):
    """One strip of the timeline."""

    title: str
    points: dict[str, pl.DataFrame]  # by role: t_s and value, with a NULL value between points that a gap parts
    signed: bool = True  # around 0; otherwise from 0 up
    joined: bool = True

    @property
    def top(self) -> float:
        """The end of its axis. Faces and words seldom near ±1, so half the range is used where that holds them."""
        reach = max(pl.concat(self.points.values())["value"].drop_nulls().abs(), default=0.0)
        return (0.5 if reach <= 0.5 else 1.0) if self.signed else max(0.01, reach)


@dataclass
class Play:
    db: Connection
    session_id: str
    segment_no: int | None = None  # None: the whole session
    camera: str | None = None  # None: every camera

    def _of_session(self, table: str) -> pl.DataFrame:
        return fetch(self.db, f"FROM {table} WHERE session_id = $session ORDER BY ALL", session=self.session_id)

    def _of_play(self, query: str) -> pl.DataFrame:
        return fetch(self.db, query, session=self.session_id, segment=self.segment_no)

    def _within_segment(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows if self.segment_no is None else rows.filter(segment_no=self.segment_no)

    @cached_property
    def session(self) -> Row:
        if (rows := self._of_session("sessions")).is_empty():
            raise PlaylensError(f"The warehouse has no session {self.session_id}. Its id is <child>-<n>, as in C01-3.")
        return rows.row(0, named=True)

    @cached_property
    def segments(self) -> pl.DataFrame:
        return self._of_session("segments")

    @cached_property
    def videos(self) -> pl.DataFrame:
        return self._of_session("videos")

    @cached_property
    def scores(self) -> pl.DataFrame:
        return self._within_segment(segment_scores(self.db, [self.session_id]))

    @cached_property
    def synchrony(self) -> pl.DataFrame:
        return self._within_segment(self._of_session("synchrony"))

    @cached_property
    def doubtful_spells(self) -> pl.DataFrame:
        return self._of_session("review_queue")

    def simulation(self, say: Wording) -> str | None:
        return cautions.simulation(say, [self.session["simulated"]], self.scores["simulated"].any())

    @cached_property
    def _stored(self) -> set[str]:
        return set(self._of_session("provenance").filter(pl.col("row_count") > 0)["asset"])

    def _source(self, view: str) -> str:
        """Merely naming a view of thousands of files takes time, so one without this session is passed over."""
        if view in self._stored:
            return view
        self.db.register(f"no_{view}", TABLES[view].empty().to_arrow())
        return f"no_{view}"

    @cached_property
    def _bounds(self) -> dict[str, object]:
        start_s, end_s = 0.0, math.inf
        if self.segment_no is not None:
            segment = self._within_segment(self.segments).row(0, named=True)
            placed = segment["start_s"] is not None
            start_s, end_s = (segment["start_s"], segment["end_s"] or math.inf) if placed else (0.0, 0.0)
        return {"session": self.session_id, "camera": self.camera, "start": start_s, "end": end_s}

    @cached_property
    def faces(self) -> pl.DataFrame:
        """A row per person and second with a readable face, so two cameras seeing one face count once."""
        query = f"""
            SELECT role, floor(t_s) AS second, avg(t_s) AS t_s, avg(valence) AS valence, avg(arousal) AS arousal,
                   arg_max(emotion, (size_px, t_s, camera)) AS emotion
            FROM {self._source("face_affect")}
            WHERE {_SEEN} AND valence IS NOT NULL AND ($camera IS NULL OR camera = $camera)
            GROUP BY role, second ORDER BY role, second"""
        return fetch(self.db, query, **self._bounds)

    @cached_property
    def movement(self) -> pl.DataFrame:
        """Speed by person and second. Capture and video are not on one scale, so capture wins where it exists."""
        query = f"""
            SELECT role, floor(t_s) AS second, source = '{CAPTURE_SOURCE}' AS captured, avg(t_s) AS t_s,
                   avg(speed) AS speed
            FROM {self._source("movement")}
            WHERE {_SEEN} AND speed IS NOT NULL AND ($camera IS NULL OR source = $camera)
            GROUP BY role, second, captured ORDER BY role, second"""
        # As a window in the query, this would make DuckDB open every session's file.
        return fetch(self.db, query, **self._bounds).filter(pl.col("captured") == pl.col("captured").any().over("role"))

    @cached_property
    def turns(self) -> pl.DataFrame:
        return self._of_play(f"""
            SELECT utterance_no, role, start_s AS t_s, end_s, text, valence, arousal
            FROM (FROM utterances WHERE {_OF_PLAY}) LEFT JOIN (
                SELECT utterance_no, valence, arousal FROM text_affect WHERE {_OF_PLAY} AND method = 'context'
            ) USING (utterance_no) ORDER BY utterance_no""")

    @cached_property
    def _words(self) -> pl.DataFrame:
        # The lexicon scores a word for itself, which is what a list of words should show.
        return self._of_play(f"""
            SELECT role, word, negated, avg(valence) AS valence, avg(arousal) AS arousal, count(*) AS times,
                   min(start_s) AS t_s
            FROM {self._source("word_affect")} WHERE {_OF_PLAY} AND method = 'lexicon' AND valence IS NOT NULL
            GROUP BY ALL ORDER BY word, negated""")

    def extreme_words(self, role: str, signal: str, highest: bool) -> list[Row]:
        """The words furthest from neutral on one side, the furthest first."""
        distance = pl.col(signal) if highest else -pl.col(signal)
        words = self._words.filter(distance > NEAR_NEUTRAL, role=role).sort(
            distance, descending=True, maintain_order=True
        )
        return words.head(EXTREMES).with_columns(value=signal).to_dicts()

    @cached_property
    def span(self) -> tuple[float, float]:
        """The stretch of the session's clock to draw."""
        start_s, end_s = self._bounds["start"], self._bounds["end"]
        assert isinstance(start_s, float) and isinstance(end_s, float)
        if math.isinf(end_s):
            ends = [self.videos["offset_s"] + self.videos["duration_s"], self.segments["end_s"]]
            ends += [rows["t_s"] for rows in (self.faces, self.movement, self.turns)]
            end_s = max(pl.concat(ends).drop_nulls(), default=0.0)
        return start_s, max(end_s, start_s + 1)

    @property
    def step_s(self) -> int:
        return math.ceil((self.span[1] - self.span[0]) / MOST_STEPS)

    def seen_share(self, role: str) -> float:
        """Of the seconds in the span, those with a readable face."""
        return min(1.0, self.faces.filter(role=role).height / math.ceil(self.span[1] - self.span[0]))

    def emotion_shares(self, role: str) -> dict[str, float]:
        """Empty when the face was never read."""
        seen = self.faces.filter(role=role)["emotion"]
        return {emotion: len(seen.filter(seen == emotion)) / len(seen) for emotion in EXPRESSIONS if len(seen)}

    def stepped(self, rows: pl.DataFrame, role: str, *signals: str) -> pl.DataFrame:
        """Means over each step of the timeline in which something was observed."""
        steps = rows.filter(role=role).group_by(step=pl.col("second") // self.step_s)
        return steps.agg(pl.col("t_s", *signals).mean()).sort("step")

    def _line(self, rows: pl.DataFrame, signal: str) -> dict[str, pl.DataFrame]:
        lines = {}
        for role in PEOPLE:
            steps = self.stepped(rows, role, signal).rename({signal: "value"})
            breaks = steps.filter(pl.col("step").diff(-1) < -1).with_columns(pl.col("step") + 1, value=None)
            lines[role] = pl.concat([steps, breaks], how="vertical_relaxed").sort("step").drop("step")
        return lines

    def word_lanes(self, say: Wording, place: str = "t_s") -> list[Lane]:
        """`place` is the column that puts a turn on the axis: its time, or its number in an untimed transcript."""
        turns = self.turns.drop_nulls([place, "valence"])
        return [
            Lane(
                say("Words: {signal}", signal=say.term(signal)),
                {role: turns.filter(role=role).select("text", t_s=place, value=signal) for role in PEOPLE},
                joined=False,
            )
            for signal in ("valence", "arousal")
            if turns.height
        ]

    def lanes(self, say: Wording) -> list[Lane]:
        """Those that have something to show."""
        faces = [
            Lane(say("Face: {signal}", signal=say.term(signal)), self._line(self.faces, signal))
            for signal in ("valence", "arousal")
            if self.faces.height
        ]
        movement = Lane(say("Movement, in body lengths per second"), self._line(self.movement, "speed"), signed=False)
        return [*faces, *self.word_lanes(say), *([movement] if self.movement.height else [])]
