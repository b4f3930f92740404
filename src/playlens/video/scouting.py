"""Where to look for people who are not being followed yet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from playlens.readers.video_picture import Picture
from playlens.video.blazepose import Detector
from playlens.video.body import Body, Box, Floats, covered_share
from playlens.video.room import Room
from playlens.video.sources import Lost

_SMALLEST_SHARE = 0.0012  # of the picture
_SMALLEST_SIDE = 0.08  # of the picture's shorter side
_FIRST_WAIT_S, _LONGEST_WAIT_S = 0.15, 6.0
_SWEEP_EVERY_S = 1.5
_PATCHES_PER_MOMENT = 2
_STIRRING = 0.04  # share of a patch
_BESIDE, _LIMB, _LIMB_WHEN_SHORT = 0.35, 0.035, 0.012  # in body lengths, and squared
_JOINING = np.ones((5, 5), np.uint8)


def _upright(x: float, y: float, height: float) -> Floats:
    return np.array([[x, y], [x, y - height / 2]])


def _squares(width: int, height: int, side: float, steps: tuple[float, float]) -> list[Box]:
    """Squares that cover the picture, stepping by those shares of their side."""
    xs, ys = (
        np.linspace(0, length - side * span, max(math.ceil((length - side * span) / (side * step)), 0) + 1)
        - side * (1 - span) / 2
        for length, step, span in ((width, steps[0], min(2 * steps[0], 1)), (height, steps[1], 1))
    )
    return [(x, y, x + side, y + side) for y in ys for x in xs]


def _is_part_of(body: Body, patch: Box, area: float, short: bool) -> bool:
    """A small patch beside somebody is a limb, a shadow or a toy. With nobody missing, so is a larger one."""
    x0, y0, x1, y1 = body.box
    margin = _BESIDE * body.px
    beside = covered_share(patch, (x0 - margin, y0 - margin, x1 + margin, y1 + margin)) > 0.5
    return beside and area < (_LIMB_WHEN_SHORT if short else _LIMB) * body.px**2


@dataclass
class _Attempts:
    """A patch in which nobody was found is left alone for longer each time, unless it changes."""

    box: Box
    count: int = 0
    next_s: float = 0.0


class Scout:
    def __init__(self, detector: Detector, width: int, height: int) -> None:
        self._detector = detector
        self._attempts: list[_Attempts] = []
        short = min(width, height)
        self._tiles = [*_squares(width, height, short, (0.7, 0.7)), *_squares(width, height, short * 0.6, (0.6, 0.7))]
        self._guesses = [
            _upright((x0 + x1) / 2, (y0 + y1) / 2, y1 - y0)
            for share in (0.8, 0.45)
            for x0, y0, x1, y1 in _squares(width, height, height * share, (0.4, 0.65))
        ]
        self._guesses += [
            np.array([[(x0 + x1) / 2, (y0 + y1) / 2], [head_x, (y0 + y1) / 2]])
            for x0, y0, x1, y1 in _squares(width, height, height * 0.55, (0.45, 0.4))
            for head_x in (x0, x1)
            if y1 > height * 0.6  # people lie on the floor
        ]
        self._rounds = count()
        self._swept_s = self._beside_s = -math.inf
        self._by_face = False

    def faces(self, picture: Picture) -> Iterator[Floats]:
        for tile in self._tiles:
            yield from self._detector.aims(picture, tile)

    def guesses(self) -> Iterator[Floats]:
        yield from self._guesses

    def beside(self, picture: Picture, known: Sequence[Body], lost: Lost) -> Iterator[Floats]:
        """Somebody lost against another person may be in front of them, where nothing shows against the background."""
        for lost_s, body in lost[-1:]:
            wait_s = min(max((picture.t_s - lost_s) / 4, 0.3), _LONGEST_WAIT_S)
            host = max(known, key=lambda other: covered_share(body.box, other.box), default=None)
            if host and covered_share(body.box, host.box) > 0.3 and picture.t_s - self._beside_s >= wait_s:
                self._beside_s, self._by_face = picture.t_s, not self._by_face
                (x, y), half = body.aim[0], 0.7 * body.px
                square = (x - half, y - half, x + half, y + half)
                yield from self._detector.aims(picture, square)[:2] if self._by_face else [body.aim]

    def sweep(self, picture: Picture, room: Room, known: Sequence[Body], lost: Lost) -> Iterator[Floats]:
        """A little more of the picture each time, for somebody who sits so still that they are part of the room."""
        if picture.t_s - self._swept_s >= _SWEEP_EVERY_S:
            self._swept_s, (turn, way) = picture.t_s, divmod(next(self._rounds), 3)
            if way == 0:
                yield from self.changes(picture, room, known, lost, still_too=True)
            elif way == 1:
                yield from self._detector.aims(picture, self._tiles[turn % len(self._tiles)])
            else:
                yield self._guesses[turn % len(self._guesses)]

    def changes(
        self,
        picture: Picture,
        room: Room,
        known: Sequence[Body],
        lost: Lost,
        short: bool = True,
        still_too: bool = False,
    ) -> Iterator[Floats]:
        """Aims at what differs from the background and belongs to nobody. What does not stir is mostly toys."""
        free, stirred = room.unexplained()
        if cv2.countNonZero(free) < _SMALLEST_SHARE * free.size or not (still_too or cv2.hasNonZero(stirred)):
            return
        outlines, _ = cv2.findContours(cv2.dilate(free, _JOINING), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        self._attempts = [each for each in self._attempts if picture.t_s < each.next_s + _LONGEST_WAIT_S]
        tried = 0
        for outline in sorted(outlines, key=cv2.contourArea, reverse=True):
            x, y, w, h = cv2.boundingRect(outline)
            area, stirring = (cv2.countNonZero(mask[y : y + h, x : x + w]) for mask in (free, stirred))
            if area < _SMALLEST_SHARE * free.size or max(w, h) < _SMALLEST_SIDE * min(free.shape):
                continue
            cell = room.cell_px
            box = (x * cell, y * cell, (x + w) * cell, (y + h) * cell)
            if any(_is_part_of(body, box, area * cell**2, short) for body in known):
                continue
            attempts = self._attempts_at(box)
            if picture.t_s < attempts.next_s or (stirring < _STIRRING * area and not still_too):
                continue
            yield from self._aims_at(picture, attempts, outline[:, 0] * cell, lost)
            attempts.next_s = picture.t_s + min(_FIRST_WAIT_S * 1.5**attempts.count, _LONGEST_WAIT_S)
            attempts.count = min(attempts.count + 1, 1000)
            if (tried := tried + 1) == _PATCHES_PER_MOMENT:
                return

    def _attempts_at(self, box: Box) -> _Attempts:
        for attempts in self._attempts:
            if min(covered_share(box, attempts.box), covered_share(attempts.box, box)) > 0.5:
                return attempts
        self._attempts.append(_Attempts(box))
        return self._attempts[-1]

    def _aims_at(self, picture: Picture, attempts: _Attempts, outline: Floats, lost: Lost) -> Iterator[Floats]:
        """Each attempt reads the patch in another way: standing, by its face, sitting, or lying either way round."""
        (x0, y0), (x1, y1) = outline.min(axis=0), outline.max(axis=0)
        x, y, width, height = (x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0
        near = [body for _, body in lost if math.dist(body.aim[0], (x, y)) < body.px]
        reading = attempts.count % 4
        if reading == 1:
            half = max(width, height) * 0.8
            yield from self._detector.aims(picture, (x - half, y - half, x + half, y + half))[:2]
        elif reading != 0 and width > 0.8 * height:
            along = np.linalg.svd(outline - outline.mean(axis=0), full_matrices=False)[2][0]
            end = along * math.copysign(math.hypot(width, height) / 2, along[0]) * (1 if reading == 2 else -1)
            yield np.array([[x, y], [x + end[0], y + end[1]]])
        elif near and reading != 2:
            size = max(height, 2 * float(np.hypot(*(near[-1].aim[1] - near[-1].aim[0]))))
            yield _upright(x, y0 + size / 2, size)
        elif reading == 0:
            yield _upright(x, y, max(height, width * 0.8))
        else:
            yield _upright(x, y0 + height * 0.8, height * 1.6)
