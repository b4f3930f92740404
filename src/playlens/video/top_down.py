"""BlazePose as a source of skeletons: one crop per person, aimed by where they were or by the scout."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np

from playlens.readers.video_picture import Picture, Pixels
from playlens.video.blazepose import Detector, Landmarks
from playlens.video.body import SEEN, Body, Floats, covered_share, separation
from playlens.video.room import Room
from playlens.video.scouting import Scout
from playlens.video.sources import is_new

_WORTH_A_SECOND_LOOK, _KEEP, _CLEAR, _ADMIT = 0.1, 0.25, 0.4, 0.42
_SMALLEST_BODY = 0.07  # of the picture's shorter side
_STEADY = 0.08  # body lengths between two looks at a real person


def _is_plausible(body: Body, picture: Picture) -> bool:
    short = min(picture.width, picture.height)
    radius = float(np.hypot(*(body.aim[1] - body.aim[0])))
    return _SMALLEST_BODY * short < min(body.px, 3 * radius) and radius < 5 * short


class TopDownSource:
    costly = True

    def __init__(self, landmarks: Landmarks, detector: Detector, width: int, height: int) -> None:
        self._landmarks, self._scout = landmarks, Scout(detector, width, height)
        self._is_first = True

    def follow(self, picture: Picture, expected: Sequence[Body], due: Sequence[int]) -> dict[int, Body]:
        bodies, found = list(expected), {}
        # The clearest first, so that the others have them painted out where they really are.
        for index in sorted(due, key=lambda index: -expected[index].score):
            own, others = bodies[index], bodies[:index] + bodies[index + 1 :]
            body = self._landmarks.measure(picture, own.aim, others, own)
            off_centre = np.hypot(*(body.aim - own.aim).T).max() > 0.2 * own.px
            if off_centre and _WORTH_A_SECOND_LOOK < body.score < _CLEAR and _is_plausible(body, picture):
                body = self._landmarks.measure(picture, body.aim, others, body)
            if body.score >= _KEEP and _is_plausible(body, picture):
                bodies[index] = found[index] = body
        return found

    def discover(
        self, picture: Picture, room: Room, known: Sequence[Body], claimed: Pixels, lost: Sequence[Body], short: bool
    ) -> list[Body]:
        everyone = list(known)
        self._try(picture, self._scout.changes(picture, room, claimed, lost), everyone)
        if self._is_first:
            self._is_first = False
            self._try(picture, self._scout.faces(picture), everyone)
            self._try(picture, takewhile(lambda _: len(everyone) < 2, self._scout.guesses()), everyone)
        elif short and len(everyone) == len(known):
            self._try(picture, self._scout.sweep(picture), everyone)
        return everyone[len(known) :]

    def _try(self, picture: Picture, aims: Iterable[Floats], everyone: list[Body]) -> None:
        for aim in aims:
            taken = any(np.hypot(*(aim - body.aim).T).max() < 0.12 * body.px for body in everyone)
            if not taken and (body := self._lock_on(picture, aim, everyone)):
                everyone.append(body)

    def _lock_on(self, picture: Picture, aim: Floats, others: Sequence[Body]) -> Body | None:
        """On a real person the network settles once it has aimed itself; on anything else it wanders or gives up."""
        body = self._landmarks.measure(picture, aim, others)
        for needed in (_WORTH_A_SECOND_LOOK, _KEEP):
            if body.score < needed or not _is_plausible(body, picture) or not is_new(body, others):
                return None
            body, before = self._landmarks.measure(picture, body.aim, others, body), body
            if body.score >= _ADMIT and separation(body, before) < _STEADY:
                shows = (body.joints[:, 2] >= SEEN).sum() >= 6
                in_picture = covered_share(body.box, (0, 0, picture.width, picture.height)) > 0.05
                return body if shows and in_picture and is_new(body, others) else None
        return None
