"""Where people stand on the floor, in the child's body lengths."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from playlens.movement.body import HIPS, Skeleton, middle
from playlens.movement.orientation import level_axes
from playlens.movement.series import Floats
from playlens.tables.movement import CAPTURE_SOURCE
from playlens.tables.schema import PEOPLE

FOCAL_LENGTH = 0.8  # of the picture's longer side, which is a view 64 degrees wide: nobody measures theirs
VIEW_CELLS = 12  # along each side of the picture
STEADY_ROWS = 5
CAPTURE_RATE_HZ = 5
SAME_VERTICAL = np.cos(np.radians(20))
TALLER = 2.5  # by more than this, the other capture is in another unit


def capture_positions(skeletons: Mapping[str, Skeleton]) -> Iterator[pl.DataFrame]:
    """Of the hips. Two captures of one session are taken to share their origin, unless their axes or units differ."""
    if "child" not in skeletons:
        return
    child = skeletons["child"]
    for role, skeleton in skeletons.items():
        if skeleton.up @ child.up < SAME_VERTICAL or not 1 / TALLER < skeleton.length / child.length < TALLER:
            continue
        frames = np.arange(0, skeleton.points.shape[-1], max(round(skeleton.rate_hz / CAPTURE_RATE_HZ), 1))
        x, y = level_axes(child.up) @ middle(skeleton.points[..., frames], HIPS) / child.length
        rows = pl.DataFrame({"t_s": frames / skeleton.rate_hz, "x": x, "y": y}).drop_nans()
        yield rows.with_columns(view_cell=pl.lit(None, pl.Int32), source=pl.lit(CAPTURE_SOURCE), role=pl.lit(role))


def camera_positions(tracks: pl.DataFrame, videos: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Of the bottom of each box, with the perspective that the people's own sizes show."""
    for camera, width, height in videos.select("camera", "width", "height").iter_rows():
        rows = (
            tracks.filter(pl.col("camera") == camera, pl.col("role").is_in(PEOPLE), pl.col("body_px") > 0)
            .unique(["role", "t_s"], keep="first")
            .sort("role", "t_s")
            .select("t_s", "role", "tracklet", "body_px", across=(pl.col("x0") + pl.col("x1")) / 2, down="y1")
            .with_columns(
                pl.col("across", "down")
                .rolling_median(STEADY_ROWS, min_samples=1, center=True)
                .over("role", "tracklet")
            )
        )
        is_child = (rows["role"] == "child").to_numpy()
        if not is_child.any():
            continue
        across, down, sizes = rows.select("across", "down", "body_px").to_numpy().astype(float).T
        horizon = _horizon(down, sizes, is_child, height)
        below = np.maximum(down - horizon, 0.05 * height)
        child_px = np.median((sizes / below)[is_child]) * below
        focal = FOCAL_LENGTH * max(width, height)
        # Distance along the lens's axis is focal / child_px, and the floor is longer by the camera's tilt.
        depth = np.hypot(focal, height / 2 - horizon) / child_px
        column, row = (
            np.clip(share * VIEW_CELLS, 0, VIEW_CELLS - 1).astype(np.int32) for share in (across / width, down / height)
        )
        yield rows.select(
            "t_s",
            x=(across - width / 2) / child_px,
            y=depth,
            view_cell=row * VIEW_CELLS + column,
            source=pl.lit(camera),
            role="role",
        )


def _horizon(down: Floats, sizes: Floats, is_child: np.ndarray, height: int) -> float:
    """On a level floor, a person's size grows in proportion to how far below the horizon they stand."""
    step = len(down) // 2000 + 1
    down, sizes, is_child = down[::step], sizes[::step], is_child[::step]
    candidates = np.quantile(down, 0.02) - height * np.geomspace(0.1, 4, 80)
    misfit = np.log(sizes / np.maximum(down - candidates[:, None], 0.05 * height))
    error = np.zeros(len(candidates))
    for person in (misfit[:, is_child], misfit[:, ~is_child]):
        if person.size:
            error += np.abs(person - np.median(person, axis=1, keepdims=True)).sum(axis=1) / len(down)
    # People who keep their distance from the camera show nothing, and a room's camera has it near the top edge.
    return float(candidates[np.argmin(error + 0.01 * np.abs(candidates) / height)])
