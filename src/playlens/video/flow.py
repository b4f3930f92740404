"""Optical flow on a person: dense to measure how they move, sparse to carry their skeleton to the next moment."""

import math

import cv2
import numpy as np

from playlens.readers.video_picture import Picture
from playlens.tables.video import FLOW_COLUMNS, SEEN
from playlens.video.body import MAIN_JOINTS, Body, Box, Floats, scaling

STILL = (0.0,) * len(FLOW_COLUMNS)  # of a body on which nothing has changed since the last moment
BODY_CELLS = 64  # everybody is scaled to this height, so near and far are measured alike
_LARGEST_WINDOW = 160
_FLOW_MARGIN, _CARRY_MARGIN = 3, 19  # cells
_MISMATCH = 16.0  # mean grey levels between a joint's surroundings before and after
_SEARCH = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.05)


def _window(picture: Picture, box: Box, px: float, margin: int) -> tuple[float, float, float, tuple[int, int]]:
    """The corner, cell size and shape of a window on as much of a body's box as is in the picture."""
    x0, y0, x1, y1 = box
    x0, y0, x1, y1 = max(x0, 0), max(y0, 0), min(x1, picture.width), min(y1, picture.height)
    cell = max(min(px, 2 * picture.height) / BODY_CELLS, (x1 - x0) / _LARGEST_WINDOW, (y1 - y0) / _LARGEST_WINDOW)
    size = (max(round((x1 - x0) / cell), 1) + 2 * margin, max(round((y1 - y0) / cell), 1) + 2 * margin)
    return x0 - margin * cell, y0 - margin * cell, cell, size


def measure_flow(picture: Picture, following: Picture, body: Body, box: Box, velocity: Floats) -> tuple[float, ...]:
    """The values of FLOW_COLUMNS. `velocity` is a first guess, without which a running child is out of reach."""
    left, top, cell, size = _window(picture, box, body.px, _FLOW_MARGIN)
    gap_s = following.t_s - picture.t_s
    figure = body.paint(np.zeros(size[::-1], np.uint8), scaling(1 / cell, left, top), girth=0.6)
    field = np.zeros((*size[::-1], 2), np.float32)
    if math.hypot(*velocity) * gap_s / cell > 1.5:
        field[cv2.dilate(figure, np.ones((9, 9), np.uint8)) > 0] = velocity * gap_s / cell
    before, after = (each.grey(left, top, cell, size) for each in (picture, following))
    cv2.calcOpticalFlowFarneback(before, after, field, 0.5, 1, 9, 2, 5, 1.1, cv2.OPTFLOW_USE_INITIAL_FLOW)

    inner = (slice(_FLOW_MARGIN, -_FLOW_MARGIN),) * 2
    across, down = cv2.split(field[inner])
    parts, per_second = cv2.merge([across, down, cv2.magnitude(across, down)]), cell / gap_s
    summed = np.array(cv2.mean(parts)[:3]) * per_second * math.sqrt(across.size) * cell
    on_body = np.array(cv2.mean(parts, figure[inner])[:3]) * per_second
    return (*summed.tolist(), on_body[0], on_body[1], on_body[2] / body.px)


def carry(before: Picture, now: Picture, body: Body, guess: Floats) -> tuple[Body, int]:
    """The skeleton moved as the picture moved under its joints, and how many of them could not be followed."""
    seen = MAIN_JOINTS[body.joints[MAIN_JOINTS, 2] >= SEEN]
    if len(seen) < 3:
        return body.moved(guess, guess), len(MAIN_JOINTS)
    left, top, cell, size = _window(before, body.box, body.px, _CARRY_MARGIN)
    starts = ((body.joints[seen, :2] - (left, top)) / cell).astype(np.float32)
    # The second window moves with the guess, which leaves the search little to do.
    windows = before.grey(left, top, cell, size), now.grey(left + guess[0], top + guess[1], cell, size)
    ends, found, errors = cv2.calcOpticalFlowPyrLK(
        *windows, starts, starts.copy(), winSize=(9, 9), maxLevel=2, criteria=_SEARCH
    )
    held = (found.ravel() > 0) & (errors.ravel() < _MISMATCH)
    if held.sum() < 3:
        return body.moved(guess, guess), len(MAIN_JOINTS)
    moves = (ends - starts)[held] * cell + guess
    common = np.sort(moves, axis=0)[len(moves) // 2]
    shifts = np.tile(common, (len(body.joints), 1))
    shifts[seen[held]] = moves
    shifts[1:5] = shifts[0]
    return body.moved(shifts, common), int((~held).sum())
