"""Movement features from a motion-capture file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from playlens.config.movement import CaptureSettings, MovementSettings
from playlens.movement.body import Skeleton, standing_height
from playlens.movement.features import feature_frame, skeleton_features
from playlens.movement.orientation import handedness, up_direction
from playlens.movement.series import Floats
from playlens.problems import InputError
from playlens.readers.capture import Capture, read_capture
from playlens.readers.capture_source import METRES_PER_UNIT

HUMAN_HEIGHT_M = (0.8, 2.3)
LONGEST_HOLD_S = 0.11


def movement_features(
    path: str | Path,
    markers: Mapping[str, str | Sequence[str]] | None = None,
    unit: str = "auto",
    up_axis: str = "auto",
) -> pl.DataFrame:
    """The expressive features of a C3D, BVH, TRC or TSV file: a row per frame, with t_s counted from the first.

    The options are those of [movement.capture] in the settings. What the file does not show is null.
    """
    options = CaptureSettings.model_validate({"markers": markers or {}, "unit": unit, "up_axis": up_axis})
    capture = read_capture(Path(path), options)
    return capture_features(capture, capture_skeleton(capture, options), MovementSettings(capture=options))


def capture_skeleton(capture: Capture, settings: CaptureSettings) -> Skeleton:
    # A few thousand frames settle what holds for the whole recording.
    seen = np.flatnonzero(~np.isnan(capture.points[:, 0]).all(axis=0))
    sample = capture.points[..., seen[:: len(seen) // 5000 + 1]]
    length = standing_height(sample)
    if not length > 0:
        raise InputError(capture.path, "never shows both ends of a limb, so the body's size is unknown")
    points = _without_holds(capture.points, capture.rate_hz)
    return Skeleton(points, capture.rate_hz, length, up_direction(sample, settings.up_axis), handedness(sample, length))


def capture_features(capture: Capture, skeleton: Skeleton, settings: MovementSettings) -> pl.DataFrame:
    features = skeleton_features(skeleton, settings.burst_energy)
    height_m = skeleton.length * metres_per_unit(capture, float(skeleton.length), settings.capture)
    features["kinetic_energy_si"] = features["kinetic_energy"] * height_m**2
    features["density_m"] = features["density"] * height_m
    return feature_frame(np.arange(skeleton.points.shape[-1]) / skeleton.rate_hz, features)


def metres_per_unit(capture: Capture, length: float, settings: CaptureSettings) -> float:
    """NaN when no usual unit makes the body as tall as a person, as with many animation rigs."""
    if settings.unit != "auto":
        return METRES_PER_UNIT[settings.unit]
    candidates = (capture.metres_per_unit or np.nan, 1.0, 0.01, 0.001)
    return next((unit for unit in candidates if HUMAN_HEIGHT_M[0] <= length * unit <= HUMAN_HEIGHT_M[1]), np.nan)


def _without_holds(points: Floats, rate_hz: float) -> Floats:
    """Joins the fresh frames of a sensor that is slower than its file, such as a Kinect's 30 Hz held to 100 Hz.

    Left as steps, the repeats would read as trembling.
    """
    same = (points[..., 1:] == points[..., :-1]) | (np.isnan(points[..., 1:]) & np.isnan(points[..., :-1]))
    fresh = np.flatnonzero(np.append(True, ~same.all(axis=(0, 1))))
    holds = np.diff(fresh, append=points.shape[-1])
    brief = (holds > 1) & (holds <= LONGEST_HOLD_S * rate_hz)
    if brief.mean() < 0.1:
        return points
    hold = np.repeat(np.arange(len(fresh)), holds)
    progress = (np.arange(len(hold)) - fresh[hold]) / holds[hold] * brief[hold]
    change = np.nan_to_num(np.diff(points[..., fresh], append=np.nan))
    return points + change.take(hold, axis=-1) * progress
