"""Movement features from the skeletons and silhouettes that the pass over the video stored."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from playlens.config.movement import JOINTS, MovementSettings
from playlens.movement.body import Skeleton
from playlens.movement.features import feature_frame, skeleton_features
from playlens.movement.series import Floats
from playlens.movement.timeline import resample, usual_rate
from playlens.tables import video
from playlens.tables.movement import SILHOUETTE_COLUMNS
from playlens.tables.schema import PEOPLE

FACING_FROM = 0.02  # body lengths by which the nose must be to one side of the ears
_NOSE, _EARS = video.JOINTS.index("nose"), [video.JOINTS.index(ear) for ear in ("left_ear", "right_ear")]
_KEYPOINT_OF_JOINT = [_NOSE if joint == "head" else video.JOINTS.index(joint) for joint in JOINTS]


def track_features(
    tracks: pl.DataFrame, silhouettes: pl.DataFrame, settings: MovementSettings
) -> Iterator[pl.DataFrame]:
    """For each camera and for child and therapist, a row per row of `skeleton_tracks`."""
    keys = ["camera", "role", "t_s"]
    outlines = silhouettes.select(*keys, *(column.name for column in SILHOUETTE_COLUMNS)).unique(keys, keep="first")
    pair = tracks.filter(pl.col("role").is_in(PEOPLE)).unique(keys, keep="first").join(outlines, keys, how="left")
    for (camera, role), rows in pair.sort(keys).partition_by("camera", "role", as_dict=True).items():
        features = _skeleton_columns(rows, settings)
        features |= {column.name: rows[column.name].cast(pl.Float64).to_numpy() for column in SILHOUETTE_COLUMNS}
        features["barycentre_motion"] = features["barycentre_speed"] / _body_lengths(rows)
        yield feature_frame(rows["t_s"].to_numpy(), features).with_columns(source=pl.lit(camera), role=pl.lit(role))


def _body_lengths(rows: pl.DataFrame) -> Floats:
    lengths = rows["body_px"].cast(pl.Float64).to_numpy()
    return np.where(lengths > 0, lengths, np.nan)


def _skeleton_columns(rows: pl.DataFrame, settings: MovementSettings) -> dict[str, Floats]:
    t_s = rows["t_s"].to_numpy()
    rate_hz = usual_rate(t_s)
    if np.isnan(rate_hz):
        return {}
    slots = np.round((t_s - t_s[0]) * rate_hz).astype(np.intp)
    grid = t_s[0] + np.arange(slots[-1] + 1) / rate_hz

    keypoints = rows["keypoints"].to_numpy().astype(float).transpose(1, 2, 0)
    seen = (keypoints[:, 2:] >= video.SEEN) & np.isfinite(keypoints[:, :2]).all(axis=1, keepdims=True)
    points = np.where(seen, keypoints[:, :2], np.nan)
    # Where one tracklet hands over to the next, the skeleton may jump.
    points[..., 1:][..., np.diff(rows["tracklet"].to_numpy()) != 0] = np.nan
    lengths = _body_lengths(rows)
    ahead = (points[_NOSE, 0] - (np.fmax(*points[_EARS, 0]) + np.fmin(*points[_EARS, 0])) / 2) / lengths
    ahead, lengths = resample(t_s, np.array([ahead, lengths]), grid, rate_hz)

    skeleton = Skeleton(
        resample(t_s, points[_KEYPOINT_OF_JOINT], grid, rate_hz),
        rate_hz,
        lengths,
        up=np.array([0.0, -1.0]),
        facing=np.where(np.abs(ahead) >= FACING_FROM, np.sign(ahead), np.nan),
    )
    return {name: values[slots] for name, values in skeleton_features(skeleton, settings.burst_energy).items()}
