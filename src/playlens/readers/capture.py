"""Reads a motion-capture file of any supported format as the common joints."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from playlens.config.movement import JOINTS, CaptureSettings
from playlens.problems import InputError, Problem
from playlens.readers.capture_bvh import read_bvh
from playlens.readers.capture_c3d import read_c3d
from playlens.readers.capture_markers import find_joints
from playlens.readers.capture_source import METRES_PER_UNIT, RATES_HZ, MarkerSource
from playlens.readers.capture_tables import read_marker_table

_READERS: dict[str, Callable[[Path], MarkerSource]] = {
    ".c3d": read_c3d,
    ".bvh": read_bvh,
    ".trc": read_marker_table,
    ".tsv": read_marker_table,
}
_FARTHEST = 1e9  # some systems write a huge number for a marker that they did not see


@dataclass(frozen=True)
class Capture:
    path: Path
    points: NDArray[np.float64]  # [joint, axis, frame] in the order of JOINTS, NaN where unseen
    rate_hz: float
    metres_per_unit: float | None  # as the file states it
    problems: tuple[Problem, ...] = ()


def read_capture(path: Path, settings: CaptureSettings) -> Capture:
    if path.suffix.lower() not in _READERS:
        raise InputError(path, f"is not a motion-capture file; those end in {', '.join(_READERS)}")
    source = _READERS[path.suffix.lower()](path)
    joints = find_joints(path, source.names, settings.markers)
    wanted = sorted({marker for markers in joints.values() for marker in markers})
    by_frame, rate_hz = source.read(wanted)
    if not RATES_HZ[0] <= rate_hz <= RATES_HZ[1]:
        cause = f"has {rate_hz:.4g} frames a second, outside {RATES_HZ[0]} to {RATES_HZ[1]}; times must be in seconds"
        raise InputError(path, cause)

    positions = np.ascontiguousarray(by_frame.transpose(1, 2, 0))
    farthest = np.abs(positions).max(axis=1, keepdims=True)
    seen = (farthest > 0) & (farthest < _FARTHEST)
    positions = np.where(seen, positions, np.float32("nan"))
    points = np.full((len(JOINTS), 3, len(by_frame)), np.nan)
    for joint, markers in joints.items():
        # A marker that is never seen must not take its joint with it.
        places = [place for place in map(wanted.index, markers) if seen[place].any()]
        if places:
            points[JOINTS.index(joint)] = positions[places].mean(axis=0, dtype=np.float64)
    if not seen.any():
        raise InputError(path, "has no positions: every frame is empty or zero")

    problems = []
    if unseen := [joint for joint in joints if np.isnan(points[JOINTS.index(joint)]).all()]:
        problems.append(Problem(path, f"has markers but no positions for {', '.join(unseen)}", severity="warn"))
    if source.promised_frames and len(by_frame) < source.promised_frames:
        cause = f"holds {len(by_frame)} of the {source.promised_frames} frames that its header promises"
        problems.append(Problem(path, cause, severity="warn"))
    return Capture(path, points, rate_hz, METRES_PER_UNIT.get((source.unit or "").lower()), tuple(problems))
