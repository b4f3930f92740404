"""Going through many sessions. Each use of a per-frame view lists all its files, so one by one costs the square."""

from collections.abc import Iterator, Sequence

from playlens.presenting.queries import Connection

_AT_ONCE = 50
# What a play and a report read of the largest tables.
_COLUMNS = {
    "face_affect": "session_id, camera, role, t_s, emotion, valence, arousal, size_px",
    "movement": "session_id, source, role, t_s, speed",
    "word_affect": "session_id, segment_no, method, role, word, negated, valence, arousal, start_s",
    **dict.fromkeys(("utterances", "text_affect", "provenance", "quality_results", "cpti_predictions"), "*"),
}


def at_hand(db: Connection, session_ids: Sequence[str]) -> Iterator[str]:
    """Yields each id while those tables are hidden behind copies that hold its batch alone."""
    for start in range(0, len(session_ids), _AT_ONCE):
        batch = list(session_ids[start : start + _AT_ONCE])
        for name, columns in _COLUMNS.items():
            query = f"CREATE TEMP TABLE {name} AS SELECT {columns} FROM {name} WHERE session_id IN $ids"
            db.execute(query, {"ids": batch})
        yield from batch
        for name in _COLUMNS:
            db.execute(f"DROP TABLE temp.{name}")
