"""Features of a person's outline, measured frame by frame during the pass over the video."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

HISTORY_S = 1.0
CANVAS_CELLS = 96
BODY_CELLS = 48  # the body's longer side on the canvas, which leaves room for its trail
MIN_AREA_CELLS = 20
STILL_BELOW = 0.03  # a smaller quantity of motion is the flicker of the outline, and has no direction
NEVER = np.float32(-1e6)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class SilhouetteHistory:
    """One person's motion history image: when each cell around them was last inside their silhouette.

    The canvas follows the person by whole cells, so that old layers are never resampled.
    """

    def __init__(self) -> None:
        self._last_seen = np.full((CANVAS_CELLS, CANVAS_CELLS), NEVER)
        self._corner = (0, 0)  # of the canvas, in cells from the picture's corner
        self._cell_px = 0.0
        self._started_s = 0.0
        self._previous: tuple[float, float, float] | None = None  # time and barycentre

    def update(
        self, t_s: float, mask: NDArray[np.uint8], left: float, top: float, px_per_cell: float
    ) -> tuple[float, float, float, float]:
        """The values of `SILHOUETTE_COLUMNS`, NaN where unknown.

        The mask is non-zero on the person, and its corner is at (left, top) in source pixels.
        """
        inside = cv2.compare(mask, np.zeros_like(mask), cv2.CMP_GT) if mask.size else mask
        moments = cv2.moments(inside, binaryImage=True) if mask.size else {"m00": 0.0}
        area = moments["m00"]
        if area < MIN_AREA_CELLS:
            return math.nan, math.nan, math.nan, math.nan
        _, _, width, height = cv2.boundingRect(inside)
        contraction = area / (width * height)
        x = left + (moments["m10"] / area + 0.5) * px_per_cell
        y = top + (moments["m01"] / area + 0.5) * px_per_cell

        previous, self._previous = self._previous, (t_s, x, y)
        if previous is not None and not 0 < t_s - previous[0] <= HISTORY_S:
            previous = None
        cell_px = max(width, height) * px_per_cell / BODY_CELLS
        if previous is None or not 0.5 < cell_px / self._cell_px < 1.6:
            self._last_seen[:] = NEVER
            self._cell_px, self._started_s = cell_px, t_s
        self._follow(x, y)
        body = self._on_canvas(inside, left, top, px_per_cell)
        now = t_s - self._started_s
        self._last_seen[body] = now
        if previous is None:
            return math.nan, math.nan, math.nan, contraction

        step_s = t_s - previous[0]
        speed = math.hypot(x - previous[1], y - previous[2]) / step_s
        quantity, direction = self._motion(body, now, step_s) if now > 0 else (math.nan, math.nan)
        return quantity, direction, speed, contraction

    def _follow(self, x: float, y: float) -> None:
        corner = (round(x / self._cell_px) - CANVAS_CELLS // 2, round(y / self._cell_px) - CANVAS_CELLS // 2)
        right, down = corner[0] - self._corner[0], corner[1] - self._corner[1]
        self._corner = corner
        if right == down == 0:
            return
        moved = np.full_like(self._last_seen, NEVER)
        if max(abs(right), abs(down)) < CANVAS_CELLS:
            moved[_kept(-down), _kept(-right)] = self._last_seen[_kept(down), _kept(right)]
        self._last_seen = moved

    def _on_canvas(self, inside: cv2.typing.MatLike, left: float, top: float, px_per_cell: float) -> NDArray[np.bool_]:
        zoom = px_per_cell / self._cell_px
        # OpenCV counts from the middle of the first cell, and the corners are at its edge.
        shift_x = left / self._cell_px - self._corner[0] + (zoom - 1) / 2
        shift_y = top / self._cell_px - self._corner[1] + (zoom - 1) / 2
        placing = np.array([[zoom, 0, shift_x], [0, zoom, shift_y]])
        return np.asarray(cv2.warpAffine(inside, placing, (CANVAS_CELLS, CANVAS_CELLS))) > 127

    def _motion(self, body: NDArray[np.bool_], now: float, step_s: float) -> tuple[float, float]:
        area = np.count_nonzero(body)
        if area == 0:
            return math.nan, math.nan
        # A cell was left about half a step after it was last seen; without that the rate would matter.
        faded_s = np.float32(now - step_s / 2 - HISTORY_S)
        brightness = np.clip((self._last_seen - faded_s) / HISTORY_S, 0, 1)
        quantity = max(float(brightness.sum() / area) - 1, 0.0)
        if quantity < STILL_BELOW:
            return quantity, math.nan
        # Steps between layers point the way of the movement; the step down to the background does not.
        within = (cv2.erode(brightness, _NEIGHBOURS) > 0).view(np.uint8)
        gradient_x, gradient_y = (
            cv2.mean(cv2.Sobel(brightness, cv2.CV_32F, *order), within)[0] for order in ((1, 0), (0, 1))
        )
        if gradient_x == gradient_y == 0:
            return quantity, math.nan
        return quantity, math.degrees(math.atan2(-gradient_y, gradient_x))


def _kept(shift: int) -> slice:
    return slice(max(shift, 0), CANVAS_CELLS + min(shift, 0))
