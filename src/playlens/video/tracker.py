"""Follows every body from moment to moment, without knowing who is who."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, count

import numpy as np

from playlens.readers.video_picture import Picture, Pixels
from playlens.video.body import TOUCHING, Body, Box, Floats, covered_share, separation, sided_like
from playlens.video.flow import carry
from playlens.video.look import UNKNOWN_LOOK, look_gaps, measure_look
from playlens.video.room import Room
from playlens.video.sources import SAME_BODY, SkeletonSource

MAX_PEOPLE = 6
STIRRING = 0.02  # share of a body
_EMBRACING = 0.65  # share of each of two boxes that the other covers
_PATIENCE_S, _MISSED_S, _REMEMBERED_S = 0.45, 8.0, 30.0
# A carried skeleton is measured again once a joint has moved this far against the rest, or the whole of it this far.
_BENT, _TRAVELLED, _SLIPPED_JOINTS = 0.22, 1.0, 5
_MISFIT = np.array([0.008, 0.025])  # squared body lengths: about a forearm, and a drawn arm
_SOMEBODY_ELSE, _ANOTHER_SIZE = 2.6, 1.6


@dataclass
class Sighting:
    """One body at one moment."""

    tracklet: int
    t_s: float
    body: Body
    measured: bool
    look: Floats
    velocity: Floats
    overlap: float = 0.0
    novelty: float = 0.0
    stir: float = 0.0
    embraced: Box | None = None  # the box of somebody else that is nearly the same as this one's
    # On the room's cells, and only until the next step: the body, and all that may belong to it.
    figure: Pixels | None = None
    reach: Pixels | None = None

    @property
    def box(self) -> Box:
        return self.body.box_apart_from(self.embraced) if self.embraced else self.body.box

    def relate_to(self, others: Sequence[Box]) -> None:
        own = self.body.box
        if nearest := max(others, key=lambda box: covered_share(own, box), default=None):
            self.overlap = min(covered_share(own, nearest), 1.0)
            self.embraced = nearest if min(self.overlap, covered_share(nearest, own)) > _EMBRACING else None


@dataclass
class _Track:
    number: int
    body: Body  # where it is thought to be now
    anchor: Body  # its last measurement
    measured_s: float
    look: Floats
    velocity: Floats = field(default_factory=lambda: np.zeros(2))
    last: Sighting | None = None
    carried: list[Sighting] = field(default_factory=list)
    has_stirred: bool = False
    misfit: Floats = field(default_factory=lambda: np.zeros(2))  # of its last measurement
    drawn: tuple[Body, Pixels, Pixels] | None = None  # a body with its figure and reach, which are costly to draw


class Tracker:
    def __init__(self, source: SkeletonSource, room: Room, carry_s: float, first_number: int = 0) -> None:
        self._source, self._room = source, room
        self._carry_s = carry_s if source.costly else 0.0
        self._tracks: list[_Track] = []
        self._lost: list[tuple[float, Body]] = []
        self._numbers = count(first_number)
        self._before: Picture | None = None
        self._sightings: list[Sighting] = []

    def step(self, picture: Picture) -> list[Sighting]:
        """Who is in the picture. A later step may still correct the body of a sighting that was not measured."""
        room, t_s = self._room, picture.t_s
        room.observe(picture)
        due = [index for index, track in enumerate(self._tracks) if self._advance(track, picture)]
        due = sorted({*due, *self._outgrown(due)})
        found = self._source.follow(picture, [track.body for track in self._tracks], due)
        found = {index: room.without_invented_legs(body) for index, body in found.items()}
        looks = {index: measure_look(picture, body, room.light) for index, body in found.items()}
        doubles = set(self._doubles(found, looks))
        for index, track in enumerate(self._tracks):
            if index in doubles or (index in due and index not in found and not self._is_leaving(track, picture)):
                track.last = None
            elif index in found:
                self._accept(track, found[index], looks[index], t_s)
            else:
                track.last = Sighting(track.number, t_s, track.body, False, UNKNOWN_LOOK, track.velocity)
                track.carried.append(track.last)
        self._let_go(t_s, doubles)

        sightings = [self._describe(track) for track in self._tracks if track.last]
        just_lost = any(t_s - lost_s < _MISSED_S for lost_s, _ in self._lost)
        short = just_lost or sum(track.has_stirred for track in self._tracks) < 2
        known = [track.body for track in self._tracks]
        for body in self._source.discover(picture, room, known, self._lost, short)[: MAX_PEOPLE - len(known)]:
            body = room.without_invented_legs(body)
            track = _Track(next(self._numbers), body, body, t_s, measure_look(picture, body, room.light))
            track.last = Sighting(track.number, t_s, body, True, track.look, track.velocity)
            self._tracks.append(track)
            self._lost = [(lost_s, past) for lost_s, past in self._lost if abs(np.log(past.px / body.px)) > 0.25]
            sightings.append(self._describe(track))
        for each in sightings:
            each.relate_to([other.body.box for other in sightings if other is not each])
        for track in self._tracks:
            if track.last and track.last.measured:
                track.misfit = room.misfit(track.body, self._claim(track)[0])
        room.learn()
        for past in self._sightings:
            past.figure = past.reach = None
        self._before, self._sightings = picture, sightings
        return sightings

    def _advance(self, track: _Track, picture: Picture) -> bool:
        """Moves a track to where it is expected, and says whether it has to be measured."""
        assert self._before
        last, step_s = track.last, picture.t_s - self._before.t_s
        age_s, guess = picture.t_s - track.measured_s + step_s / 2, track.velocity * step_s
        if last is None or last.figure is None:
            track.body = track.body.moved(guess, guess)
            return True
        stir = self._room.stir(last.figure)
        if stir < STIRRING:
            track.velocity = np.zeros(2)
            return age_s > self._carry_s * (1 if track.has_stirred else 5)
        track.body, slipped = carry(self._before, picture, last.body, guess)
        track.velocity = (track.body.aim[0] - last.body.aim[0]) / step_s
        travel = track.body.aim[0] - track.anchor.aim[0]
        bends = np.hypot(*(track.body.joints[:, :2] - track.anchor.joints[:, :2] - travel).T)
        change = max(
            age_s / max(self._carry_s, 1e-9),
            float(np.fmax.reduce(bends)) / (_BENT * track.body.px),
            float(np.hypot(*travel)) / (_TRAVELLED * track.body.px),
            slipped / _SLIPPED_JOINTS,
        )
        return change >= (0.6 if last.overlap > TOUCHING or track.anchor.score < 0.4 else 1)

    def _is_leaving(self, track: _Track, picture: Picture) -> bool:
        """Half a body at the picture's edge is too little for the network. It is carried out while it shows."""
        x0, _, x1, _ = track.body.box
        at_edge = x0 < 0 if track.velocity[0] < 0 else x1 > picture.width
        is_fresh = track.last is not None and picture.t_s - track.measured_s < self._carry_s * 0.7
        return is_fresh and at_edge and self._room.novelty(self._room.figure(track.body)) > 0.4

    def _claim(self, track: _Track) -> tuple[Pixels, Pixels]:
        if not track.drawn or track.drawn[0] is not track.body:
            figure = self._room.figure(track.body)
            track.drawn = track.body, figure, self._room.reach(figure, track.body.px)
        self._room.claim(track.drawn[2])
        return track.drawn[1:]

    def _outgrown(self, due: list[int]) -> list[int]:
        """Carrying does not see a limb come out from in front of the body. The outline does."""
        if len(due) == len(self._tracks):
            return []
        figures = [self._claim(track)[0] for track in self._tracks]
        spilt = [
            index
            for index, track in enumerate(self._tracks)
            if track.has_stirred and (self._room.misfit(track.body, figures[index]) > track.misfit + _MISFIT).any()
        ]
        self._room.release()
        return spilt

    def _doubles(self, found: dict[int, Body], looks: dict[int, Floats]) -> Iterator[int]:
        """Of two tracks that have landed on one person, the one that looks less like itself."""

        def strangeness(index: int) -> float:
            if index not in found:
                return 1.0 if self._tracks[index].last else np.inf
            track = self._tracks[index]
            return look_gaps(looks[index], track.look) + 5 * abs(np.log(found[index].px / track.anchor.px))

        for pair in combinations(range(len(self._tracks)), 2):
            if separation(*(found.get(index, self._tracks[index].body) for index in pair)) < SAME_BODY:
                yield max(pair, key=strangeness)

    def _accept(self, track: _Track, body: Body, look: Floats, t_s: float) -> None:
        touching = track.last is None or track.last.overlap > TOUCHING
        growth = body.px / track.anchor.px
        if look_gaps(look, track.look) > _SOMEBODY_ELSE or not 1 / _ANOTHER_SIZE < growth < _ANOTHER_SIZE:
            track.number, track.look, track.has_stirred = next(self._numbers), look, False
        else:
            blended = track.look + (0.05 if touching else 0.25) * (look - track.look)
            track.look = np.where(np.isnan(blended), np.fmax(track.look, look), blended)
            body = replace(body, px=(body.px + track.anchor.px) / 2)
            self._spread_error(track, body, t_s)
        track.body = track.anchor = body
        track.measured_s, track.carried = t_s, []
        track.last = Sighting(track.number, t_s, body, True, look, track.velocity)

    @staticmethod
    def _spread_error(track: _Track, body: Body, t_s: float) -> None:
        """What carrying got wrong is shared out over the carried rows, or it would show as a jerk in every second."""
        error = np.nan_to_num(sided_like(body, track.body) - track.body.joints[:, :2])
        for sighting in track.carried:
            share = (sighting.t_s - track.measured_s) / (t_s - track.measured_s)
            sighting.body = sighting.body.moved(error * share, np.zeros(2))

    def _let_go(self, t_s: float, doubles: set[int]) -> None:
        self._lost = [(lost_s, body) for lost_s, body in self._lost if t_s - lost_s < _REMEMBERED_S]
        kept = []
        for index, track in enumerate(self._tracks):
            seen_s = track.carried[-1].t_s if track.carried else track.measured_s
            if index in doubles or t_s - seen_s > _PATIENCE_S:
                self._lost.append((t_s, track.anchor))
            else:
                kept.append(track)
        self._tracks = kept

    def _describe(self, track: _Track) -> Sighting:
        sighting, room = track.last, self._room
        assert sighting
        sighting.figure, sighting.reach = self._claim(track)
        sighting.novelty, sighting.stir = room.novelty(sighting.figure), room.stir(sighting.figure)
        track.has_stirred |= sighting.stir > 5 * STIRRING and sighting.novelty > 0.3
        return sighting
