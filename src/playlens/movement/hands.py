"""Qualities of the hands' paths over a moving window: smoothness, fluidity and directness."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playlens.movement.series import Floats, Windows, dot, norm, ratio

WINDOW_S = 2.0


@dataclass(frozen=True)
class Path:
    """One hand, as [axis, frame] in body lengths and seconds."""

    velocity: Floats
    acceleration: Floats


def path_qualities(paths: Sequence[Path], rate_hz: float, resting_speed: float) -> dict[str, Floats]:
    """The sums run over both hands, so each counts by how much it moves. NaN while both rest."""
    sums = np.array([_window_sums(path, rate_hz) for path in paths])
    _, length, turning, bending, chord = np.nansum(sums, axis=0)
    moving = (ratio(sums[:, 1], sums[:, 0]) > resting_speed).any(axis=0)
    length = np.where(moving, length, np.nan)
    return {
        "smoothness": 1 / (1 + turning / length),
        "fluidity": 1 / (1 + bending / length),
        "directness": np.minimum(chord / length, 1),
    }


def _window_sums(path: Path, rate_hz: float) -> list[Floats]:
    velocity, acceleration = path.velocity, path.acceleration
    speed = norm(velocity)
    windows = Windows.around(~np.isnan(speed), WINDOW_S * rate_hz, WINDOW_S * rate_hz / 2)
    # Curvature times squared speed is the part of the acceleration that lies across the path.
    along = np.nan_to_num(ratio(dot(velocity, acceleration), speed, 1e-9))
    across = np.sqrt(np.maximum(dot(acceleration, acceleration) - along**2, 0))
    # The speed's slope is `along`. Its changes add up to the sum of |s''| even where the speed has a corner.
    changes = np.append(0, np.cumsum(np.abs(np.diff(along)))) * rate_hz
    travelled = np.cumsum(known := np.nan_to_num(velocity), axis=-1) - known / 2
    first, last = windows.starts, windows.stops - 1
    sums = (
        (last - first).astype(float),
        windows.integrals(speed),
        windows.integrals(across),
        changes[last] - changes[first],
        norm(travelled[:, last] - travelled[:, first]),
    )
    return [windows.by_frame(values) for values in sums]
