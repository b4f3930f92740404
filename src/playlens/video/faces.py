"""When a tracked person's face is read. Reading costs as much as a skeleton, and most heads are turned away."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from playlens.config import Settings
from playlens.config.face import FaceSettings
from playlens.face.expression import Reading
from playlens.face.head import SEARCH_IN_HEADS, around, head_square
from playlens.face.pose import HeadPose
from playlens.face.reader import FaceReader
from playlens.readers.video import Moment
from playlens.readers.video_picture import Picture
from playlens.video.body import Body, Floats
from playlens.video.glimpse import Glimpse

_HEADS_APART = 0.07  # body lengths
_FIT_HOLDS_S = 2.1  # so long, a head that looks the same keeps its pose, and only its expression is read again
_PATIENCE = 2  # readings without a legible face, after which every second one is skipped


@lru_cache(maxsize=1)
def _reader(settings: FaceSettings, _modified: int | None) -> FaceReader:
    return FaceReader(settings)


@dataclass(frozen=True)
class _Fit:
    """What the face networks last made of a head."""

    t_s: float
    head: Floats  # where the skeleton had it
    pose: HeadPose | None  # in the picture's pixels; None if it showed no face
    glimpse: Glimpse


@dataclass
class _Head:
    fit: _Fit | None = None
    misses: int = 0
    skipped: bool = False


class FaceWatch:
    def __init__(self, settings: Settings) -> None:
        own_model = settings.face.emotiefflib_file
        self._reader = _reader(settings.face, own_model.stat().st_mtime_ns if own_model else None)
        self._every = max(math.floor(settings.video.rate_hz / settings.video.face_rate_hz), 1)
        self._heads: dict[int, _Head] = {}

    def rows(self, moment: Moment, bodies: Mapping[int, Body]) -> Iterator[dict[str, Any]]:
        """A row of `tracklet_faces` for each face that is due. `bodies` is by tracklet."""
        if moment.tick % self._every:
            return
        self._heads = {tracklet: self._heads.get(tracklet) or _Head() for tracklet in bodies}
        for tracklet, body in bodies.items():
            # When two heads are in one place, the face may be either's.
            gaps = (math.dist(body.spine[0], other.spine[0]) for other in bodies.values() if other is not body)
            if any(gap < _HEADS_APART * body.px for gap in gaps):
                continue
            if reading := self._read(moment.picture, self._heads[tracklet], body):
                yield {"tracklet": tracklet, "t_s": moment.picture.t_s, **reading}

    def _read(self, picture: Picture, head: _Head, body: Body) -> Reading | None:
        head.skipped = head.misses >= _PATIENCE and not head.skipped
        if head.skipped or (search := head_square(body.joints)) is None:
            return None
        rgb, left, top = picture.region(*around(search))
        corner, fit, shift = np.array([left, top]), head.fit, None
        if fit and picture.t_s - fit.t_s < _FIT_HOLDS_S:
            shift = fit.glimpse.shift(picture, search.centre - fit.head)
        if fit is None or shift is None:
            pose = self._reader.find(rgb, replace(search, centre=search.centre - corner))
            pose, shift = pose and pose.moved(corner), np.zeros(2)
            seen = pose.frame if pose else replace(search, side=search.side / SEARCH_IN_HEADS)
            fit = head.fit = _Fit(picture.t_s, search.centre, pose, Glimpse.of(picture, seen))
        joints = body.joints - (left, top, 0)
        reading = self._reader.describe(rgb, joints, fit.pose.moved(shift - corner)) if fit.pose else None
        head.misses = 0 if reading and reading["valence"] is not None else head.misses + 1
        return reading
