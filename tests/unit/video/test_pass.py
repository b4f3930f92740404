"""The pass over real footage, with the real networks."""

import cv2
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.video_files import VARIANTS, two_adults, write_video

from playlens.config import Settings
from playlens.readers.video import probe
from playlens.video import passes
from playlens.video.identity import identify
from playlens.video.passes import CameraPass, run_passes

SETTINGS = Settings()


def _run(path, **options):
    (work := path.with_suffix(".work")).mkdir(exist_ok=True)
    return run_passes([CameraPass("cam", probe([path]), "1")], SETTINGS, work, **options)["cam"].tables


def _heads(tracklets):
    """Where the two clearest people's heads are, moment by moment."""
    main = tracklets.filter(pl.col("score").sum().over("tracklet").rank("dense", descending=True) <= 2)
    return main.sort("t_s", pl.min("x0").over("tracklet"))["keypoints"].to_numpy()[:, 0, :2]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return _run(write_video(tmp_path_factory.mktemp("clean") / "cam.mp4", two_adults()))


def test_both_people_have_a_skeleton_and_flow_five_times_a_second(clean):
    assert len(_heads(clean["tracklets"])) == 2 * 11
    assert clean["tracklet_flow"].height >= 2 * 11
    assert 0 < clean["tracklets"]["measured"].mean() < 1


@pytest.mark.parametrize(
    "variant", ["variable rate", "quarter turn", "narrow pixels", "interlaced camcorder", "ten bits"]
)
def test_other_kinds_of_file_give_the_same_skeletons(clean, tmp_path, variant):
    name, how = VARIANTS[variant]
    heads = _heads(_run(write_video(tmp_path / name, two_adults(), **how))["tracklets"])
    assert np.median(np.abs(heads - _heads(clean["tracklets"]))) < 3


def test_people_who_lie_still_from_the_first_frame_are_found(clean, tmp_path):
    room = cv2.copyMakeBorder(np.rot90(two_adults()[0]), 140, 0, 100, 100, cv2.BORDER_CONSTANT, value=(150, 150, 140))
    tracklets = _run(write_video(tmp_path / "cam.mp4", [room] * 5, fps=5))["tracklets"]
    found = tracklets.filter(t_s=0)["keypoints"].to_numpy()[:, 0, :2]
    for x, y in _heads(clean["tracklets"])[:2]:
        assert np.hypot(*(found - (100 + y, 140 + 288 - x)).T).min() < 10


def test_a_picture_of_people_is_nobody_even_when_the_light_changes(tmp_path):
    pictures = [(two_adults()[0] * (1 if number < 40 else 0.7)).astype(np.uint8) for number in range(75)]
    tracklets = _run(write_video(tmp_path / "cam.mp4", pictures, fps=5))["tracklets"]
    assert tracklets.height >= 150
    assert identify(tracklets, 15).is_empty()


def test_a_covered_lens_gives_empty_tables(tmp_path):
    tables = _run(write_video(tmp_path / "cam.mp4", np.zeros((10, 64, 64, 3), np.uint8)))
    assert [rows.height for rows in tables.values()] == [0, 0, 0, 0]


def test_an_interrupted_pass_resumes_at_its_stretch_and_ends_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(passes, "STRETCH_S", 0.75)
    whole, path = (write_video(tmp_path / name, two_adults()) for name in ("whole.mp4", "stopped.mp4"))

    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        _run(path, progress=stop)
    steps = []
    resumed = _run(path, progress=lambda *step: steps.append(step))
    assert steps == [(2, 3), (3, 3)]
    for name, rows in _run(whole).items():
        assert_frame_equal(resumed[name], rows)
