"""What the tracker asks of any source of skeletons, and the sources that see a whole frame at once."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from scipy.optimize import linear_sum_assignment

from playlens.readers.video_picture import Picture
from playlens.video.body import Body, separation
from playlens.video.room import Room

Lost = Sequence[tuple[float, Body]]  # who was lost when, the latest last

SAME_BODY = 0.07  # in body lengths: two skeletons nearer than this are on one person
_REACH = 0.6  # how far from where they were expected somebody may turn up


class SkeletonSource(Protocol):
    costly: bool  # whether it pays to carry a skeleton along instead of asking again

    def follow(self, picture: Picture, expected: Sequence[Body], due: Sequence[int]) -> dict[int, Body]:
        """Where the people with those places in `expected` really are. Whoever was not found is left out."""

    def discover(self, picture: Picture, room: Room, known: Sequence[Body], lost: Lost, short: bool) -> list[Body]:
        """People who are not `known`. `short` says that somebody is missing."""


def is_new(body: Body, known: Sequence[Body]) -> bool:
    return all(separation(body, other) > 1.5 * SAME_BODY for other in known)


class WholeFrameSource:
    """Everybody is found anew in each frame, and matched to whoever was expected nearest."""

    costly = False

    def __init__(self, find: Callable[[Picture], list[Body]]) -> None:
        self._find = find
        self._unmatched: list[Body] = []

    def follow(self, picture: Picture, expected: Sequence[Body], due: Sequence[int]) -> dict[int, Body]:
        found = [body for body in self._find(picture) if body.px > 0]
        gaps = np.array([[separation(a, b) for b in found] for a in expected]).reshape(len(expected), len(found))
        pairs = zip(*linear_sum_assignment(np.minimum(gaps, _REACH)), strict=True)
        matches = {int(track): int(body) for track, body in pairs if gaps[track, body] < _REACH}
        self._unmatched = [body for number, body in enumerate(found) if number not in matches.values()]
        return {track: found[body] for track, body in matches.items()}

    def discover(self, picture: Picture, room: Room, known: Sequence[Body], lost: Lost, short: bool) -> list[Body]:
        return [body for body in self._unmatched if is_new(body, known)]
