"""Where a skeleton says that the head is, and the hands that could cover it."""

import numpy as np

from playlens.face.crops import Square

MIN_SCORE = 0.2
HEAD, SHOULDERS, HIPS = slice(0, 5), slice(5, 7), slice(11, 13)  # of the 17 COCO joints
ELBOWS, WRISTS = slice(7, 9), slice(9, 11)
SEARCH_IN_HEADS = 2.6
MIN_WRIST_SCORE, HAND_IN_FOREARMS = 0.7, 0.35


def _seen(joints: np.ndarray) -> np.ndarray:
    return joints[np.isfinite(joints).all(1) & (joints[:, 2] >= MIN_SCORE), :2]


def head_square(keypoints: np.ndarray) -> Square | None:
    """The square to search for a face: wide enough for rough keypoints, and turned with the neck."""
    head, shoulders, hips = (_seen(keypoints[part]) for part in (HEAD, SHOULDERS, HIPS))
    if not len(head):
        return None
    centre, roll = head.mean(0), 0.0
    # Any one length can be foreshortened, so the head's width is the largest that they imply.
    widths = [1.1 * np.hypot(*np.ptp(head, axis=0))]
    if len(shoulders):
        neck = shoulders.mean(0) - centre
        widths.append(0.8 * np.hypot(*neck))
        if len(hips):
            spine = hips.mean(0) - centre
            widths.append(0.24 * np.hypot(*spine))
            # The detector copes with a lean. Only someone lying down needs the picture turned.
            lean = float(np.arctan2(-spine[0], spine[1]))
            roll = lean if abs(lean) > np.pi / 4 and np.hypot(*spine) > 2 * widths[0] else 0.0
    side = SEARCH_IN_HEADS * float(max(widths))
    return Square(centre, side, roll) if side >= 8 else None


def hands(keypoints: np.ndarray) -> np.ndarray:
    """The middle (x, y) of each hand whose wrist is clearly seen, in line with its forearm."""
    wrists, elbows = keypoints[WRISTS], keypoints[ELBOWS]
    middles = wrists[:, :2] + HAND_IN_FOREARMS * (wrists[:, :2] - elbows[:, :2])
    return middles[wrists[:, 2] >= MIN_WRIST_SCORE]


def around(square: Square) -> tuple[int, int, int, int]:
    """The box (x0, y0, x1, y1) to crop for a face in a `head_square`. It may reach past the frame."""
    reach = 0.6 * square.side  # with room for the framing of a face at the square's edge
    x0, y0, x1, y1 = (round(float(edge)) for edge in (*(square.centre - reach), *(square.centre + reach)))
    return x0, y0, x1, y1
