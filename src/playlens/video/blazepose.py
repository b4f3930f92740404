"""Google's two BlazePose networks: one points at people by their faces, the other places a body's joints."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from playlens.models.runtime import compile_model, ov, read_model
from playlens.models.shelf import model_path
from playlens.readers.video_picture import Picture, Pixels
from playlens.video.body import MAIN_JOINTS, Body, Box, Floats, covered_share, standing_height

_TRAINED_PX, _DETECTOR_PX, _HEAT_STRIDE = 256, 224, 4
_COCO = [0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28]
_AIM = [33, 34]
_NEARBY = np.arange(-3, 4)
_MIN_DETECTION_LOGIT = -0.5
_MUCH_LARGER = 1.35
_HIDDEN_GIRTH, _KEPT_GIRTH = 2.0, 1.3


def _sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def _outputs(name: str, wanted: Sequence[int]) -> ov.Model:
    whole = read_model(model_path(name))
    return ov.Model([whole.get_results()[index] for index in wanted], whole.get_parameters())


def _shrink(model: ov.Model, side: int) -> None:
    """Lets the landmark network take a smaller picture. Only its last layers need a fixed size, and get padding."""
    layers = model.get_ordered_ops()
    for layer in layers:
        if layer.get_type_name() == "Interpolate":
            sizes = np.array(list(layer.output(0).shape)[2:], np.int32) * side // _TRAINED_PX
            layer.input(1).replace_source_output(ov.opset13.constant(sizes).output(0))
    features = next(layer for layer in layers if layer.get_type_name() == "MaxPool").input_value(0)
    readers, margin = features.get_target_inputs(), np.array([0, 0, 1, 1]) * (_TRAINED_PX - side) // 64
    padded = ov.opset13.pad(features, margin, margin, "edge")
    for reader in readers:
        reader.replace_source_output(padded.output(0))
    model.get_parameters()[0].set_partial_shape(ov.PartialShape([1, side, side, 3]))
    model.validate_nodes_and_infer_types()


def _request(model: ov.Model, low: float) -> ov.InferRequest:
    """Takes bytes, and scales them to run from `low` to 1."""
    steps = ov.preprocess.PrePostProcessor(model)
    steps.input().tensor().set_element_type(ov.Type.u8)
    steps.input().preprocess().convert_element_type(ov.Type.f32).mean(-low * 255 / (1 - low)).scale(255 / (1 - low))
    return compile_model(steps.build()).create_infer_request()


def _hide(crop: Pixels, to_picture: Floats, others: Sequence[Body], own: Body | None) -> None:
    """Paints other people out, or the network slides on to whoever is easiest to see."""
    to_crop = np.asarray(cv2.invertAffineTransform(to_picture), float)
    mask = np.zeros(crop.shape[:2], np.uint8)
    for other in others:
        other.paint(mask, to_crop, _HIDDEN_GIRTH)
    if not cv2.hasNonZero(mask):
        return
    if own:
        own.paint(mask, to_crop, _KEPT_GIRTH, value=0)
    colour = cv2.mean(crop[::8, ::8], ((crop[::8, ::8, 1] > 0) & (mask[::8, ::8] == 0)).view(np.uint8))
    cv2.subtract(crop, crop, crop, mask)
    cv2.add(crop, colour, crop, mask)


@dataclass(frozen=True)
class Framing:
    side: int  # of the network's picture
    span: float  # of that picture, in radii of the body
    # From the network's answer to pixels from the picture's middle.
    stretch: tuple[float, float] = (1, 1)
    shift: tuple[float, float] = (0, 0)


FULL = Framing(_TRAINED_PX, 2.5)
# Two thirds of the cost. The padded network spreads its answer too wide, by the same amount for everybody: these
# figures are a straight-line fit to the full network, and the heat maps then settle each joint.
QUICK = Framing(192, 2.15, (0.84, 0.87), (1.3, 3.2))


class Landmarks:
    def __init__(self, framing: Framing) -> None:
        model = _outputs("pose_landmark_full", (0, 1, 3))  # leaving out the silhouette saves a third of the time
        if framing.side != _TRAINED_PX:
            _shrink(model, framing.side)
        self._framing, self._request = framing, _request(model, low=0)

    def measure(self, picture: Picture, aim: Floats, others: Sequence[Body], own: Body | None = None) -> Body:
        """The body that `aim` frames. Its score is low when there is none."""
        framing, (x, y), radius = self._framing, aim[0].tolist(), math.dist(*aim)
        up = (aim[1] - aim[0]) * framing.span / framing.side
        turn = np.array([[-up[1], -up[0]], [up[0], -up[1]]])
        to_picture = np.column_stack([turn, aim[0] - turn.sum(axis=1) * framing.side / 2])
        crop = picture.view(to_picture, framing.side)
        square, px = (x - radius, y - radius, x + radius, y + radius), own.px if own else 1.8 * radius
        # Somebody much larger does not tempt the network, and painting them out would take the child on their lap.
        if near := [body for body in others if covered_share(body.box, square) and body.px < _MUCH_LARGER * px]:
            _hide(crop, to_picture, near, own)
        marks, flag, heat = self._request.infer([crop[None]], share_inputs=True, share_outputs=True).to_tuple()
        marks = marks.reshape(-1, 5)[[*_COCO, *_AIM]].astype(float)
        places = (marks[:, :2] - _TRAINED_PX / 2) * framing.stretch + framing.shift + framing.side / 2
        peaks = _settle(places[:17], heat[0])
        points = places @ turn.T + to_picture[:, 2]

        # The network's own visibility is sure of joints that it made up. Its heat maps are not.
        inside = ((points[:17] >= 0) & (points[:17] < (picture.width, picture.height))).all(axis=1)
        scores = np.minimum(_sigmoid(marks[:17, 3]) + peaks, 4 * peaks).clip(max=1) * inside
        joints = np.column_stack([points[:17], scores])
        clarity = (peaks * inside)[MAIN_JOINTS].sum() / max(inside[MAIN_JOINTS].sum(), 4)
        return Body(joints, standing_height(joints), float(clarity * flag.item() ** 0.5), points[17:])


def _settle(places: Floats, heat: Floats) -> Floats:
    """Draws each joint towards the warmth near it in its heat map, and returns how warm that is at most."""
    cells = np.clip((places[..., None] / _HEAT_STRIDE).round().astype(int) + _NEARBY, 0, len(heat) - 1)
    nearby = _sigmoid(heat[cells[:, 1, :, None], cells[:, 0, None, :], np.array(_COCO)[:, None, None]])
    weights = np.square(nearby)
    along = np.stack([weights.sum(axis=1), weights.sum(axis=2)], axis=1)
    centres = (along * cells).sum(axis=2) / along.sum(axis=2) * _HEAT_STRIDE
    peaks = nearby.max(axis=(1, 2))
    places += (centres - places) * np.minimum(2 * peaks, 1)[:, None]
    return np.asarray(peaks, float)


def _anchor_centres() -> Floats:
    grids = []
    for stride, per_cell in ((8, 2), (16, 2), (32, 6)):
        steps = np.arange(stride / 2, _DETECTOR_PX, stride)
        grids.append(np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2).repeat(per_cell, axis=0))
    return np.vstack(grids)


class Detector:
    def __init__(self) -> None:
        self._request = _request(_outputs("pose_detection", (0, 1)), low=-1)
        self._anchors = _anchor_centres()

    def aims(self, picture: Picture, square: Box) -> list[Floats]:
        """An aim for each person whose head shows in a square of the picture, the surest first."""
        step, corner = (square[2] - square[0]) / _DETECTOR_PX, np.array(square[:2])
        crop = picture.view(np.column_stack([np.eye(2) * step, corner]), _DETECTOR_PX)
        offsets, logits = self._request.infer([crop[None]], share_inputs=True, share_outputs=True).to_tuple()
        hits = np.flatnonzero(logits.ravel() > _MIN_DETECTION_LOGIT)
        points, anchors = offsets[0, hits].reshape(-1, 6, 2), self._anchors[hits]  # face centre and size, then the aim
        faces = np.column_stack([points[:, 0] + anchors - points[:, 1] / 2, points[:, 1]])
        kept = cv2.dnn.NMSBoxes(faces.tolist(), _sigmoid(logits.ravel()[hits]).tolist(), 0, 0.2)
        return [(points[i, 2:4] + anchors[i]) * step + corner for i in kept]
