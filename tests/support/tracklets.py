"""Simulated tracklets: what the pass over a video would store, with the truth beside it."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter1d

from playlens.video.clock import place_cameras
from playlens.video.identity import identify
from playlens.video.review import apply_corrections
from playlens.video.roles import name_roles, views_of

RATE_HZ = 5
# Each joint's place across and down a standing body, in body lengths from between the feet.
_ACROSS = np.array([0, 2, -2, 4, -4, 11, -11, 13, -13, 14, -14, 7, -7, 7, -7, 7, -7]) / 100
_DOWN = -np.array([92, 94, 94, 93, 93, 80, 80, 63, 63, 48, 48, 50, 50, 27, 27, 4, 4]) / 100


@dataclass
class Figure:
    name: str
    size: float
    x: float
    depth: float  # 0 at the far wall, 1 at the camera
    roams: float = 0.1
    present_s: tuple[float, float] = (0, np.inf)
    stirs_from_s: float = 0.0
    lost_every_s: float = 1000.0


def _rows(figure, number, t_s, opposite, seed):
    own, noise = np.random.default_rng([seed, number]), np.random.default_rng([seed, number, opposite])
    fine_s = np.arange(0, 1000, 0.04)
    wander, effort = (gaussian_filter1d(own.normal(size=len(fine_s)), sigma) for sigma in (100, 5))
    wander, effort = (np.interp(t_s, fine_s, each / each.std()) for each in (wander, effort))
    stirs = t_s >= figure.stirs_from_s
    x, depth = figure.x + 0.2 * figure.roams * wander * stirs, figure.depth + figure.roams * wander * stirs
    x, depth = (1 - x, 1 - depth) if opposite else (x, depth)
    px, floor = figure.size * (250 + 180 * depth) * noise.normal(1, 0.03, len(t_s)), 440 + 260 * depth
    joints = [1280 * x[:, None] + np.outer(px, _ACROSS), floor[:, None] + np.outer(px, _DOWN)]
    speed = np.exp(effort + noise.normal(0, 0.5, len(t_s))) * stirs / 10
    return pl.DataFrame(
        {
            "who": figure.name,
            "tracklet": (1000 * number + t_s // figure.lost_every_s).astype(np.int32),
            "session_s": t_s,
            "x0": 1280 * x - px / 6,
            "y0": floor - px,
            "x1": 1280 * x + px / 6,
            "y1": floor,
            "keypoints": np.dstack([*joints, np.ones_like(joints[0])]).astype(np.float32),
            "body_px": px,
            "measured": True,
            "look": own.normal(0, 1.5, (7, 3)) + noise.normal(0, 0.5, (len(t_s), 7, 3)),
            "score": 0.7,
            "overlap": 0.0,
            "novelty": 0.9 * stirs,
            "stir": 0.2 * stirs,
            "speed": speed,
            "velocity_x": speed * px * (-0.3 if opposite else 0.3),
            "velocity_y": noise.normal(0, 1, len(t_s)) * stirs,
        }
    ).filter(pl.col("session_s").is_between(*figure.present_s))


def film(figures, camera="cam1", seconds=60, offset_s=0.0, opposite=False, seed=0):
    t_s = np.arange(seconds * RATE_HZ) / RATE_HZ + offset_s
    rows = pl.concat(_rows(figure, number, t_s, int(opposite), seed) for number, figure in enumerate(figures))
    return rows.with_columns(camera=pl.lit(camera), t_s=(pl.col("session_s") - offset_s).round(4)).drop("session_s")


def decide(*films, hints=(), given=None):
    """The videos, and the roles with `who` they really are."""
    rows = pl.concat(films)
    flow = rows.select("camera", "tracklet", "t_s", "speed", "velocity_x", "velocity_y")
    tracklets = rows.drop("speed", "velocity_x", "velocity_y")
    cameras = rows.group_by("camera", maintain_order=True).agg(duration_s=pl.max("t_s") + 1 / RATE_HZ)
    people = pl.concat(
        identify(tracklets.filter(camera=camera), seconds).with_columns(camera=pl.lit(camera))
        for camera, seconds in cameras.iter_rows()
    )
    places = place_cameras(views_of(cameras, tracklets, people, flow), given or {}, 600)
    videos = cameras.join(places, on="camera", maintain_order="left")
    roles = apply_corrections(name_roles(views_of(videos, tracklets, people, flow), hints)[0], pl.DataFrame())
    return videos, roles.join(rows.select("camera", "tracklet", "t_s", "who"), on=["camera", "tracklet", "t_s"])
