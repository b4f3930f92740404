"""`playlens.score_faces`: expressions of face crops, for notebooks."""

from collections.abc import Iterable
from typing import Literal

import cv2
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from playlens.config.face import FaceSettings
from playlens.face.expression import ExpressionModel
from playlens.problems import PlaylensError
from playlens.tables.face import EXPRESSION_COLUMNS


def score_faces(
    images: Iterable[ArrayLike], model: Literal["playlens", "emotiefflib"] | FaceSettings = "playlens"
) -> pl.DataFrame:
    """One row per face crop: emotion, valence, arousal and the share of each class.

    `images` is a list or stack of uint8 pictures of any size, grey (height, width) or RGB (height, width, 3),
    each framing one face from forehead to chin. What is not a readable face is `uncertain`, with no valence.
    `model` is a model's name, or a study's face settings.
    """
    if isinstance(images, np.ndarray) and images.ndim == 3 and images.shape[2] in (1, 3, 4):
        raise PlaylensError(f"An array of shape {images.shape} is one picture. Pass a list: score_faces([image]).")
    expression = ExpressionModel(model if isinstance(model, FaceSettings) else FaceSettings(model=model))
    readings = [expression.read(_as_rgb(np.asarray(image), index)) for index, image in enumerate(images)]
    return pl.DataFrame(readings, schema={column.name: column.dtype for column in EXPRESSION_COLUMNS})


def _as_rgb(image: np.ndarray, index: int) -> np.ndarray:
    if image.dtype != np.uint8:
        raise PlaylensError(f"images[{index}] holds {image.dtype}. Faces must be uint8 arrays, from 0 to 255.")
    if not image.size or image.ndim not in (2, 3) or image.shape[2:] not in ((), (1,), (3,), (4,)):
        raise PlaylensError(
            f"images[{index}] has the shape {image.shape}. Pass a list of pictures, "
            "each (height, width) or (height, width, 3)."
        )
    is_grey = image.shape[2:] in ((), (1,))
    return cv2.cvtColor(image, cv2.COLOR_GRAY2RGB) if is_grey else np.ascontiguousarray(image[..., :3])
