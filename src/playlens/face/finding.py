"""Finds a face with BlazeFace and fits Face Mesh to it."""

import numpy as np
from scipy.special import expit

from playlens.face.crops import Square
from playlens.face.models import DETECTOR, MESH
from playlens.face.pose import HeadPose
from playlens.models.runtime import compile_model, read_model
from playlens.models.shelf import model_path

# BlazeFace is all convolutions. A head's surroundings are seldom larger than this, so its usual 128 only costs more.
DETECTOR_PIXELS, MESH_PIXELS = 96, 192
# Both are less sure of small faces than of the selfies they were made for. The expression network checks again.
MIN_DETECTION_LOGIT, MIN_MESH_LOGIT = -0.3, -3.0
MESH_MARGIN = 1.7


def _anchor_centres(stride: int, per_cell: int) -> np.ndarray:
    steps = np.arange(stride / 2, DETECTOR_PIXELS, stride)
    return np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2).repeat(per_cell, 0)


class FaceFinder:
    def __init__(self) -> None:
        detector = read_model(model_path(DETECTOR))
        detector.reshape([1, DETECTOR_PIXELS, DETECTOR_PIXELS, 3])
        self._detector = compile_model(detector).create_infer_request()
        self._mesh = compile_model(model_path(MESH)).create_infer_request()
        self._anchors = np.vstack([_anchor_centres(8, 2), _anchor_centres(16, 6)])

    def find(self, rgb: np.ndarray, search: Square) -> HeadPose | None:
        face = self.detect(rgb, search)
        points = None if face is None else self.landmarks(rgb, face)
        return None if points is None else HeadPose.from_landmarks(points)

    def detect(self, rgb: np.ndarray, search: Square) -> Square | None:
        """The face nearest the middle of `search`, framed for the mesh. One further out is somebody else's."""
        pixels = search.cut(rgb, DETECTOR_PIXELS)[None] * np.float32(2 / 255) - 1
        offsets, logits = self._detector.infer([pixels], share_inputs=True, share_outputs=True).to_tuple()
        hits = np.flatnonzero(logits.ravel() > MIN_DETECTION_LOGIT)
        if not len(hits):
            return None
        points = offsets[0, hits].reshape(-1, 8, 2)  # centre, size, two eyes, nose, mouth, two ears
        sizes = points[:, 1].mean(1) / DETECTOR_PIXELS
        points = (points + self._anchors[hits, None]) / DETECTOR_PIXELS
        nearest = np.linalg.norm(points[:, 0] - 0.5, axis=1).argmin()
        same_face = np.linalg.norm(points[:, 0] - points[nearest, 0], axis=1) <= abs(sizes[nearest]) / 3
        weights = same_face * expit(logits.ravel()[hits])
        centre, _, right_eye, left_eye, *_ = search.place(np.average(points, 0, weights))
        side = float(np.average(sizes, 0, weights)) * search.side
        if np.linalg.norm(centre - search.centre) > max(0.8 * side, 0.25 * search.side):
            return None
        return Square(centre, MESH_MARGIN * side, float(np.arctan2(*(left_eye - right_eye)[::-1])))

    def landmarks(self, rgb: np.ndarray, face: Square) -> np.ndarray | None:
        """Face Mesh's 468 points as x, y and depth in the picture's pixels, or None if it sees no face."""
        pixels = face.cut(rgb, MESH_PIXELS)[None] * np.float32(1 / 255)
        points, logit = self._mesh.infer([pixels], share_inputs=True, share_outputs=True).to_tuple()
        return face.place(points.reshape(-1, 3) / MESH_PIXELS) if logit.item() > MIN_MESH_LOGIT else None
