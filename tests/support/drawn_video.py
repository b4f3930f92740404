"""Footage for a fabricated session: two drawn figures, in a format that browsers do not play."""

import av
import cv2
import numpy as np
from support.fabricated import put
from support.fabricated_signals import HEIGHT, WIDTH, joints

from playlens.store.manifests import Store

FPS = 5
_LIMBS = [(5, 7), (7, 9), (6, 8), (8, 10), (11, 13), (13, 15), (12, 14), (14, 16)]
_CLOTHES = {"child": (196, 132, 120), "therapist": (110, 136, 128)}


def _picture(t_s):
    picture = np.full((HEIGHT, WIDTH, 3), (232, 228, 219), np.uint8)
    picture[250:] = (200, 184, 160)
    picture[-4:, : round(4 * t_s)] = 60  # a bar that grows by 4 pixels a second tells a test which moment it sees
    for role, colour in _CLOTHES.items():
        (points,), height = joints(role, np.array([t_s]))
        points = points.round().astype(np.int32)
        cv2.fillConvexPoly(picture, points[[5, 6, 12, 11]], colour, cv2.LINE_AA)
        cv2.polylines(picture, [points[list(limb)] for limb in _LIMBS], False, colour, height // 12, cv2.LINE_AA)
        cv2.circle(picture, points[0].tolist(), height // 12, colour, -1, cv2.LINE_AA)
    return picture


def add_footage(study, session_id, seconds, spells=()):
    """Writes cam1.avi, and queues (start_s, end_s, reason) spells for review. The caller publishes."""
    with av.open(study.sessions.joinpath(*session_id.rsplit("-", 1), "cam1.avi"), "w") as container:
        stream = container.add_stream("mpeg4", FPS, width=WIDTH, height=HEIGHT, bit_rate=400_000)
        for number in range(seconds * FPS):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(_picture(number / FPS), "rgb24")))
        container.mux(stream.encode())
    if spells:
        partition = Store(study).partition("session", session_id)
        columns = dict(zip(("start_s", "end_s", "reason"), zip(*spells, strict=True), strict=True))
        put(partition, "review_queue", columns | {"camera": "cam1", "confidence": 0.55})
        partition.save()
