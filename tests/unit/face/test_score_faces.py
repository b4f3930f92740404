import subprocess
import sys

import cv2
import numpy as np
import polars as pl
import pytest
from skimage import data
from support.faces import smiling_crop

import playlens
from playlens.face.circumplex import derived_affect
from playlens.face.models import BUILT_IN_WEIGHTS
from playlens.problems import PlaylensError
from playlens.tables.face import EXPRESSIONS


def test_a_smile_reads_the_same_in_every_form():
    rgb = smiling_crop()
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    small = cv2.resize(rgb, (24, 24), interpolation=cv2.INTER_AREA)
    rgba = cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)
    scores = playlens.score_faces([rgb, grey, grey[..., None], rgba, rgb[:, ::-1], rgb[:, 8:-8], rgb // 4, small])
    assert scores.columns[:3] == ["emotion", "valence", "arousal"]
    assert scores["emotion"].to_list() == ["happy"] * 8
    assert scores["valence"].min() > 0.5
    assert scores["valence"][:4].n_unique() == 1
    assert scores.select(pl.sum_horizontal("^share_.*$")).to_series().to_list() == pytest.approx([1] * 8)


def test_small_real_faces_are_read_and_other_patches_are_not():
    patches = (255 * data.lfw_subset()).astype(np.uint8)  # 100 faces of 25 px, then 100 patches of background
    read = playlens.score_faces(patches)["valence"].is_not_null().to_numpy()
    assert read[:100].mean() > 0.9
    assert read[100:].mean() < 0.1


def test_blanks_textures_and_a_covered_face_are_uncertain():
    covered = cv2.circle(smiling_crop().copy(), (58, 76), 44, (205, 170, 150), -1)
    blanks = [np.zeros((48, 48), np.uint8), np.full((1, 1), 255, np.uint8)]
    scores = playlens.score_faces([*blanks, data.grass()[:96, :96], data.brick()[:96, :96], covered])
    assert scores.select("emotion", "valence", "arousal").rows() == [("uncertain", None, None)] * 5


def test_no_images_give_no_rows_and_the_same_columns():
    empty = playlens.score_faces([])
    assert empty.is_empty()
    assert empty.schema == playlens.score_faces([smiling_crop()]).schema


@pytest.mark.parametrize(
    ("images", "cause"),
    [
        ([np.zeros((48, 48))], r"images\[0\] holds float64"),
        (["face.png"], "must be uint8"),
        ([np.zeros((9, 9), np.uint8), np.zeros((0, 9), np.uint8)], r"images\[1\] has the shape"),
        ([np.zeros((3, 48, 48), np.uint8)], "has the shape"),
        (np.zeros((48, 48), np.uint8), "Pass a list"),
        (np.zeros((48, 48, 3), np.uint8), "is one picture"),
    ],
)
def test_bad_input_names_its_cause(images, cause):
    with pytest.raises(PlaylensError, match=cause):
        playlens.score_faces(images)


def test_classes_lie_where_the_circumplex_has_them():
    valence, arousal = (dict(zip(EXPRESSIONS, axis, strict=True)) for axis in derived_affect(np.eye(8)).T)
    assert valence["neutral"] == arousal["neutral"] == 0
    assert {name for name in EXPRESSIONS if valence[name] > 0} == {"happy", "surprise"}
    assert arousal["sad"] < 0 < arousal["anger"] < arousal["surprise"] <= 1


def test_the_weights_are_small_and_run_without_torch():
    assert BUILT_IN_WEIGHTS.stat().st_size < 10e6
    script = "import sys, numpy, playlens; playlens.score_faces(numpy.zeros((1, 9, 9), 'u1')); print(*sys.modules)"
    assert "torch" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()
