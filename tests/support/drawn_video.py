"""Footage for a fabricated session: two drawn figures."""

import av
import cv2
import numpy as np
from support.fabricated_signals import HEIGHT, WIDTH, joints

FPS = 5
_BAR_PX_PER_S = 4
_LIMBS = [(5, 7), (7, 9), (6, 8), (8, 10), (11, 13), (13, 15), (12, 14), (14, 16)]
_CLOTHES = {"child": (196, 132, 120), "therapist": (110, 136, 128)}


def _picture(t_s):
    picture = np.full((HEIGHT, WIDTH, 3), (232, 228, 219), np.uint8)
    picture[250:] = (200, 184, 160)
    picture[-4:, : round(_BAR_PX_PER_S * t_s)] = 60
    for role, colour in _CLOTHES.items():
        (points,), height = joints(role, np.array([t_s]))
        points = points.round().astype(np.int32)
        cv2.fillConvexPoly(picture, points[[5, 6, 12, 11]], colour, cv2.LINE_AA)
        cv2.polylines(picture, [points[list(limb)] for limb in _LIMBS], False, colour, height // 12, cv2.LINE_AA)
        cv2.circle(picture, points[0].tolist(), height // 12, colour, -1, cv2.LINE_AA)
    return picture


def moment_shown(picture):
    """The time in its file of a picture, read from the dark bar that grows along the bottom."""
    return (picture[-2, :, 0] < 130).sum() / _BAR_PX_PER_S


def add_footage(study, session_id, seconds, name="cam1.avi"):
    """An AVI file is one that browsers do not play, and an MP4 file one that they do."""
    path = study.sessions.joinpath(*session_id.rsplit("-", 1), name)
    path.parent.mkdir(exist_ok=True)
    with av.open(path, "w") as container:
        codec, options = ("mpeg4", {}) if path.suffix == ".avi" else ("libx264", {"preset": "ultrafast"})
        stream = container.add_stream(codec, FPS, options, width=WIDTH, height=HEIGHT, bit_rate=400_000)
        for number in range(seconds * FPS):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(_picture(number / FPS), "rgb24")))
        container.mux(stream.encode())
    return path
