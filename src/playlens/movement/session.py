"""A session's movement and positions, from whatever captures and cameras it has."""

from collections.abc import Iterable, Mapping

import polars as pl

from playlens.config.movement import MovementSettings
from playlens.movement.capture import capture_features, capture_skeleton
from playlens.movement.floor import camera_positions, capture_positions
from playlens.movement.tracks import track_features
from playlens.problems import PlaylensError
from playlens.readers.capture import Capture
from playlens.tables.movement import CAPTURE_SOURCE, MOVEMENT, POSITIONS
from playlens.tables.schema import Table

STORED_RATE_HZ = 25  # a faster capture is stored at between this and twice this; the features are slower still


def session_movement(
    captures: Mapping[str, Capture],
    tracks: pl.DataFrame,
    silhouettes: pl.DataFrame,
    videos: pl.DataFrame,
    settings: MovementSettings,
    capture_offset_s: float = 0.0,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    if captures and CAPTURE_SOURCE in videos["camera"]:
        raise PlaylensError(f"a camera is named {CAPTURE_SOURCE}, which is the name of motion capture; rename it")
    skeletons = {role: capture_skeleton(capture, settings.capture) for role, capture in sorted(captures.items())}
    captured = [
        capture_features(captures[role], skeleton, settings)
        .gather_every(max(int(skeleton.rate_hz / STORED_RATE_HZ), 1))
        .with_columns(source=pl.lit(CAPTURE_SOURCE), role=pl.lit(role))
        for role, skeleton in skeletons.items()
    ]
    on_the_clock = pl.col("t_s") + pl.when(source=CAPTURE_SOURCE).then(capture_offset_s).otherwise(0)
    movement = _stacked(MOVEMENT, [*captured, *track_features(tracks, silhouettes, settings)])
    positions = _stacked(POSITIONS, [*capture_positions(skeletons), *camera_positions(tracks, videos)])
    return movement.with_columns(on_the_clock), positions.with_columns(on_the_clock)


def _stacked(table: Table, parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([table.empty(), *(table.conform(part.with_columns(session_id=None)) for part in parts)])
