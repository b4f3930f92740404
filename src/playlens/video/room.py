"""The fixed background: what differs from it, what just stirred, and how the light has changed."""

import math
from dataclasses import replace

import cv2
import numpy as np

from playlens.readers.video import Recording, key_pictures
from playlens.readers.video_picture import Picture, Pixels
from playlens.video.body import Body, Floats, scaling

_MARGIN, _ARM = 0.055, 0.5  # body lengths
_ASKEW = 0.55  # the cosine between a leg and the torso
_CELLS = 320  # along the longer side
_SURVEYED = 21
_BLACK = np.array([16.0, 128.0, 128.0])
# The largest change of Y, U and V that is noise. A shadow changes brightness alone, so colour counts for more.
_FOREGROUND, _STIRRED = (20, 7, 7), (8, 5, 5)
_RELIT = 0.7  # a change in the picture's mean after which the light is measured again
_FORGETTING_S = 8.0
_SPECK = np.ones((2, 2), np.uint8)


def _light(small: Pixels, usual: Pixels) -> Floats:
    """The affine map of YUV that takes a picture back to the room's usual light and white balance."""
    now, then = (image[3::9, 3::9].reshape(-1, 3) - _BLACK for image in (small, usual))
    lit = (then[:, 0] > 20) & (now[:, 0] > 5)
    if not lit.any():
        return np.eye(3, 4)
    now, then = now[lit], then[lit]
    middle = len(now) // 2
    gain = np.partition(then[:, 0] / now[:, 0], middle)[middle]
    tint = np.partition((then[:, 1:] - gain * now[:, 1:]) / then[:, :1], middle, axis=0)[middle]
    linear = gain * np.array([[1, 0, 0], [tint[0], 1, 0], [tint[1], 0, 1]])
    return np.column_stack([linear, _BLACK - linear @ _BLACK])


def _differs(a: Pixels, b: Pixels, noise: Pixels) -> Pixels:
    """Where any channel differs by more than `noise`, a picture. `inRange` would take twice as long."""
    beyond = cv2.cvtColor(cv2.compare(cv2.absdiff(a, b), noise, cv2.CMP_GT), cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.threshold(beyond, 0, 255, cv2.THRESH_BINARY)[1])


