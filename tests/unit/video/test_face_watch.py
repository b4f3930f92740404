import cv2
import numpy as np
import pytest
from support.faces import portrait
from support.video_files import moments_of, write_video

from playlens.config import Settings
from playlens.video.body import Body
from playlens.video.faces import FaceWatch

EVERY_MOMENT = Settings(video={"face_rate_hz": 5})


def watched(path, scenes):
    moments = moments_of(write_video(path, [picture for picture, _ in scenes], fps=5))
    watch = FaceWatch(EVERY_MOMENT)
    return [
        next(watch.rows(moment, {0: Body(joints, 300, 1.0)}), None)
        for moment, (_, joints) in zip(moments, scenes, strict=True)
    ]


def shifted(right, down, clockwise=0.0):
    picture, joints = portrait(clockwise=clockwise)
    placing = np.array([[1, 0, right], [0, 1, down]])
    # The skeleton lags behind, as a carried one does.
    return cv2.warpAffine(picture, placing, (200, 200), flags=cv2.INTER_CUBIC), joints + np.array(
        [right, down, 0]
    ) * 0.7


def test_a_head_that_has_only_shifted_keeps_its_pose_and_reads_as_if_found_afresh(tmp_path):
    first, second = watched(tmp_path / "cam.mp4", [shifted(0.0, 0.0), shifted(10.5, 6.3)])
    (afresh,) = watched(tmp_path / "afresh.mp4", [shifted(10.5, 6.3)])
    assert second["yaw"] == first["yaw"] and second["sharpness"] != first["sharpness"]
    assert second["valence"] == pytest.approx(afresh["valence"], abs=0.05) and second["emotion"] == "happy"


def test_a_head_that_tilts_is_fitted_again_and_one_that_is_covered_has_no_row(tmp_path):
    picture, joints = shifted(0.0, 0.0)
    scenes = [(picture, joints), shifted(0.0, 0.0, clockwise=15), (np.full_like(picture, 90), joints)]
    upright, tilted, covered = watched(tmp_path / "cam.mp4", scenes)
    assert tilted["roll"] - upright["roll"] == pytest.approx(15, abs=4)
    assert covered is None
