"""The columns that describe one face at one moment. The video tables carry them."""

import polars as pl

from playlens.tables.schema import AROUSAL, VALENCE, Column

EXPRESSIONS = ("neutral", "happy", "surprise", "sad", "anger", "disgust", "fear", "contempt")
UNCERTAIN = "uncertain"
EMOTIONS = (*EXPRESSIONS, UNCERTAIN)


def _share(emotion: str, description: str) -> Column:
    return Column(f"share_{emotion}", pl.Float32, description, "0 to 1", low=0, high=1)


def _angle(name: str, description: str, limit: float) -> Column:
    return Column(name, pl.Float32, description, "degrees", low=-limit, high=limit)


EXPRESSION_COLUMNS = (
    Column(
        "emotion",
        pl.String,
        "The expression that the face shows. An uncertain face could not be read and has no valence or arousal.",
        values=EMOTIONS,
    ),
    VALENCE,
    AROUSAL,
    *(_share(name, f"The model's share for {name}. The nine shares sum to 1.") for name in EXPRESSIONS),
    _share(UNCERTAIN, "The share for unreadable: covered, turned away, too small or not a human face."),
)

FACE_COLUMNS = (
    *EXPRESSION_COLUMNS,
    _angle("yaw", "How far the face is turned from the camera; positive towards the picture's right.", 90),
    _angle("pitch", "How far the face is raised; negative when bowed or seen from above.", 180),
    _angle("roll", "The tilt of the face in the picture; positive clockwise.", 180),
    Column("size_px", pl.Float32, "The face's width from cheek to cheek, were it facing the camera.", "pixels", low=0),
    Column(
        "sharpness",
        pl.Float32,
        "Fine detail against contrast: the Laplacian's standard deviation over the face's own, at 48 pixels.",
        "ratio",
        low=0,
    ),
)
