"""A user's one-stage ONNX pose model, in the export format of YOLO-pose or of RTMO."""

from pathlib import Path

import cv2
import numpy as np

from playlens.models.runtime import compile_model, read_model
from playlens.problems import InputError
from playlens.readers.video_picture import Picture
from playlens.video.body import Body, Floats, standing_height

_MIN_SCORE, _SAME_BOX = 0.35, 0.65
_FREE_SHAPE = [1, 3, 384, 640]
_PADDING = 114
_YOLO_FIELDS, _YOLO_FILTERED_FIELDS = 56, 57


class OneStageModel:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            model = read_model(path)
            sides = zip(model.input().partial_shape, _FREE_SHAPE, strict=True)
            shape = [side.get_length() if side.is_static else free for side, free in sides]
            model.reshape(shape)
            self._request = compile_model(model).create_infer_request()
        except (RuntimeError, ValueError) as error:
            raise InputError(path, "is not an ONNX model that takes one picture") from error
        self._height, self._width = shape[2:]
        self._is_rtmo = len(model.outputs) == 2

    def _people(self, outputs: tuple[Floats, ...]) -> tuple[Floats, Floats, Floats]:
        """Boxes as corner and size, their scores, and their joints."""
        first, last = outputs[0][0], outputs[-1][0]
        if self._is_rtmo and first.shape[1:] == (5,) and last.shape[1:] == (17, 3):
            return np.column_stack([first[:, :2], first[:, 2:4] - first[:, :2]]), first[:, 4], last
        if first.ndim == 2 and len(first) == _YOLO_FIELDS:
            rows = first.T
            return np.column_stack([rows[:, :2] - rows[:, 2:4] / 2, rows[:, 2:4]]), rows[:, 4], rows[:, 5:]
        if first.shape[1:] == (_YOLO_FILTERED_FIELDS,):
            return np.column_stack([first[:, :2], first[:, 2:4] - first[:, :2]]), first[:, 4], first[:, 6:]
        raise InputError(self._path, "does not give 17 COCO joints in the format of YOLO-pose or of RTMO")

    def __call__(self, picture: Picture) -> list[Body]:
        rgb = picture.rgb()
        zoom = min(self._width / rgb.shape[1], self._height / len(rgb))
        fitted = cv2.resize(rgb, (int(rgb.shape[1] * zoom), int(len(rgb) * zoom)))
        padded = np.full((self._height, self._width, 3), _PADDING, np.uint8)
        padded[: len(fitted), : fitted.shape[1]] = fitted
        blob = cv2.dnn.blobFromImage(padded, 1 if self._is_rtmo else 1 / 255, swapRB=self._is_rtmo)
        boxes, scores, joints = self._people(self._request.infer([blob], share_inputs=True).to_tuple())
        likely = np.flatnonzero(scores > _MIN_SCORE)
        kept = [likely[i] for i in cv2.dnn.NMSBoxes(boxes[likely].tolist(), scores[likely].tolist(), 0, _SAME_BOX)]
        skeletons = [joints[i].reshape(17, 3) / (zoom, zoom, 1) for i in kept]
        return [Body(each, standing_height(each), float(scores[i])) for i, each in zip(kept, skeletons, strict=True)]
