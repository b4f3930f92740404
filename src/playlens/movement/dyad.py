"""Synchrony of child and therapist in each segment of a session."""

import numpy as np
import polars as pl

from playlens.config.movement import SynchronySettings
from playlens.movement.series import Floats
from playlens.movement.synchrony import measure_synchrony
from playlens.movement.timeline import by_kind, capture_serves, last_moment, on_grid, spans
from playlens.tables.movement import SYNCHRONY
from playlens.tables.schema import PEOPLE

# Fixed, so that strengths compare between sessions whatever recorded them.
GRID_HZ = {"movement": 5.0, "valence": 2.5}
SHORTEST_WINDOW_S = 20
_MEASURES = ("strength", "lead_s", "surrogate_z", "lead_z", "n_windows")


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
        if not all(rows.filter(role=role)["value"].count() for role in PEOPLE):
            continue
        rate_hz = GRID_HZ[signal]
        apart = _apart(rows, overlaps)
        people = [
            np.vstack([on_grid(own, ["value"], rate_hz, last_s) for own in by_kind(apart, role)]) for role in PEOPLE
        ]
        for span in spans(segments, last_s):
            frames = span.frames(rate_hz)
            stretches = (person[:, frames] for person in people)
            pair = np.array([in_3d if capture_serves(in_3d, in_2d) else in_2d for in_3d, in_2d in stretches])
            observed = np.isfinite(pair).all(axis=0).sum()
            coverage = observed / max(frames.stop - frames.start, 1)
            row = {"segment_no": span.segment_no, "signal": signal, "coverage": coverage}
            found.append(row | _measured(pair, rate_hz, settings))
    return pl.DataFrame(found, schema=SYNCHRONY.schema)


def _measured(pair: Floats, rate_hz: float, settings: SynchronySettings) -> dict[str, float]:
    """A segment too short for the usual window gets the one window that fits."""
    window_s = min(settings.window_s, (pair.shape[1] - round(settings.lag_s * rate_hz)) / rate_hz)
    if window_s < min(SHORTEST_WINDOW_S, settings.window_s):
        return {"n_windows": 0}
    result = measure_synchrony(
        pair[0], pair[1], rate_hz, settings.lag_s, window_s, settings.step_s, surrogates=settings.surrogates
    )
    return {name: getattr(result, name) for name in _MEASURES} | {"window_s": window_s}


def overlapping(tracks: pl.DataFrame) -> pl.DataFrame:
    """The cameras and moments at which the two people's boxes share any of the picture."""
    child, therapist = (
        tracks.filter(pl.col("role") == role).select("camera", "t_s", "x0", "y0", "x1", "y1") for role in PEOPLE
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
