"""Made-up bodies whose movement is known exactly, and the files and tables that would hold them.

Points are [joint, axis, frame] in body lengths: x is the body's left, y is up and z is forward.
"""

import warnings

import c3d
import numpy as np
import polars as pl

from playlens.config.movement import JOINTS
from playlens.movement.body import Skeleton
from playlens.movement.features import skeleton_features
from playlens.tables import video

UP = np.array([0.0, 1.0, 0.0])
_HEIGHTS = {"shoulder": 0.818, "elbow": 0.632, "wrist": 0.486, "hip": 0.53, "knee": 0.285, "ankle": 0.039}


def joint(name):
    return JOINTS.index(name)


def clock(seconds, rate_hz):
    return np.arange(round(seconds * rate_hz)) / rate_hz


def standing(n_frames):
    pose = [(0, 0.93, 0)]
    for name in JOINTS[1:]:
        side, part = name.split("_")
        pose.append((0.11 if side == "left" else -0.11, _HEIGHTS[part], 0))
    return np.repeat(np.array(pose)[..., None], n_frames, axis=2)


def swing_arm(points, side, outwards=0.0, forwards=0.0):
    """Raises a straight arm by those angles in radians."""
    outwards, forwards = np.broadcast_arrays(outwards, forwards, points[0, 0])[:2]
    across = np.sin(outwards) * (1 if side == "left" else -1)
    direction = np.array([across, -np.cos(outwards) * np.cos(forwards), np.cos(outwards) * np.sin(forwards)])
    for part, reach in (("elbow", 0.186), ("wrist", 0.332)):
        points[joint(f"{side}_{part}")] = points[joint(f"{side}_shoulder")] + reach * direction
    return points


def bow(points, degrees):
    upper = [joint(name) for name in JOINTS if name.split("_")[-1] in ("head", "shoulder", "elbow", "wrist")]
    angle = np.radians(degrees)
    height, ahead = points[upper, 1] - _HEIGHTS["hip"], points[upper, 2]
    points[upper, 1] = _HEIGHTS["hip"] + height * np.cos(angle) - ahead * np.sin(angle)
    points[upper, 2] = height * np.sin(angle) + ahead * np.cos(angle)
    return points


def dancing(t, seed=0, vigour=1.0):
    """Arms, trunk and place, each a sum of slow waves. The same seed gives the same dance at any rate."""
    random = np.random.default_rng(seed)

    def wave(size):
        hz, phase = random.uniform(0.15, 0.9, (3, 1)), random.uniform(0, 7, (3, 1))
        return vigour * size * np.sin(2 * np.pi * hz * t + phase).mean(axis=0)

    points = standing(len(t))
    for side in ("left", "right"):
        swing_arm(points, side, 0.7 + wave(0.8), 0.3 + wave(1))
    return bow(points, 8 + wave(10)) + np.array([wave(0.1), wave(0), wave(0.1)])


def features_of(points, rate_hz, burst_energy=0.003):
    return skeleton_features(Skeleton(points, rate_hz, 1.0, UP), burst_energy)


def _rows(points, rate_hz, separator):
    flat = points.transpose(2, 0, 1).reshape(points.shape[-1], -1)
    rows = pl.DataFrame(flat, nan_to_null=True).select(
        pl.int_range(1, len(flat) + 1).alias("frame"), pl.Series("time", np.arange(len(flat)) / rate_hz), pl.all()
    )
    return rows.write_csv(separator=separator, include_header=False, float_precision=4)


def write_tsv(path, points, rate_hz, names=JOINTS):
    header = [
        f"NO_OF_FRAMES\t{points.shape[-1]}",
        f"FREQUENCY\t{rate_hz}",
        "\t".join(["MARKER_NAMES", *names]),
        "\t".join(["Frame", "Time", *(f"{name} {axis}" for name in names for axis in "XYZ")]),
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([*header, _rows(points, rate_hz, "\t")]), encoding="utf-8")
    return path


def write_trc(path, points, rate_hz, names=JOINTS, unit="mm", separator="\t"):
    header = [
        ["PathFileType", "4", "(X/Y/Z)", "take.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units", "OrigDataRate", "OrigDataStartFrame"],
        [rate_hz, rate_hz, points.shape[-1], len(names), unit, rate_hz, 1],
        ["Frame#", "Time", *(cell for name in names for cell in (name, "", ""))],
        ["", "", *(f"{axis}{i}" for i in range(1, len(names) + 1) for axis in "XYZ")],
        [],
    ]
    lines = [separator.join(map(str, row)) for row in header]
    path.write_text("\n".join([*lines, _rows(points, rate_hz, separator)]), encoding="utf-8")
    return path


def write_c3d(path, points, rate_hz, names=JOINTS, point_scale=-1.0, analog_channels=0):
    writer = c3d.Writer(point_rate=rate_hz, point_scale=point_scale, analog_rate=2 * rate_hz * bool(analog_channels))
    if analog_channels:
        writer.set_analog_labels([f"force{i}" for i in range(analog_channels)])
    writer.set_point_labels(list(names))
    rows = np.zeros((points.shape[-1], len(names), 5), np.float32)
    rows[..., :3] = np.nan_to_num(points.transpose(2, 0, 1), nan=7.0)
    rows[..., 3] = np.where(np.isnan(points[:, 0].T), -1, 0)
    frames = np.empty((len(rows), 2), object)
    for frame, row in zip(frames, rows, strict=True):
        frame[0], frame[1] = row, np.ones((analog_channels, 2 * bool(analog_channels)))
    with warnings.catch_warnings(action="ignore"), path.open("wb") as file:
        writer.add_frames(frames)
        writer.write(file)
    return path


def tracks_of(points, t, role="child", camera="cam1", height_px=200.0, foot=(400.0, 600.0), view="front"):
    """The rows of skeleton_tracks for a camera that sees the body from the front or from its right."""
    across = points[:, 0] if view == "front" else points[:, 2]
    placed = np.stack([foot[0] + height_px * across, foot[1] - height_px * points[:, 1]], axis=1)
    keypoints = np.ones((len(video.JOINTS), 3, len(t)))
    for index, name in enumerate(video.JOINTS):
        keypoints[index, :2] = placed[joint(name if name in JOINTS else "head")]
    if view != "front":
        keypoints[1:5, 0] -= 0.05 * height_px
    rows = pl.DataFrame(
        {
            "t_s": t,
            "x0": placed[:, 0].min(axis=0),
            "y0": placed[:, 1].min(axis=0),
            "x1": placed[:, 0].max(axis=0),
            "y1": np.broadcast_to(foot[1], t.shape),
            "keypoints": keypoints.transpose(2, 0, 1),
            "body_px": np.broadcast_to(height_px, t.shape),
        }
    )
    fixed = {"session_id": "C01-1", "camera": camera, "role": role, "measured": True, "role_confidence": 1.0}
    rows = rows.with_columns(**{name: pl.lit(value) for name, value in fixed.items()}, tracklet=int(role == "child"))
    return video.SKELETON_TRACKS.conform(rows)
