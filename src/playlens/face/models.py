"""Which model files the face modality uses. Light to import, since fingerprints need it."""

from pathlib import Path

from playlens.config.face import FaceSettings
from playlens.models.shelf import ModelError

DETECTOR = "face_detection_short_range"
MESH = "face_landmark"
BUILT_IN_WEIGHTS = Path(__file__).with_name("expression.onnx")
EMOTIEFFLIB_MODEL = "enet_b0_8_va_mtl"


def face_models(settings: FaceSettings) -> list[str | Path]:
    """Names on the model shelf, and files."""
    models: list[str | Path] = [DETECTOR, MESH, BUILT_IN_WEIGHTS]
    return [*models, emotiefflib_path(settings)] if settings.model == "emotiefflib" else models


def emotiefflib_path(settings: FaceSettings) -> Path:
    """The user's copy of the model, or the one that its makers' package downloads once and keeps."""
    if settings.emotiefflib_file:
        return settings.emotiefflib_file
    remedy = f"set face.emotiefflib_file in playlens.toml to a copy of {EMOTIEFFLIB_MODEL}.onnx"
    try:
        from emotiefflib.utils import get_model_path_onnx
    except ImportError as error:
        # Its requirements would replace headless OpenCV with a build that servers cannot load.
        raise ModelError(
            f'face.model is "emotiefflib": run `pip install --no-deps emotiefflib`, or {remedy}.'
        ) from error
    try:
        return Path(get_model_path_onnx(EMOTIEFFLIB_MODEL))
    except OSError as error:
        raise ModelError(f"EmotiEffLib could not download its model ({error}). Go online, or {remedy}.") from error
