"""Questions to the warehouse that several pages ask."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import duckdb
import polars as pl

from playlens.problems import PlaylensError
from playlens.store.reading import connect
from playlens.study import Study
from playlens.tables.schema import SCALES

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]


@contextmanager
def reading(study: Study) -> Iterator[Connection]:
    """The warehouse, with advice in place of a traceback when it does not hold what is asked of it."""
    try:
        with connect(study) as db:
            yield db
    except duckdb.Error as error:
        advice = f"If the study has moved or playlens is newer, run `playlens run {study.root}` first."
        raise PlaylensError(f"{error}\n{advice}") from error


def fetch(db: Connection, query: str, **values: object) -> pl.DataFrame:
    return db.sql(query, params=values).pl()


def in_scale_order(scales: Iterable[str]) -> list[str]:
    return sorted(set(scales), key=SCALES.index)


def segment_scores(db: Connection, session_ids: list[str]) -> pl.DataFrame:
    """The estimate and the raters' mean for each segment and scale that has either."""
    return fetch(
        db,
        """
        WITH estimated AS (FROM cpti_predictions WHERE session_id IN (SELECT unnest($ids::VARCHAR[]))),
        scored AS (
            SELECT session_id, segment_no, scale, avg(score) AS score FROM cpti_labels
            WHERE session_id IN (SELECT unnest($ids::VARCHAR[])) GROUP BY ALL
        )
        SELECT session_id, segment_no, scale, predicted, lower, upper, beats_baseline, simulated, score
        FROM estimated FULL JOIN scored USING (session_id, segment_no, scale) ORDER BY ALL
        """,
        ids=session_ids,
    )


def guesswork_scales(scores: pl.DataFrame) -> list[str]:
    """The scales whose estimates come from a model that did not beat the baseline."""
    return in_scale_order(scores.filter(~pl.col("beats_baseline"))["scale"])
