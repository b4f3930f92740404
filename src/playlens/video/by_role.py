"""Turns the tables of tracklets into tables of roles on the session's clock."""

import numpy as np
import polars as pl

from playlens.tables.video import SKELETON_TRACKS
from playlens.video.blends import covered_by_right
from playlens.video.body import HIPS

_BOX = ["x0", "y0", "x1", "y1"]
_BLINK_S = 1.05  # a gap this short is bridged
_HIDDEN_SHARE, _EMBRACE_S = 0.7, 2.0
_IN_PLACE = 0.07  # body lengths a second


def with_roles(rows: pl.DataFrame, roles: pl.DataFrame) -> pl.DataFrame:
    """Rows that have no role, being a poster's or in an ignored spell, are left out."""
    named = rows.join(roles.drop("session_id", strict=False), on=["camera", "tracklet", "t_s"])
    return named.with_columns(t_s="session_s").sort("camera", "t_s", "role", "tracklet")


def _bridges(own: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Rows between one role's sightings, at the moments when somebody else was seen."""
    t_s, moments = own["t_s"].to_numpy(), others["t_s"].unique().sort().to_numpy()
    moments = moments[(moments > t_s[0]) & (moments < t_s[-1]) & ~np.isin(moments, t_s)]
    after = np.searchsorted(t_s, moments)
    gap_s = t_s[after] - t_s[after - 1]
    share = (moments - t_s[after - 1]) / gap_s

    def between(values: np.ndarray) -> np.ndarray:
        return (values[after - 1].T * (1 - share) + values[after].T * share).T

    boxes, px, joints = own.select(_BOX).to_numpy(), own["body_px"].to_numpy(), between(own["keypoints"].to_numpy())
    joints[..., 2] = 0
    hips = own["keypoints"].to_numpy()[:, HIPS, :2].mean(axis=1)
    bridges = own[after - 1].with_columns(
        *(pl.Series(name, values) for name, values in zip(_BOX, between(boxes).T, strict=True)),
        t_s=moments,
        keypoints=pl.Series(joints, dtype=SKELETON_TRACKS.schema["keypoints"]),
        body_px=between(px),
        measured=False,
        role_confidence=np.minimum(*(own["role_confidence"].to_numpy()[each] for each in (after - 1, after))),
        gap_s=gap_s,
        pace=np.abs(boxes[after] - boxes[after - 1]).mean(axis=1) / px[after] / (gap_s + 0.3),
        hip_pace=np.hypot(*(hips[after] - hips[after - 1]).T) / px[after] / (gap_s + 0.3),
    )
    # Behind somebody else, only a person who stays where they were can be placed.
    covering = bridges.join(others.select("t_s", *_BOX), on="t_s").filter(covered_by_right() > _HIDDEN_SHARE)
    hidden = pl.col("t_s").is_in(covering["t_s"].implode())
    in_place = (pl.col("hip_pace") < _IN_PLACE) & (pl.col("gap_s") <= _EMBRACE_S)
    return bridges.filter(in_place | (~hidden & (pl.col("pace") < 1) & (pl.col("gap_s") <= _BLINK_S)))


def skeleton_tracks(tracklets: pl.DataFrame, roles: pl.DataFrame) -> pl.DataFrame:
    """With a row, marked as not measured, for somebody who was lost for a moment."""
    columns = {name: dtype for name, dtype in SKELETON_TRACKS.schema.items() if name != "session_id"}
    seen = with_roles(tracklets, roles).select(list(columns)).cast(columns)  # type: ignore[arg-type]
    parts = [seen]
    for (camera, role), own in seen.filter(pl.col("role") != "other").group_by("camera", "role"):
        others = seen.filter(pl.col("camera") == camera, pl.col("role") != role)
        parts.append(_bridges(own, others).select(list(columns)).cast(seen.schema))
    joints = pl.col("keypoints").arr.eval(pl.element().arr.eval(pl.element().fill_nan(None)))
    return pl.concat(parts).with_columns(joints).sort("camera", "t_s", "role", "tracklet")


def share_seen(rows: pl.DataFrame, videos: pl.DataFrame) -> float:
    """The share of the session's seconds in which some camera has a row, averaged over child and therapist."""
    length_s = videos.select((pl.col("offset_s") + pl.col("duration_s")).max() - pl.min("offset_s")).item()
    seconds = rows.filter(pl.col("role") != "other").select("role", pl.col("t_s").floor()).n_unique()
    return min(seconds / 2 / max(np.ceil(length_s), 1), 1.0)
