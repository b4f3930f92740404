"""The real weights are on GitHub, under research terms. These tests use a small model of the same signature."""

import sys

import cv2
import numpy as np
import onnx
import pytest
from support.faces import portrait, smiling_crop

import playlens
from playlens.config.face import FaceSettings
from playlens.face.models import face_models
from playlens.face.reader import FaceReader
from playlens.problems import PlaylensError

GRAPH = """<ir_version: 8, opset_import: ["" : 13]>
stand_in (float[n, 3, 224, 224] input) => (float[n, {outputs}] output) {{
    pooled = AveragePool<kernel_shape = [56, 56], strides = [56, 56]>(input)
    features = Flatten(pooled)
    output = Gemm<transB = 1>(features, weight, bias)
}}"""


def stand_in(path, outputs=10):
    model, rng = onnx.parser.parse_model(GRAPH.format(outputs=outputs)), np.random.default_rng(0)
    for name, shape in (("weight", (outputs, 48)), ("bias", (outputs,))):
        model.graph.initializer.append(onnx.numpy_helper.from_array(rng.normal(0, 0.04, shape).astype("f"), name))
    onnx.save(model, path)
    return path


@pytest.fixture
def chosen(tmp_path):
    return FaceSettings(model="emotiefflib", emotiefflib_file=stand_in(tmp_path / "model.onnx"))


def test_one_setting_gives_what_the_makers_recogniser_gives(tmp_path, monkeypatch):
    makers = pytest.importorskip("emotiefflib.facial_analysis")
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    (tmp_path / ".emotiefflib").mkdir()
    stand_in(tmp_path / ".emotiefflib" / "enet_b0_8_va_mtl.onnx")
    face = cv2.resize(smiling_crop(), (224, 224))
    recogniser = makers.EmotiEffLibRecognizer("onnx", "enet_b0_8_va_mtl")
    _, (expected,) = recogniser.predict_emotions(face, logits=False)

    row = playlens.score_faces([face], model="emotiefflib").row(0, named=True)

    assert [row["valence"], row["arousal"]] == pytest.approx(expected[-2:], abs=1e-4)
    for index, name in recogniser.idx_to_emotion_class.items():
        ours = {"Happiness": "happy", "Sadness": "sad"}.get(name, name.lower())
        assert row[f"share_{ours}"] / (1 - row["share_uncertain"]) == pytest.approx(expected[index], abs=1e-4)


def test_the_video_pass_uses_and_fingerprints_the_chosen_file(chosen):
    regressed, derived = (FaceReader(settings).read(*portrait()) for settings in (chosen, FaceSettings()))
    assert regressed["valence"] != pytest.approx(derived["valence"], abs=0.05)
    assert regressed["yaw"] == derived["yaw"]
    assert face_models(chosen) == [*face_models(FaceSettings()), chosen.emotiefflib_file]


def test_what_is_not_a_face_stays_uncertain(chosen):
    assert playlens.score_faces([np.zeros((48, 48), np.uint8)], chosen).row(0)[:2] == ("uncertain", None)


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(path.read_bytes()[:200]), lambda p: stand_in(p, 8)])
def test_a_wrong_file_is_named(chosen, spoil):
    spoil(chosen.emotiefflib_file)
    with pytest.raises(PlaylensError, match=r"model\.onnx: it is damaged or is not"):
        FaceReader(chosen)


def test_a_missing_package_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "emotiefflib.utils", None)
    with pytest.raises(PlaylensError, match="pip install --no-deps emotiefflib"):
        face_models(FaceSettings(model="emotiefflib"))
