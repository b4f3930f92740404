"""A child's measures from session to session, and which sessions stand out."""

import numpy as np
import polars as pl

from playlens.presenting.queries import Connection, fetch
from playlens.tables.schema import PEOPLE

HAPPY, _UNREADABLE = "face_happy_share", "face_uncertain_share"
MEASURES = (
    "face_valence_mean",
    "text_context_valence_mean",
    "movement_speed_mean",
    "face_arousal_mean",
    "text_context_arousal_mean",
    HAPPY,
)
FEWEST_SESSIONS = 8
UNUSUAL_Z = 3.5
LEAST_COVERAGE = 0.05  # a face glimpsed for a few seconds gives a wild mean, not an unusual session


def measures(db: Connection, session_ids: list[str]) -> pl.DataFrame:
    """Each person's measures by session: means over its play segments, weighted by how much of each was seen."""
    rows = fetch(
        db,
        """SELECT session_id, segment_no, split_part(feature, '_', 1) AS role,
                  regexp_extract(feature, '_(.*)', 1) AS measure, value, coverage
           FROM segment_features WHERE session_id IN $sessions AND feature IN $features""",
        sessions=session_ids,
        features=[f"{role}_{measure}" for role in PEOPLE for measure in (*MEASURES, _UNREADABLE)],
    )
    value, coverage, measure = pl.col("value"), pl.col("coverage"), pl.col("measure")
    # The stored share counts unreadable faces too, which would make a child who looks away seem unhappy.
    unreadable = value.filter(measure == _UNREADABLE).sum().over("session_id", "segment_no", "role")
    readable = pl.when(measure == HAPPY).then(1 - unreadable).otherwise(1)
    return (
        rows.with_columns(value / readable, coverage * readable)
        .filter(coverage > 0, measure != _UNREADABLE)
        .group_by("session_id", "role", "measure")
        .agg(value.dot(coverage) / coverage.sum(), coverage.mean())
    )


def departures(numbers: np.ndarray, values: np.ndarray) -> np.ndarray:
    """How far each value lies from the series' own trend, in robust standard deviations. Zero when too short.

    The trend is Theil and Sen's line, so neither steady progress nor the outlier itself moves the yardstick.
    """
    if len(values) < FEWEST_SESSIONS:
        return np.zeros(len(values))
    first, second = np.triu_indices(len(values), 1)
    residuals = values - np.median((values[second] - values[first]) / (numbers[second] - numbers[first])) * numbers
    residuals -= np.median(residuals)
    # The median deviation of a short series is often far too small, so the mean deviation sets a floor.
    spread = max(1.4826 * np.median(np.abs(residuals)), 1.2533 * np.mean(np.abs(residuals)))
    return residuals / spread if spread > 1e-9 else np.zeros(len(values))


def unusual(series: pl.DataFrame) -> pl.DataFrame:
    """The rows of (measure, session_no, value) that stand out, with `higher` for their side."""
    found = [series.clear().with_columns(higher=pl.lit(True))]
    for _, rows in series.drop_nulls("value").group_by("measure", maintain_order=True):
        z = departures(rows["session_no"].to_numpy().astype(float), rows["value"].to_numpy())
        found.append(rows.with_columns(higher=z > 0).filter(np.abs(z) > UNUSUAL_Z))
    return pl.concat(found)
