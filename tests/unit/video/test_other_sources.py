import json

import numpy as np
import onnx
import pytest
from support.tracklets import Figure, film
from support.video_files import moments_of, write_video

from playlens.problems import InputError
from playlens.readers.openpose import frame_files, read_people
from playlens.readers.video import probe
from playlens.video.backends import OpenPoseFrames
from playlens.video.one_stage import OneStageModel

JOINTS = film([Figure("anybody", 1, 0.5, 0.5)], seconds=1)["keypoints"].to_numpy()[0]
# The COCO joint at each place of OpenPose's models; None for the neck, the middle of the hips and the feet.
BODY_25 = [0, None, 6, 8, 10, 5, 7, 9, None, 12, 14, 16, 11, 13, 15, 2, 1, 4, 3, *[None] * 6]
COCO_18 = [0, None, 6, 8, 10, 5, 7, 9, 12, 14, 16, 11, 13, 15, 2, 1, 4, 3]
_BOX, _HALVED = np.array([250.0, 100, 400, 300]), JOINTS * (0.5, 0.5, 1)
YOLO = [np.r_[325, 200, 150, 200, score, _HALVED.ravel()] for score in (0.9, 0.8, 0.1)]
OUTPUTS = {
    "yolo": [np.transpose(YOLO)[None]],
    "yolo, filtered": [np.r_[_BOX, 0.9, 0, _HALVED.ravel()][None, None]],
    "rtmo": [np.r_[_BOX, 0.9][None, None], _HALVED[None, None]],
}


def _write_frame(path, joints, layout=BODY_25):
    numbers = np.ravel([(0, 0, 0) if joint is None else joints[joint] for joint in layout]).tolist()
    path.write_text(json.dumps({"people": [{"pose_keypoints_2d": numbers}]}))
    return path


def _model_that_answers(path, answers):
    names = [f"output{number}" for number in range(len(answers))]
    tensors = [onnx.numpy_helper.from_array(each.astype(np.float32)) for each in answers]
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Constant", [], [name], value=each) for name, each in zip(names, tensors, strict=True)],
        "pose",
        [onnx.helper.make_tensor_value_info("images", onnx.TensorProto.FLOAT, ["batch", 3, 384, 640])],
        [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names],
    )
    onnx.save(onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)]), path)
    return path


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    path = write_video(tmp_path_factory.mktemp("video") / "cam.mp4", np.zeros((2, 720, 1280, 3), np.uint8))
    return moments_of(path)[0].picture


@pytest.mark.parametrize("export", OUTPUTS)
def test_each_one_stage_format_gives_one_body_in_displayed_pixels(tmp_path, picture, export):
    (body,) = OneStageModel(_model_that_answers(tmp_path / "pose.onnx", OUTPUTS[export]))(picture)
    np.testing.assert_allclose(body.joints, JOINTS, atol=2)


def test_another_kind_of_model_is_refused_by_name(tmp_path, picture):
    with pytest.raises(InputError, match=r"boxes\.onnx.*17 COCO joints"):
        OneStageModel(_model_that_answers(tmp_path / "boxes.onnx", [np.zeros((1, 84, 10))]))(picture)
    (tmp_path / "text.onnx").write_text("not a model")
    with pytest.raises(InputError, match=r"text\.onnx"):
        OneStageModel(tmp_path / "text.onnx")


@pytest.mark.parametrize("layout", [BODY_25, COCO_18], ids=len)
def test_openpose_joints_come_in_coco_order_and_a_missing_one_is_nan(tmp_path, layout):
    joints = JOINTS.copy()
    joints[9] = 0
    (read,) = read_people(_write_frame(tmp_path / "0.json", joints, layout))
    joints[9, :2] = np.nan
    np.testing.assert_allclose(read, joints)


@pytest.mark.parametrize("text", ["", "[]", '{"people": [{"pose_keypoints_2d": [1, 2, 3]}]}', '{"people": [3]}'])
def test_a_file_that_is_not_openposes_is_named(tmp_path, text):
    (tmp_path / "0.json").write_text(text)
    with pytest.raises(InputError, match=r"0\.json"):
        read_people(tmp_path / "0.json")


def test_scaled_joints_and_mixed_recordings_are_refused(tmp_path):
    with pytest.raises(InputError, match="keypoint_scale"):
        read_people(_write_frame(tmp_path / "a_0_keypoints.json", JOINTS / (1280, 720, 1)))
    _write_frame(tmp_path / "b_0_keypoints.json", JOINTS)
    with pytest.raises(InputError, match="same frame"):
        frame_files(tmp_path)


def test_openpose_frames_take_their_times_from_the_video(tmp_path):
    path = write_video(tmp_path / "cam.mp4", np.zeros((20, 64, 64, 3), np.uint8), dropped=(1, 2, 7))
    for number in range(17):
        _write_frame(tmp_path / f"cam_{number:012}_keypoints.json", JOINTS + np.array([number, 0, 0]))
    frames = OpenPoseFrames(probe([path]), tmp_path)
    assert [round(frames(each.picture)[0].joints[0, 0] - JOINTS[0, 0]) for each in moments_of(path)] == [0, 3, 7, 12]
