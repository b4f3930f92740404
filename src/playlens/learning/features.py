"""Summarises every signal of a session over each of its play segments."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import polars as pl

from playlens.learning.functionals import functionals
from playlens.learning.moments import Moments, once_per_moment
from playlens.learning.names import AXES, FLOW_SIGNALS, POOLED_CLASSES, QUADRANTS, SEEN, WORDS
from playlens.movement.timeline import Span, spans
from playlens.tables.face import EMOTIONS
from playlens.tables.learning import SEGMENT_FEATURES
from playlens.tables.movement import CAPTURE_SOURCE, SUMMARY_FEATURES
from playlens.tables.schema import PEOPLE

Summary = tuple[str, float, float]  # name within the modality, value, coverage
Row = tuple[int, str, str, float, float]  # segment_no, modality, feature, value, coverage


def _share(span: Span, seconds: float) -> float:
    return min(1.0, seconds / (span.end_s - span.start_s))


def _rows(segment_no: int, modality: str, summaries: Iterable[Summary]) -> Iterator[Row]:
    for name, value, coverage in summaries:
        yield segment_no, modality, f"{modality}_{name}", float(value), float(coverage)


def _observed(column: pl.Series) -> np.ndarray:
    values = column.to_numpy()
    return values[np.isfinite(values)]


def _summarise(signal: str, values: np.ndarray, coverage: float) -> Iterator[Summary]:
    if len(values):
        yield from ((f"{signal}_{name}", value, coverage) for name, value in functionals(values).items())


def _signals(seen: Moments, span: Span, signals: Sequence[str]) -> Iterator[Summary]:
    seen_s = 0.0
    for signal in signals:
        values = _observed(seen.rows[signal])
        seen_s = max(seen_s, len(values) * seen.period_s)
        yield from _summarise(signal, values, _share(span, len(values) * seen.period_s))
    if seen_s:
        yield SEEN, seen_s, _share(span, seen_s)


def _expressions(seen: Moments, span: Span) -> Iterator[Summary]:
    """Counts and shares of the classes, and mean affect within classes and quadrants."""
    if seen.rows.is_empty():
        return
    is_class = {emotion: (seen.rows["emotion"] == emotion).to_numpy() for emotion in EMOTIONS}
    coverage = _share(span, seen.rows.height * seen.period_s)
    for emotion, members in is_class.items():
        yield f"{emotion}_count", members.sum(), coverage
        yield f"{emotion}_share", members.mean(), coverage
    affect = {axis: seen.rows[axis].to_numpy().astype(np.float64) for axis in AXES}
    readable = np.isfinite(affect["valence"]) & np.isfinite(affect["arousal"])
    pools = {emotion: is_class[emotion] for emotion in POOLED_CLASSES}
    for name, (pleasant, excited) in QUADRANTS.items():
        pools[name] = ((affect["valence"] >= 0) == pleasant) & ((affect["arousal"] >= 0) == excited)
    for name, members in pools.items():
        if count := (members & readable).sum():
            for axis in AXES:
                yield f"{axis}_in_{name}", affect[axis][members & readable].mean(), _share(span, count * seen.period_s)


def _movement(captured: Moments, filmed: Moments, span: Span) -> Iterable[Summary]:
    """Two and three dimensions are not on one scale, so capture replaces video, unless video saw over twice as much."""
    best = {summary[0]: summary for summary in _signals(filmed, span, SUMMARY_FEATURES)}
    for name, value, coverage in _signals(captured, span, SUMMARY_FEATURES):
        if name not in best or 2 * coverage >= best[name][2]:
            best[name] = name, value, coverage
    return best.values()


def _body_rows(
    role: str, timed: Sequence[Span], faces: pl.DataFrame, flow: pl.DataFrame, movement: pl.DataFrame
) -> Iterator[Row]:
    faces, flow, movement = (frame.filter(pl.col("role") == role) for frame in (faces, flow, movement))
    is_captured = pl.col("source") == CAPTURE_SOURCE
    completeness = pl.sum_horizontal(pl.col(SUMMARY_FEATURES).is_not_null())
    looked = once_per_moment(faces, "camera", pl.col("size_px") * pl.col("valence").is_not_null())
    flowed = once_per_moment(flow, "camera", pl.col("magnitude").is_not_null())
    captured = once_per_moment(movement.filter(is_captured), "source", completeness)
    filmed = once_per_moment(movement.filter(~is_captured), "source", completeness)
    for span in timed:
        face, flowing, in_3d, in_2d = (m.between(span.start_s, span.end_s) for m in (looked, flowed, captured, filmed))
        yield from _rows(span.segment_no, f"{role}_face", [*_signals(face, span, AXES), *_expressions(face, span)])
        yield from _rows(span.segment_no, f"{role}_flow", _signals(flowing, span, FLOW_SIGNALS))
        yield from _rows(span.segment_no, f"{role}_movement", _movement(in_3d, in_2d, span))


def _speech(utterances: pl.DataFrame, chunks: pl.DataFrame) -> Iterator[Summary]:
    words, best_coverage = 0, 0.0
    for (method,), said in utterances.partition_by("method", as_dict=True).items():
        words = max(words, int(said["n_words"].sum()))
        chunked = chunks.filter(pl.col("method") == method).drop_nulls(AXES)
        lengths = chunked["n_words"].to_numpy()
        for axis in AXES:
            values = _observed(said[axis])
            coverage = len(values) / said.height
            best_coverage = max(best_coverage, coverage)
            yield from _summarise(f"{method}_{axis}", values, coverage)
            if lengths.sum():  # a segment's last chunk is short
                yield f"{method}_{axis}_chunk_mean", np.average(chunked[axis].to_numpy(), weights=lengths), coverage
    yield WORDS, words, best_coverage


def _text_rows(play: Sequence[int], text_affect: pl.DataFrame, text_chunks: pl.DataFrame) -> Iterator[Row]:
    chunks = text_chunks.partition_by("segment_no", "role", as_dict=True)
    spoken = text_affect.filter(pl.col("n_words") > 0)
    for (segment_no, role), utterances in spoken.partition_by("segment_no", "role", as_dict=True).items():
        if segment_no in play and role in PEOPLE:
            summaries = _speech(utterances, chunks.get((segment_no, role), text_chunks.clear()))
            yield from _rows(segment_no, f"{role}_text", summaries)


def _copied_rows(synchrony: pl.DataFrame, room_use: pl.DataFrame, movement_codes: pl.DataFrame) -> Iterator[Row]:
    """These tables are by segment already."""
    for row in synchrony.iter_rows(named=True):
        known = [name for name in ("strength", "lead_s", "surrogate_z") if row[name] is not None]
        summaries = [(f"{row['signal']}_{name}", row[name], row["coverage"]) for name in known]
        yield from _rows(row["segment_no"], "synchrony", summaries)
    for modality, table in (("room_use", room_use), ("movement_codes", movement_codes)):
        for segment_no, *summary in (
            table.drop_nulls("value").select("segment_no", "feature", "value", "coverage").rows()
        ):
            yield from _rows(segment_no, modality, [tuple(summary)])


def summarise_segments(
    segments: pl.DataFrame,
    videos: pl.DataFrame,
    face_affect: pl.DataFrame,
    flow: pl.DataFrame,
    text_affect: pl.DataFrame,
    text_chunks: pl.DataFrame,
    movement: pl.DataFrame,
    synchrony: pl.DataFrame,
    room_use: pl.DataFrame,
    movement_codes: pl.DataFrame,
) -> pl.DataFrame:
    """One session's rows of segment_features. Any table but the first may be empty."""
    play = segments.filter(pl.col("kind") == "play")
    numbers = play["segment_no"].to_list()
    rows = [*_text_rows(numbers, text_affect, text_chunks), *_copied_rows(synchrony, room_use, movement_codes)]
    if ends := [*(videos["offset_s"] + videos["duration_s"]), *movement["t_s"].top_k(1)]:
        timed = [*spans(play, max(ends))]
        rows += [row for role in PEOPLE for row in _body_rows(role, timed, face_affect, flow, movement)]
    schema = {name: dtype for name, dtype in SEGMENT_FEATURES.schema.items() if name != "session_id"}
    found = pl.DataFrame(rows, schema=schema, orient="row")
    return found.filter(pl.col("segment_no").is_in(numbers), pl.col("value").is_finite()).sort("segment_no", "feature")
