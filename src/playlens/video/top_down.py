"""BlazePose as a source of skeletons: one crop per person, aimed by where they were or by the scout."""

from collections.abc import Sequence
from itertools import chain, takewhile

import numpy as np

from playlens.readers.video_picture import Picture
from playlens.tables.video import SEEN
from playlens.video.blazepose import Detector, Landmarks
from playlens.video.body import TOUCHING, Body, Floats, covered_share, separation
from playlens.video.room import Room
from playlens.video.scouting import Scout
from playlens.video.sources import Lost, is_new

# Scores. Beside another person the network readily makes a small body out of a sleeve.
_WORTH_A_SECOND_LOOK, _KEEP, _KEEP_IN_CONTACT, _ADMIT, _CLEAR = 0.05, 0.22, 0.33, 0.42, 0.55
_SMALLEST_BODY = 0.07  # of the picture's shorter side
_SHRINKING, _EXPOSED = 0.75, 0.45
_STEADY = 0.08  # body lengths between two looks at a real person


def _is_plausible(body: Body, picture: Picture) -> bool:
    short = min(picture.width, picture.height)
    radius = float(np.hypot(*(body.aim[1] - body.aim[0])))
    return _SMALLEST_BODY * short < min(body.px, 3 * radius) and radius < 5 * short


def _standing_out(bodies: Sequence[Body], room: Room) -> int:
    """A body that is part of the usual room may be a poster, so it does not end the search."""
    return sum(room.novelty(room.figure(body)) > 0.3 for body in bodies)


class TopDownSource:
    costly = True

    def __init__(self, full: Landmarks, quick: Landmarks, detector: Detector, width: int, height: int) -> None:
        self._full, self._quick, self._scout = full, quick, Scout(detector, width, height)
        self._is_first = True

    def follow(self, picture: Picture, expected: Sequence[Body], due: Sequence[int]) -> dict[int, Body]:
        bodies, found = list(expected), {}
        # The clearest first, so that the others have them painted out where they really are.
        for index in sorted(due, key=lambda index: -expected[index].score):
            if body := self._find_again(picture, bodies[index], bodies[:index] + bodies[index + 1 :]):
                bodies[index] = found[index] = body
        return found

    def _find_again(self, picture: Picture, own: Body, others: Sequence[Body]) -> Body | None:
        """The quick network serves for somebody who is plain to see, and the full one for whatever is hard."""
        is_easy = own.score >= _ADMIT
        body = (self._quick if is_easy else self._full).measure(picture, own.aim, others, own)
        is_near = body.score > _WORTH_A_SECOND_LOOK and _is_plausible(body, picture)
        off_centre = np.hypot(*(body.aim - own.aim).T).max() > 0.2 * own.px
        if is_near and body.score < _KEEP_IN_CONTACT and (is_easy or off_centre):
            body = self._full.measure(picture, body.aim, others, body)
        touching = any(covered_share(own.box, other.box) > 2 * TOUCHING for other in others)
        shrunk = body.px < _SHRINKING * own.px and body.score < _CLEAR
        holds = body.score >= (_KEEP_IN_CONTACT if touching else _KEEP) and not shrunk
        return body if holds and _is_plausible(body, picture) else None

    def discover(self, picture: Picture, room: Room, known: Sequence[Body], lost: Lost, short: bool) -> list[Body]:
        everyone = list(known)
        if self._is_first:
            aims = chain(self._scout.faces(picture), self._scout.changes(picture, room, everyone, lost, still_too=True))
            aims = chain(aims, takewhile(lambda _: _standing_out(everyone, room) < 2, self._scout.guesses()))
        else:
            aims = chain(self._scout.changes(picture, room, known, lost, short))
            if short:
                aims = chain(
                    aims, self._scout.beside(picture, known, lost), self._scout.sweep(picture, room, known, lost)
                )
        self._is_first = False
        for aim in aims:
            if any(np.hypot(*(aim - body.aim).T).max() < 0.12 * body.px for body in everyone):
                continue
            body = self._lock_on(picture, aim, everyone)
            if body and body.score < _CLEAR:
                # It may be a part of somebody, seen too closely.
                wider = self._lock_on(picture, body.aim + (body.aim[1] - body.aim[0]) * [[-0.8], [0.1]], everyone)
                body = wider if wider and wider.score > body.score else body
            if body and (body.score >= _CLEAR or room.exposure(room.figure(body)) > _EXPOSED):
                everyone.append(body)
                room.claim(room.reach(room.figure(body), body.px))
        return everyone[len(known) :]

    def _lock_on(self, picture: Picture, aim: Floats, others: Sequence[Body]) -> Body | None:
        """On a real person the network settles once it has aimed itself; on anything else it wanders or gives up."""
        body = self._quick.measure(picture, aim, others)
        for needed in (_WORTH_A_SECOND_LOOK, _KEEP):
            if body.score < needed or not _is_plausible(body, picture) or not is_new(body, others):
                return None
            body, before = self._full.measure(picture, body.aim, others, body), body
            if body.score >= _ADMIT and separation(body, before) < _STEADY:
                shows = (body.joints[:, 2] >= SEEN).sum() >= 6 and _is_plausible(body, picture)
                return body if shows and is_new(body, others) else None
        return None
