"""From a framed face to its expression, by the built-in network or EmotiEffLib's."""

from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit, softmax

from playlens.config.face import FaceSettings
from playlens.face.circumplex import derived_affect
from playlens.face.crops import resized
from playlens.face.models import BUILT_IN_WEIGHTS, EMOTIEFFLIB_MODEL, emotiefflib_path
from playlens.models.runtime import compile_model, read_model
from playlens.problems import InputError
from playlens.processes import available_cores
from playlens.tables.face import EMOTIONS, EXPRESSIONS, UNCERTAIN

Reading = dict[str, str | float | None]
NETWORK_PIXELS = 48
MAX_UNREADABLE = 0.5


def network_view(rgb: np.ndarray) -> np.ndarray:
    """The face as the built-in network sees it."""
    return resized(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), NETWORK_PIXELS)


def _framings(grey: np.ndarray) -> list[np.ndarray]:
    """The face as it is, a little closer and a little further, and each of those mirrored."""
    framed = [grey, *(resized(each, NETWORK_PIXELS) for each in (grey[2:-2, 2:-2], np.pad(grey, 2, "edge")))]
    return [*framed, *map(np.fliplr, framed)]


class BuiltInNetwork:
    def __init__(self, thorough: bool) -> None:
        self._thorough = thorough
        model = read_model(BUILT_IN_WEIGHTS)
        model.reshape(list(self._views(np.zeros((NETWORK_PIXELS, NETWORK_PIXELS), np.uint8)).shape))
        self._request = compile_model(model, available_cores() if thorough else 1).create_infer_request()

    def _views(self, grey: np.ndarray) -> np.ndarray:
        return np.array(_framings(grey) if self._thorough else [grey], np.float32)[:, None]

    def __call__(self, rgb: np.ndarray) -> tuple[np.ndarray, float]:
        """The shares of the eight expressions, and the chance that the picture is no readable face."""
        logits = self._request.infer([self._views(network_view(rgb))])[0].mean(0, float)
        expressions, doubts = np.split(logits, [len(EXPRESSIONS)])  # that it is no face, and that a hand covers it
        return softmax(expressions), float(expit(doubts.max()))


class EmotiEffNetwork:
    """Runs the makers' ONNX file with their preprocessing. It gives eight logits, then valence and arousal."""

    pixels = 224
    classes = ("anger", "contempt", "disgust", "fear", "happy", "neutral", "sad", "surprise")
    mean, deviation = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32) * 255

    def __init__(self, weights: Path) -> None:
        cause = f"it is damaged or is not EmotiEffLib's {EMOTIEFFLIB_MODEL}.onnx; delete it and fetch it again"
        try:
            model = read_model(weights)
            model.reshape([1, 3, self.pixels, self.pixels])
            # EfficientNets are known to lose accuracy in reduced precision.
            self._request = compile_model(model, exact=True).create_infer_request()
        except RuntimeError as error:
            raise InputError(weights, cause) from error
        if list(model.output(0).shape) != [1, len(self.classes) + 2]:
            raise InputError(weights, cause)
        self._order = [self.classes.index(name) for name in EXPRESSIONS]

    def __call__(self, rgb: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The shares of the eight expressions, and valence and arousal."""
        pixels = (resized(rgb, self.pixels) - self.mean) / self.deviation
        scores = self._request.infer([pixels.transpose(2, 0, 1)[None].copy()])[0][0]
        return softmax(scores[self._order].astype(float)), scores[-2:].clip(-1, 1)


class ExpressionModel:
    """The model that the settings choose. The built-in network always decides whether a face can be read."""

    def __init__(self, settings: FaceSettings, thorough: bool = True) -> None:
        self._built_in = BuiltInNetwork(thorough)
        self._regressor = EmotiEffNetwork(emotiefflib_path(settings)) if settings.model == "emotiefflib" else None
        self.pixels = self._regressor.pixels if self._regressor else NETWORK_PIXELS

    def read(self, rgb: np.ndarray) -> Reading:
        """The values of EXPRESSION_COLUMNS for one framed face of any size."""
        shares, unreadable = self._built_in(rgb)
        if unreadable > MAX_UNREADABLE:
            return uncertain()
        shares, affect = self._regressor(rgb) if self._regressor else (shares, derived_affect(shares))
        return _reading(EXPRESSIONS[shares.argmax()], affect.tolist(), [*shares * (1 - unreadable), unreadable])


def uncertain() -> Reading:
    """An unreadable face gives no share to any expression, so that sums of shares take no guesses in."""
    return _reading(UNCERTAIN, [None, None], [name == UNCERTAIN for name in EMOTIONS])


def _reading(emotion: str, affect: list, shares: list) -> Reading:
    named_shares = {f"share_{name}": float(share) for name, share in zip(EMOTIONS, shares, strict=True)}
    return {"emotion": emotion, "valence": affect[0], "arousal": affect[1], **named_shares}
