"""Synchrony of child and therapist in each segment of a session."""

import math

import numpy as np
import polars as pl

from playlens.config.movement import SynchronySettings
from playlens.movement.synchrony import SeriesError, measure_synchrony
from playlens.movement.timeline import PAIR, best_sources, last_moment, on_grid, spans
from playlens.tables.movement import SYNCHRONY

# Fixed, so that strengths compare between sessions whatever recorded them.
GRID_HZ = {"movement": 5.0, "valence": 2.5}
_MEASURES = ("strength", "lead_s", "surrogate_z", "lead_z")


def session_synchrony(
    movement: pl.DataFrame,
    faces: pl.DataFrame,
    tracks: pl.DataFrame,
    segments: pl.DataFrame,
    settings: SynchronySettings,
) -> pl.DataFrame:
    """A row for each segment and each signal that both people have."""
    last_s = last_moment(movement, faces)
    overlaps = overlapping(tracks)
    signals = {
        "movement": movement.select("source", "t_s", "role", value="speed"),
        "valence": faces.select("t_s", "role", source="camera", value="valence"),
    }
    found = []
    for signal, rows in signals.items():
        people = [best_sources(rows, role) for role in PAIR]
        if not all(person["value"].count() for person in people):
            continue
        rate_hz = GRID_HZ[signal]
        pair = np.vstack([on_grid(_apart(person, overlaps), ["value"], rate_hz, last_s) for person in people])
        for span in spans(segments, last_s):
            frames = span.frames(rate_hz)
            observed = np.isfinite(pair[:, frames]).all(axis=0).sum()
            coverage = observed / max(frames.stop - frames.start, 1)
            row = {"segment_no": span.segment_no, "signal": signal, "coverage": coverage}
            found.append(row | _measured(pair[:, frames], rate_hz, settings))
    return pl.DataFrame(found, schema=SYNCHRONY.schema)


def _measured(pair: np.ndarray, rate_hz: float, settings: SynchronySettings) -> dict[str, float]:
    try:
        result = measure_synchrony(pair[0], pair[1], rate_hz, **settings.model_dump())
    except SeriesError:  # the segment is shorter than one window
        return dict.fromkeys(_MEASURES, math.nan) | {"n_windows": 0}
    return {name: getattr(result, name) for name in (*_MEASURES, "n_windows")}


def overlapping(tracks: pl.DataFrame) -> pl.DataFrame:
    """The cameras and moments at which the two people's boxes share any of the picture."""
    child, therapist = (
        tracks.filter(pl.col("role") == role).select("camera", "t_s", "x0", "y0", "x1", "y1") for role in PAIR
    )
    meet = [
        (pl.col(f"{axis}0") < pl.col(f"{axis}1_right")) & (pl.col(f"{axis}0_right") < pl.col(f"{axis}1"))
        for axis in "xy"
    ]
    return child.join(therapist, ["camera", "t_s"]).filter(meet).select("t_s", source="camera", overlap=True)


def _apart(rows: pl.DataFrame, overlaps: pl.DataFrame) -> pl.DataFrame:
    """Without the moments in which one person's movement or face may be taken for the other's."""
    marked = rows.sort("t_s").join_asof(
        overlaps.sort("t_s"), on="t_s", by="source", strategy="nearest", tolerance=0.01, check_sortedness=False
    )
    return marked.with_columns(value=pl.when(pl.col("overlap").is_null()).then("value"))
