"""When a tracked person's face is read. Reading costs as much as a skeleton, and most heads are turned away."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2

from playlens.config import Settings
from playlens.config.face import FaceSettings
from playlens.face.expression import Reading
from playlens.face.reader import FaceReader, head_region
from playlens.readers.video import Moment
from playlens.readers.video_picture import Picture, Pixels
from playlens.video.body import Body

_HEADS_APART = 0.07  # body lengths
_THUMBNAIL_CELLS, _NOISE = 32, 6  # a head is unchanged while no cell differs by more grey levels than this
_PATIENCE = 2  # readings without a legible face, after which every second one is skipped


@lru_cache(maxsize=1)
def _reader(settings: FaceSettings, _modified: int | None) -> FaceReader:
    return FaceReader(settings)


def _thumbnail(picture: Picture, region: tuple[int, int, int, int]) -> Pixels:
    left, top, right, _ = region
    return picture.grey(left, top, (right - left) / _THUMBNAIL_CELLS, (_THUMBNAIL_CELLS, _THUMBNAIL_CELLS))


@dataclass
class _LastRead:
    region: tuple[int, int, int, int]
    thumbnail: Pixels
    reading: Reading | None
    misses: int
    skipped: bool = False


class FaceWatch:
    def __init__(self, settings: Settings) -> None:
        own_model = settings.face.emotiefflib_file
        self._reader = _reader(settings.face, own_model.stat().st_mtime_ns if own_model else None)
        self._every = max(math.floor(settings.video.rate_hz / settings.video.face_rate_hz), 1)
        self._last: dict[int, _LastRead] = {}

    def rows(self, moment: Moment, bodies: Mapping[int, Body]) -> Iterator[dict[str, Any]]:
        """A row of `tracklet_faces` for each face that is due. `bodies` is by tracklet."""
        if moment.tick % self._every:
            return
        self._last = {tracklet: last for tracklet, last in self._last.items() if tracklet in bodies}
        for tracklet, body in bodies.items():
            # When two heads are in one place, the face may be either's.
            gaps = (math.dist(body.spine[0], other.spine[0]) for other in bodies.values() if other is not body)
            if any(gap < _HEADS_APART * body.px for gap in gaps):
                continue
            if reading := self._read(moment.picture, tracklet, body):
                yield {"tracklet": tracklet, "t_s": moment.picture.t_s, **reading}

    def _read(self, picture: Picture, tracklet: int, body: Body) -> Reading | None:
        last = self._last.get(tracklet)
        if last and cv2.norm(_thumbnail(picture, last.region), last.thumbnail, cv2.NORM_INF) <= _NOISE:
            return last.reading
        if last and last.misses >= _PATIENCE and not last.skipped:
            last.skipped = True
            return None
        if (region := head_region(body.joints)) is None:
            return None
        rgb, left, top = picture.region(*region)
        reading = self._reader.read(rgb, body.joints - (left, top, 0))
        misses = 0 if reading and reading["valence"] is not None else 1 + (last.misses if last else 0)
        self._last[tracklet] = _LastRead(region, _thumbnail(picture, region), reading, misses)
        return reading
