"""One skeleton of 17 COCO joints and the geometry that follows from it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import cv2
import numpy as np
from numpy.typing import NDArray

from playlens.readers.video_picture import Pixels
from playlens.tables.video import SEEN

Floats = NDArray[np.floating]
Box = tuple[float, float, float, float]

TOUCHING = 0.15  # two people are in contact when this share of a box is covered
HEAD, SHOULDERS, HIPS, KNEES, ANKLES = [0, 1, 2, 3, 4], [5, 6], [11, 12], [13, 14], [15, 16]
MAIN_JOINTS = np.array([0, *range(5, 17)])  # the nose stands for the whole head
TORSO = np.array([5, 6, 12, 11])
LIMBS = np.array([(5, 7), (7, 9), (6, 8), (8, 10), (11, 13), (13, 15), (12, 14), (14, 16)])
BONES = np.vstack([LIMBS, [(5, 11), (6, 12), (5, 6), (11, 12)]])
# Each of the first ten bones as a share of standing height.
_BONE_SHARES = np.array([0.17, 0.15, 0.17, 0.15, 0.235, 0.225, 0.235, 0.225, 0.30, 0.30])
_HEAD_RADIUS, _LIMB_WIDTH, _FOOT, _FLESH, _SLIMMEST = 0.075, 0.07, 0.04, 0.04, 0.26
_SPINE = (HEAD, SHOULDERS, HIPS, KNEES, ANKLES)
_TO_SPINE = np.array([[(joint in part) / len(part) for joint in range(17)] for part in _SPINE])


def standing_height(joints: Floats) -> float:
    """In pixels, from the bones that are least foreshortened, so that sitting down does not change it."""
    ends = joints[BONES[:10]]
    heights = np.hypot(*(ends[:, 0, :2] - ends[:, 1, :2]).T) / _BONE_SHARES
    seen = ends[..., 2].min(axis=1) >= SEEN
    heights = np.sort(heights[seen if seen.sum() >= 4 else np.isfinite(heights)])
    return float(heights[-5:].mean()) if len(heights) else 0.0


def _holds(box: Box | None, x: float, y: float) -> bool:
    return box is not None and box[0] <= x <= box[2] and box[1] <= y <= box[3]


@dataclass(frozen=True)
class Body:
    joints: Floats  # x, y and score; x and y are NaN for a joint that was not placed
    px: float  # standing height
    score: float
    # Where a top-down network should look next: the hips, and a point above the head that gives size and tilt.
    aim: Floats = field(default_factory=lambda: np.zeros((2, 2)))

    def moved(self, shifts: Floats, common: Floats) -> "Body":
        joints = self.joints.copy()
        joints[:, :2] += shifts
        return Body(joints, self.px, self.score, self.aim + common)

    @cached_property
    def spine(self) -> Floats:
        """The middles of the head, shoulders, hips, knees and ankles, which mixing up left and right leaves alone."""
        placed = np.isfinite(self.joints[:, :1])
        if placed.all():
            return _TO_SPINE @ self.joints[:, :2]
        weights = _TO_SPINE @ placed
        return _TO_SPINE @ np.where(placed, self.joints[:, :2], 0) / np.where(weights > 0, weights, np.nan)

    @cached_property
    def box(self) -> Box:
        return self.box_apart_from(None)

    def box_apart_from(self, embraced: Box | None) -> Box:
        """Arms that are round somebody else are left out, or each of the two boxes would hold both people."""
        joints, (head_x, head_y) = self.joints.tolist(), self.spine[0].tolist()
        reach, flesh = (_HEAD_RADIUS - _FLESH / 2) * self.px, _FLESH * self.px
        outline = [(x, y) for x, y, _ in joints[:7] + joints[11:]]
        outline += [(x, y + _FOOT * self.px) for x, y, _ in joints[15:]]
        outline += [(head_x - reach, head_y - reach), (head_x + reach, head_y + reach)]
        # A guessed arm is more often behind the body than out.
        outline += [(x, y) for x, y, score in joints[7:11] if score >= SEEN / 2 and not _holds(embraced, x, y)]
        xs, ys = zip(*([point for point in outline if not math.isnan(point[0])] or outline), strict=True)
        x0, y0, x1, y1 = min(xs) - flesh, min(ys) - flesh, max(xs) + flesh, max(ys) + flesh
        # From the side the joints lie in one line, and the body does not.
        wider, taller = (max(_SLIMMEST * self.px - extent, 0) / 2 for extent in (x1 - x0, y1 - y0))
        return x0 - wider, y0 - taller, x1 + wider, y1 + taller

    @cached_property
    def _drawing(self) -> tuple[Floats, NDArray[np.intp], bool, bool]:
        """The joints and the head's middle, the bones that were placed, and whether the torso and the head were."""
        points = np.concatenate([self.joints[:, :2], self.spine[:1]])
        placed = np.isfinite(points[:, 0])
        points[~placed] = 0
        return points[None], BONES[placed[BONES].all(axis=1)], bool(placed[TORSO].all()), bool(placed[17])

    def paint(self, mask: Pixels, to_mask: Floats, girth: float = 1.0, value: int = 255) -> Pixels:
        """Draws the body as a figure of rounded limbs; `to_mask` is the affine map from the picture."""
        points, bones, has_torso, has_head = self._drawing
        cells = np.rint(cv2.transform(points, to_mask)[0]).astype(np.int32)
        px = self.px * math.hypot(to_mask[0, 0], to_mask[0, 1])
        cv2.polylines(mask, list(cells[bones]), False, value, min(max(round(_LIMB_WIDTH * girth * px), 1), 2000))
        if has_torso:
            cv2.fillPoly(mask, [cells[TORSO]], value)
        if has_head:
            radius = round((_HEAD_RADIUS + _LIMB_WIDTH * (girth - 1) / 2) * px)
            cv2.circle(mask, cells[17].tolist(), radius, value, -1)
        return mask


def separation(a: Body, b: Body) -> float:
    """How far apart two skeletons are, in body lengths. Sharing a head and shoulders makes them close."""
    gaps = [gap for gap in map(math.dist, a.spine.tolist(), b.spine.tolist()) if math.isfinite(gap)]
    return min(fmean(gaps), 2 * fmean(gaps[:2])) / max(min(a.px, b.px), 1) if gaps else math.inf


def sided_like(body: Body, other: Body) -> Floats:
    """A body's x and y, with left and right exchanged where the network has read them the other way round."""
    points = body.joints[:, :2].copy()
    for part in (slice(1, 5), slice(5, 11), slice(11, 17)):
        crossed = points[part].reshape(-1, 2, 2)[:, ::-1].reshape(-1, 2)
        if np.abs(crossed - other.joints[part, :2]).sum() < np.abs(points[part] - other.joints[part, :2]).sum():
            points[part] = crossed
    return points


def covered_share(box: Box, by: Box) -> float:
    width, height = min(box[2], by[2]) - max(box[0], by[0]), min(box[3], by[3]) - max(box[1], by[1])
    return width * height / ((box[2] - box[0]) * (box[3] - box[1])) if width > 0 and height > 0 else 0.0


def scaling(factor: float, left: float = 0.0, top: float = 0.0) -> Floats:
    """The map into a window with its corner at (left, top) and `factor` cells to a pixel."""
    return np.array([[factor, 0, -left * factor], [0, factor, -top * factor]])
