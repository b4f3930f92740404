"""The decoding pass over one stretch of one camera: skeletons, flow, silhouettes and faces, all by tracklet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import polars as pl

from playlens.config import Settings
from playlens.movement.silhouette import SilhouetteHistory
from playlens.readers.video import Recording, read_moments
from playlens.readers.video_picture import Pixels
from playlens.tables.schema import Table
from playlens.tables.video import TRACKLET_FACES, TRACKLET_FLOW, TRACKLET_SILHOUETTES, TRACKLETS
from playlens.video.backends import open_source
from playlens.video.body import TOUCHING, Body
from playlens.video.faces import FaceWatch
from playlens.video.flow import STILL, measure_flow
from playlens.video.room import Room, survey
from playlens.video.tracker import Sighting, Tracker

TRACKLETS_PER_STRETCH = 100_000


@dataclass(frozen=True)
class Stretch:
    """Stretches share no state, so the result is the same on any number of cores and after any interruption."""

    recording: Recording
    version: str  # of the files, settings and models
    number: int
    ticks: range
    settings: Settings
    openpose: Path | None = None
    poses: pl.DataFrame | None = None  # its stored tracklets, when only the faces are to be read again


@lru_cache(maxsize=8)
def _usual_room(recording: Recording, _version: str) -> Pixels:
    """A process outlives a file that is replaced by another of the same name and length."""
    return survey(recording)


def _silhouette(sighting: Sighting, room: Room, history: SilhouetteHistory) -> tuple[float, ...]:
    """What differs from the background near the skeleton. The limbs fill in where clothes match the room."""
    assert sighting.reach is not None and sighting.figure is not None
    x, y, width, height = cv2.boundingRect(sighting.reach)
    cells = slice(y, y + height), slice(x, x + width)
    mask = room.foreground[cells] & sighting.reach[cells]
    if sighting.novelty < 0.8:
        mask |= sighting.figure[cells]
    return history.update(sighting.t_s, mask, x * room.cell_px, y * room.cell_px, room.cell_px)


def _own_schema(table: Table) -> dict[str, pl.DataType]:
    return {name: dtype for name, dtype in table.schema.items() if name not in ("session_id", "camera")}


def _frame(table: Table, rows: Sequence[Any]) -> pl.DataFrame:
    return pl.DataFrame(rows, schema=_own_schema(table), orient="row")


def _skeletons(sightings: Sequence[Sighting]) -> pl.DataFrame:
    if not sightings:
        return _frame(TRACKLETS, [])
    plain = ("tracklet", "t_s", "measured", "overlap", "novelty", "stir")
    boxes = np.array([each.box for each in sightings])
    columns = {
        **{name: [getattr(each, name) for each in sightings] for name in plain},
        **dict(zip(("x0", "y0", "x1", "y1"), boxes.T, strict=True)),
        "keypoints": np.array([each.body.joints for each in sightings]),
        "score": [min(each.body.score, 1) for each in sightings],
        "body_px": [each.body.px for each in sightings],
        "look": np.array([each.look for each in sightings]),
    }
    return pl.DataFrame(columns).select(pl.col(name).cast(dtype) for name, dtype in _own_schema(TRACKLETS).items())


def _faces_again(stretch: Stretch, poses: pl.DataFrame) -> tuple[dict[str, pl.DataFrame], int]:
    bodies: dict[float, dict[int, Body]] = defaultdict(dict)
    for joints, (t_s, tracklet, px) in zip(
        poses["keypoints"].to_numpy(), poses.select("t_s", "tracklet", "body_px").iter_rows(), strict=True
    ):
        bodies[t_s][tracklet] = Body(joints.astype(float), px, 1.0)
    heads, read = FaceWatch(stretch.settings), 0
    faces: list[dict[str, Any]] = []
    for moment in read_moments(stretch.recording, stretch.ticks, stretch.settings.video.rate_hz):
        read += 1
        faces += heads.rows(moment, bodies[moment.picture.t_s])
    return {TRACKLET_FACES.name: _frame(TRACKLET_FACES, faces)}, read


def watch(stretch: Stretch) -> tuple[dict[str, pl.DataFrame], int]:
    """The stretch's rows by table, and how many of its moments could be read."""
    cv2.setNumThreads(1)
    if stretch.poses is not None:
        return _faces_again(stretch, stretch.poses)
    recording, video = stretch.recording, stretch.settings.video
    room = Room(_usual_room(recording, stretch.version), recording.width, video.rate_hz)
    source = open_source(recording, video, stretch.openpose)
    tracker = Tracker(source, room, video.carry_s, first_number=stretch.number * TRACKLETS_PER_STRETCH)
    histories: dict[int, SilhouetteHistory] = {}
    sightings: list[Sighting] = []
    heads = FaceWatch(stretch.settings)
    faces: list[dict[str, Any]] = []
    flows, silhouettes, read = [], [], 0
    for moment in read_moments(recording, stretch.ticks, video.rate_hz):
        read += 1
        seen = tracker.step(moment.picture)
        histories = {each.tracklet: histories.get(each.tracklet) or SilhouetteHistory() for each in seen}
        for each in seen:
            if each.stir == 0 and read > 1:
                flows.append((each.tracklet, each.t_s, *STILL))
            elif moment.following:
                flow = measure_flow(moment.picture, moment.following, each.body, each.box, each.velocity)
                flows.append((each.tracklet, each.t_s, *flow))
            if each.overlap < TOUCHING:
                silhouettes.append((each.tracklet, each.t_s, *_silhouette(each, room, histories[each.tracklet])))
        faces += heads.rows(moment, {each.tracklet: each.body for each in seen})
        sightings += seen
    return {
        TRACKLETS.name: _skeletons(sightings),
        TRACKLET_FLOW.name: _frame(TRACKLET_FLOW, flows),
        TRACKLET_SILHOUETTES.name: _frame(TRACKLET_SILHOUETTES, silhouettes),
        TRACKLET_FACES.name: _frame(TRACKLET_FACES, faces),
    }, read
