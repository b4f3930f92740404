"""One skeleton of 17 COCO joints and the geometry that follows from it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from playlens.readers.video_picture import Pixels

Floats = NDArray[np.floating]
Box = tuple[float, float, float, float]

SEEN = 0.5  # a joint with a lower score is a guess
TOUCHING = 0.15  # two people are in contact when this share of a box is covered
HEAD, SHOULDERS, HIPS, KNEES, ANKLES = [0, 1, 2, 3, 4], [5, 6], [11, 12], [13, 14], [15, 16]
MAIN_JOINTS = np.array([0, *range(5, 17)])  # the nose stands for the whole head
TORSO = [5, 6, 12, 11]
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
        return replace(self, joints=joints, aim=self.aim + common)

    @cached_property
    def spine(self) -> Floats:
        """The middles of the head, shoulders, hips, knees and ankles, which mixing up left and right leaves alone."""
        placed = np.isfinite(self.joints[:, :1])
        weights = _TO_SPINE @ placed
        return _TO_SPINE @ np.where(placed, self.joints[:, :2], 0) / np.where(weights > 0, weights, np.nan)

    @cached_property
    def box(self) -> Box:
        return self.box_apart_from(None)

    def box_apart_from(self, embraced: Box | None) -> Box:
        """Arms that are round somebody else are left out, or each of the two boxes would hold both people."""
        points, reach = self.joints[:, :2].copy(), (_HEAD_RADIUS - _FLESH / 2) * self.px
        arms = points[7:11]
        arms[self.joints[7:11, 2] < SEEN / 2] = np.nan  # a guessed arm is more often behind the body than out
        if embraced:
            arms[((arms >= embraced[:2]) & (arms <= embraced[2:])).all(axis=1)] = np.nan
        outline = np.vstack(
            [points, self.spine[0] - reach, self.spine[0] + reach, points[15:] + np.array([0, _FOOT * self.px])]
        )
        x0, y0 = (np.fmin.reduce(outline) - _FLESH * self.px).tolist()
        x1, y1 = (np.fmax.reduce(outline) + _FLESH * self.px).tolist()
        # From the side the joints lie in one line, and the body does not.
        wider, taller = (max(_SLIMMEST * self.px - extent, 0) / 2 for extent in (x1 - x0, y1 - y0))
        return x0 - wider, y0 - taller, x1 + wider, y1 + taller

    def paint(self, mask: Pixels, to_mask: Floats, girth: float = 1.0, value: int = 255) -> Pixels:
        """Draws the body as a figure of rounded limbs; `to_mask` is the affine map from the picture."""
        points = np.vstack([self.joints[:, :2], self.spine[:1]]) @ to_mask[:, :2].T + to_mask[:, 2]
        placed = np.isfinite(points[:, 0])
        cells = np.where(placed[:, None], points, 0).round().astype(np.int32)
        px = self.px * float(np.hypot(*to_mask[0, :2]))
        width = min(max(round(_LIMB_WIDTH * girth * px), 1), 2000)
        cv2.polylines(mask, list(cells[BONES[placed[BONES].all(axis=1)]]), False, value, width)
        if placed[TORSO].all():
            cv2.fillPoly(mask, [cells[TORSO]], value)
        if placed[17]:
            radius = round((_HEAD_RADIUS + _LIMB_WIDTH * (girth - 1) / 2) * px)
            cv2.circle(mask, cells[17].tolist(), radius, value, -1)
        return mask


def separation(a: Body, b: Body) -> float:
    """How far apart two skeletons are, in body lengths. Sharing a head and shoulders makes them close."""
    gaps = np.hypot(*(a.spine - b.spine).T) / max(min(a.px, b.px), 1)
    known = gaps[np.isfinite(gaps)]
    return float(min(known.mean(), 2 * known[:2].mean())) if len(known) else np.inf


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
