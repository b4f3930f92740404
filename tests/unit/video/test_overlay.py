import numpy as np
import polars as pl
from support.tracklets import Figure, film

from playlens.video.overlay import COLOURS, draw

DETAIL = np.random.default_rng(0).integers(0, 255, (720, 1280, 3), np.uint8)
TRACKS = film([Figure("child", 0.65, 0.2, 0.5), Figure("therapist", 1, 0.7, 0.5)], seconds=2).with_columns(
    role="who", role_confidence=pl.lit(1.0)
)


def _detail_at_head(picture, role):
    x, y, _ = TRACKS.filter(role=role)["keypoints"].to_numpy()[5, 0].astype(int)
    return np.abs(np.diff(picture[y - 4 : y + 4, x - 4 : x + 4].astype(int), axis=1)).mean()


def test_heads_are_blurred_unless_asked_otherwise():
    for role in ("child", "therapist"):
        assert _detail_at_head(draw(DETAIL, TRACKS, 1), role) < 5
        assert _detail_at_head(draw(DETAIL, TRACKS, 1, blur_faces=False), role) > 50
        assert (draw(DETAIL, TRACKS, 1) == COLOURS[role]).all(axis=2).sum() > 500


def test_somebody_who_was_not_found_is_blurred_too():
    assert _detail_at_head(draw(DETAIL, TRACKS.filter(role="therapist"), 1), "child") < 5
    assert _detail_at_head(draw(DETAIL, TRACKS.clear(), 1), "child") < 5
