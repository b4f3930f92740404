"""Reads C3D. The c3d library parses its parameters."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import c3d
import numpy as np
from c3d.c3d import DEC_to_IEEE_BYTES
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
    content = read_bytes(path, limit_mb=LIMIT_MB)
    with _explained(path):
        reader = c3d.Reader(io.BytesIO(content))
        names = [str(label).strip(" \0") for label in reader.point_labels][: reader.point_used]
        units = reader.get("POINT:UNITS")
        unit = units.string_value.strip(" \0") if units else None
        frames, rate_hz = int(reader.frame_count), float(reader.point_rate)
    refuse_past_limit(path, frames)

    def read(markers: Sequence[int]) -> tuple[NDArray[np.float32], float]:
        with _explained(path):
            points = _points(reader, content, frames, markers)
        if not len(points):
            raise InputError(path, "has no frames under its header")
        return points, rate_hz

    return MarkerSource(names, read, unit, frames)


def _points(reader: c3d.Reader, content: bytes, frames: int, markers: Sequence[int]) -> NDArray[np.float32]:
    """All frames in one step: the library's loop over them takes several times as long as the features do.

    A frame holds x, y, z and a residual for each marker, then the analog samples.
    """
    floats, n_markers = reader.point_scale < 0, int(reader.point_used)
    word = np.dtype((">" if reader.proc_type == "MIPS" else "<") + ("f4" if floats else "i2"))
    width = 4 * n_markers + int(reader.analog_used) * int(reader.analog_per_frame)
    data = memoryview(content)[(int(reader.header.data_block) - 1) * 512 :]
    data = data[: min(frames, len(data) // (width * word.itemsize)) * width * word.itemsize]
    words = DEC_to_IEEE_BYTES(data) if floats and reader.proc_type == "DEC" else np.frombuffer(data, word)
    points = words.reshape(-1, width)[:, : 4 * n_markers].reshape(-1, n_markers, 4)[:, markers].astype(np.float32)
    places = points[..., :3] * (1 if floats else reader.point_scale)
    # A negative residual marks a marker that no camera saw.
    return np.where(points[..., 3:] < 0, np.float32("nan"), places)
