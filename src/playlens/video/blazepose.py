"""Google's two BlazePose networks: one points at people by their faces, the other places a body's joints."""

from collections.abc import Sequence

import cv2
import numpy as np

from playlens.models.runtime import compile_model, ov, read_model
from playlens.models.shelf import model_path
from playlens.readers.video_picture import Picture, Pixels, warp
from playlens.video.body import Body, Box, Floats, covered_share, standing_height

_LANDMARK_PX, _DETECTOR_PX, _HEAT_STRIDE = 256, 224, 4
_MARGIN = 1.25
_COCO = [0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28]
_AIM = [33, 34]
_NEARBY = np.arange(-2, 3)
_MIN_DETECTION_LOGIT = -0.5
_HIDDEN_GIRTH, _KEPT_GIRTH = 2.0, 1.3


def _sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def _request(name: str, outputs: Sequence[int], low: float) -> ov.InferRequest:
    """Takes bytes, scaled to run from `low` to 1, and computes only the outputs that are asked for."""
    whole = read_model(model_path(name))
    steps = ov.preprocess.PrePostProcessor(ov.Model([whole.get_results()[i] for i in outputs], whole.get_parameters()))
    steps.input().tensor().set_element_type(ov.Type.u8)
    steps.input().preprocess().convert_element_type(ov.Type.f32).mean(-low * 255 / (1 - low)).scale(255 / (1 - low))
    return compile_model(steps.build()).create_infer_request()


def _cut(picture: Picture, to_picture: Floats, side: int) -> Pixels:
    corners = np.array([[0, 0, 1], [side, 0, 1], [0, side, 1], [side, side, 1]]) @ to_picture.T
    rgb, left, top = picture.region(*corners.min(axis=0), *corners.max(axis=0))
    local = to_picture - [[0, 0, left], [0, 0, top]]
    while np.hypot(*local[0, :2]) > 2.5 and min(rgb.shape[:2]) > 8:
        rgb, local = np.asarray(cv2.pyrDown(rgb)), local / 2
    return np.asarray(cv2.warpAffine(rgb, local, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP))


def _hide(crop: Pixels, to_picture: Floats, others: Sequence[Body], own: Body | None) -> None:
    """Paints other people out, or the network slides on to whoever is easiest to see."""
    to_crop = np.asarray(cv2.invertAffineTransform(to_picture), float)
    mask = np.zeros(crop.shape[:2], np.uint8)
    for other in others:
        other.paint(mask, to_crop, _HIDDEN_GIRTH)
    if own:
        own.paint(mask, to_crop, _KEPT_GIRTH, value=0)
    pixels = crop[4::12, 4::12].reshape(-1, 3)
    pixels = pixels[pixels.any(axis=1)]
    if len(pixels):
        colour = np.sort(pixels, axis=0)[len(pixels) // 2]
        cv2.copyTo(warp(colour[None, None], np.eye(2, 3), mask.shape), mask, crop)


class Landmarks:
    def __init__(self) -> None:
        # Leaving out the silhouette saves a third of the time.
        self._request = _request("pose_landmark_full", (0, 1, 3), low=0)

    def measure(self, picture: Picture, aim: Floats, others: Sequence[Body], own: Body | None = None) -> Body:
        """The body that `aim` frames. Its score is low when there is none."""
        up = (aim[1] - aim[0]) * 2 * _MARGIN / _LANDMARK_PX
        turn = np.array([[-up[1], -up[0]], [up[0], -up[1]]])
        to_picture = np.column_stack([turn, aim[0] - turn.sum(axis=1) * _LANDMARK_PX / 2])
        crop = _cut(picture, to_picture, _LANDMARK_PX)
        (x, y), reach = aim[0], float(np.hypot(*up)) * _LANDMARK_PX * 0.6
        if near := [body for body in others if covered_share(body.box, (x - reach, y - reach, x + reach, y + reach))]:
            _hide(crop, to_picture, near, own)
        marks, flag, heat = self._request.infer([crop[None]], share_inputs=True, share_outputs=True).to_tuple()
        marks = marks.reshape(-1, 5).astype(float)
        points = marks[:, :2] @ turn.T + to_picture[:, 2]

        # The network's own visibility is sure of joints that it made up. Its heat maps are not.
        cells = np.clip((marks[_COCO, :2, None] // _HEAT_STRIDE).astype(int) + _NEARBY, 0, heat.shape[1] - 1)
        nearby = heat[0, cells[:, 1, :, None], cells[:, 0, None, :], np.array(_COCO)[:, None, None]]
        peaks = _sigmoid(nearby.max(axis=(1, 2)))
        inside = ((points[_COCO] >= 0) & (points[_COCO] < (picture.width, picture.height))).all(axis=1)
        scores = np.minimum(_sigmoid(marks[_COCO, 3]) + peaks, 4 * peaks).clip(max=1) * inside
        joints = np.column_stack([points[_COCO], scores])
        clarity = (peaks * inside)[[0, *range(5, 17)]].sum() / max(inside[[0, *range(5, 17)]].sum(), 4)
        return Body(joints, standing_height(joints), float(min(flag.item(), clarity)), points[_AIM])


def _anchor_centres() -> Floats:
    grids = []
    for stride, per_cell in ((8, 2), (16, 2), (32, 6)):
        steps = np.arange(stride / 2, _DETECTOR_PX, stride)
        grids.append(np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2).repeat(per_cell, axis=0))
    return np.vstack(grids)


class Detector:
    def __init__(self) -> None:
        self._request = _request("pose_detection", (0, 1), low=-1)
        self._anchors = _anchor_centres()

    def aims(self, picture: Picture, square: Box) -> list[Floats]:
        """An aim for each person whose head shows in a square of the picture, the surest first."""
        step, corner = (square[2] - square[0]) / _DETECTOR_PX, np.array(square[:2])
        crop = _cut(picture, np.column_stack([np.eye(2) * step, corner]), _DETECTOR_PX)
        offsets, logits = self._request.infer([crop[None]], share_inputs=True, share_outputs=True).to_tuple()
        hits = np.flatnonzero(logits.ravel() > _MIN_DETECTION_LOGIT)
        points, anchors = offsets[0, hits].reshape(-1, 6, 2), self._anchors[hits]  # face centre and size, then the aim
        faces = np.column_stack([points[:, 0] + anchors - points[:, 1] / 2, points[:, 1]])
        kept = cv2.dnn.NMSBoxes(faces.tolist(), _sigmoid(logits.ravel()[hits]).tolist(), 0, 0.2)
        return [(points[i, 2:4] + anchors[i]) * step + corner for i in kept]