def survey(recording: Recording) -> Pixels:
    """The room as it usually looks: the median of small pictures from all through the recording."""
    cell_px = max(recording.width, recording.height, 2 * _CELLS) / _CELLS
    size = (max(round(recording.width / cell_px), 1), max(round(recording.height / cell_px), 1))
    smalls = [picture.small(size) for picture in key_pictures(recording, _SURVEYED)]
    # A recording may start with the lights off or the lens covered.
    typical = sorted(smalls, key=lambda small: small[..., 0].mean())[len(smalls) * 2 // 3]
    return np.median([cv2.transform(small, _light(small, typical)) for small in smalls], axis=0).astype(np.uint8)


def _share(mask: Pixels, of: Pixels) -> float:
    return cv2.countNonZero(cv2.bitwise_and(mask, of)) / max(cv2.countNonZero(of), 1)


class Room:
    def __init__(self, usual: Pixels, width: int, rate_hz: float) -> None:
        self._usual, self._background = usual, usual.astype(np.float32)
        self._forgetting = 1 / (_FORGETTING_S * rate_hz)
        self._noise, self._flicker = np.full_like(usual, _FOREGROUND), np.full_like(usual, _STIRRED)
        self._small: Pixels | None = None
        self.cell_px = width / usual.shape[1]
        self._to_cells = scaling(1 / self.cell_px)
        self.light: Floats = np.eye(3, 4)
        self._lit_as = np.zeros(4)
        self.foreground = self._stirred = self._claimed = self._vacated = self.blank()

    def blank(self) -> Pixels:
        return np.zeros(self._usual.shape[:2], np.uint8)

    def figure(self, body: Body) -> Pixels:
        return body.paint(self.blank(), self._to_cells)

    def observe(self, picture: Picture) -> None:
        small = picture.small((self._usual.shape[1], len(self._usual)))
        mean = np.array(cv2.mean(small))
        if np.abs(mean - self._lit_as).max() > _RELIT:
            self.light, self._lit_as = _light(small, self._usual), mean
        if np.abs(self.light[:, :3] - np.eye(3)).max() > 0.01:
            small = np.asarray(cv2.transform(small, self.light))
        differing = _differs(small, np.asarray(cv2.convertScaleAbs(self._background)), self._noise)
        self.foreground = np.asarray(cv2.morphologyEx(differing, cv2.MORPH_OPEN, _SPECK, anchor=(0, 0)))
        self._stirred = _differs(small, small if self._small is None else self._small, self._flicker)
        self._small, self._vacated, self._claimed = small, self._claimed, self.blank()

    def reach(self, figure: Pixels, px: float) -> Pixels:
        """All that may belong to a figure: clothes, hands, and the error of its joints."""
        side = 2 * min(round(_MARGIN * px / self.cell_px), 20) + 1
        return np.asarray(cv2.dilate(figure, np.ones((side, side), np.uint8)))

    def claim(self, reach: Pixels) -> None:
        cv2.bitwise_or(self._claimed, reach, self._claimed)

    def unexplained(self) -> tuple[Pixels, Pixels]:
        """What belongs to nobody and differs from the background or has just moved; and what of that has moved."""
        stirred = cv2.subtract(self._stirred, cv2.bitwise_or(self._claimed, self._vacated))
        stirred = cv2.morphologyEx(stirred, cv2.MORPH_OPEN, _SPECK, anchor=(0, 0))
        return np.asarray(cv2.bitwise_or(cv2.subtract(self.foreground, self._claimed), stirred)), np.asarray(stirred)

    def misfit(self, body: Body, figure: Pixels) -> Floats:
        """In squared body lengths: what stands out within a body's reach and is nobody's, and how much of its
        figure does not stand out."""
        x, y = (0.0 if math.isnan(place) else place / self.cell_px for place in body.spine[1].tolist())
        reach = _ARM * body.px / self.cell_px
        cells = tuple(slice(max(int(middle - reach), 0), max(int(middle + reach), 0)) for middle in (y, x))
        loose = np.count_nonzero(self.foreground[cells] > self._claimed[cells])
        bare = np.count_nonzero(figure[cells] > self.foreground[cells])
        return np.array([loose, bare]) * (self.cell_px / body.px) ** 2

    def without_invented_legs(self, body: Body) -> Body:
        """The network draws a leg that is behind furniture along any edge that it finds. Such a leg is on the
        background, though the rest of the body, hips included, is not."""
        joints, down = body.joints.copy(), body.spine[2] - body.spine[1]
        for shoulder, hip, knee, ankle in ((5, 11, 13, 15), (6, 12, 14, 16)):
            leg = joints[ankle, :2] - joints[hip, :2]
            if (
                leg @ down < _ASKEW * np.hypot(*leg) * np.hypot(*down)
                and self._stands_out(joints[[shoulder, hip]]) >= 0.8
                and self._stands_out(joints[[knee, ankle]]) == 0
            ):
                joints[[knee, ankle]] = np.nan, np.nan, 0
        return replace(body, joints=joints)

    def _stands_out(self, bone: Floats) -> float:
        """The share of a bone that differs from the background. Beyond the picture nothing is known against it."""
        start, end = np.nan_to_num(bone[:, :2]) / self.cell_px
        cells = np.linspace(start, end, 5).astype(int).tolist()
        patches = [self.foreground[max(y - 1, 0) : max(y + 2, 0), max(x - 1, 0) : max(x + 2, 0)] for x, y in cells]
        return sum(not patch.size or patch.any() for patch in patches) / len(patches)

    def release(self) -> None:
        self._claimed = self.blank()

    def exposure(self, figure: Pixels) -> float:
        """The share of a figure that is on nobody who is being followed."""
        return 1 - _share(self._claimed, figure)

    def novelty(self, figure: Pixels) -> float:
        x, y, width, height = cv2.boundingRect(figure)
        if self._small is None or not width:
            return 0.0
        cells = slice(y, y + height), slice(x, x + width)
        return _share(_differs(self._small[cells], self._usual[cells], self._noise[cells]), figure[cells])

    def stir(self, figure: Pixels) -> float:
        return _share(self._stirred, figure)

    def learn(self) -> None:
        """Toys that were moved join the background. People do not, however long they keep still."""
        if self._small is not None:
            cv2.accumulateWeighted(self._small, self._background, self._forgetting, cv2.bitwise_not(self._claimed))
