"""Reads C3D through the c3d library."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import c3d
import numpy as np
from numpy.typing import NDArray

from playlens.problems import InputError
from playlens.readers.capture_source import LIMIT_MB, MarkerSource, refuse_past_limit
from playlens.readers.text import read_bytes


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        # The library warns about every optional parameter that a file leaves out.
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        raise InputError(path, "is damaged or is not a C3D file; export it again") from error


def read_c3d(path: Path) -> MarkerSource:
    content = io.BytesIO(read_bytes(path, limit_mb=LIMIT_MB))
    with _explained(path):
        reader = c3d.Reader(content)
        names = [str(label).strip(" \0") for label in reader.point_labels][: reader.point_used]
        units = reader.get("POINT:UNITS")
        unit = units.string_value.strip(" \0") if units else None
        frames, rate_hz = int(reader.frame_count), float(reader.point_rate)
    refuse_past_limit(path, frames)

    def read(markers: Sequence[int]) -> tuple[NDArray[np.float32], float]:
        wanted = np.array(markers)
        with _explained(path):
            rows = [points[wanted] for _, points, _ in reader.read_frames(copy=False, analog_transform=False)]
        if not rows:
            raise InputError(path, "has no frames under its header")
        points = np.array(rows)
        # A negative residual marks a marker that no camera saw.
        return np.where(points[..., 3:4] < 0, np.float32("nan"), points[..., :3]), rate_hz

    return MarkerSource(names, read, unit, frames)
