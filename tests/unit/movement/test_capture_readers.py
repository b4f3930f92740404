import contextlib
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.bodies import clock, dancing, joint, write_c3d, write_trc, write_tsv

import playlens
from playlens.config.movement import JOINTS, CaptureSettings
from playlens.problems import InputError
from playlens.readers import capture_source
from playlens.readers.capture import read_capture
from playlens.readers.capture_markers import find_joints

POINTS = 1500 * dancing(clock(1, 50))
WRITERS = {"tsv": write_tsv, "trc": write_trc, "c3d": write_c3d}
BVH = """HIERARCHY
ROOT Bip01 Pelvis
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 L UpperArm
  {
    OFFSET 9 9 9
    CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
    JOINT Bip01 L Forearm
    {
      OFFSET 30 0 0
      CHANNELS 3 Yrotation Xrotation Zrotation
      JOINT Bip01 L Hand
      {
        OFFSET 25 0 0
        CHANNELS 0
        End Site
        {
          OFFSET 5 0 0
        }
      }
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.0333333
0 90 0 0 0 0 20 50 0 0 0 0 0 0 0
1 90 0 0 0 90 20 50 0 90 0 0 90 0 90
0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
"""


def read(path, **options):
    return read_capture(path, CaptureSettings(**options))


def rewritten(tmp_path, change, suffix="tsv", encoding="utf-8"):
    path = WRITERS[suffix](tmp_path / f"take.{suffix}", POINTS, 50)
    path.write_bytes(change(path.read_text()).encode(encoding))
    return path


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=8, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), rate_hz=st.sampled_from([25, 60, 119.88]))
def test_positions_and_gaps_come_back_as_written(tmp_path_factory, suffix, seed, rate_hz):
    points = np.where(np.random.default_rng(seed).random((13, 1, 50)) < 0.2, np.nan, POINTS)
    capture = read(WRITERS[suffix](tmp_path_factory.mktemp("take") / f"çocuk.{suffix.upper()}", points, rate_hz))
    np.testing.assert_allclose(capture.points, points, atol=1e-3)
    assert capture.rate_hz == pytest.approx(rate_hz)
    assert not capture.problems


@pytest.mark.parametrize("suffix", ["tsv", "trc"])
@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        pytest.param(lambda text: text.replace("\n", "\r\n"), "utf-8-sig", id="Windows"),
        pytest.param(lambda text: text, "utf-16", id="Unicode text"),
        pytest.param(lambda text: text.replace("\t", ","), "utf-8", id="commas"),
        pytest.param(lambda text: text.replace(".", ","), "utf-8", id="decimal commas"),
        pytest.param(lambda text: text.replace(".", ",").replace("\t", ";"), "cp1254", id="Turkish Excel"),
        pytest.param(lambda text: "Çocuğun kaydı\n\n" + text.replace("\n", "\n\n"), "cp1254", id="title, empty rows"),
        pytest.param(lambda text: text.upper().replace("\n", "\t\n"), "utf-8", id="capitals, trailing tabs"),
        pytest.param(lambda text: text.replace("\t", " \t ").rstrip(), "utf-8", id="padding"),
    ],
)
def test_tables_as_people_save_them(tmp_path, suffix, change, encoding):
    capture = read(rewritten(tmp_path, change, suffix, encoding))
    np.testing.assert_allclose(capture.points, POINTS, atol=1e-3)
    assert capture.rate_hz == 50


@pytest.mark.parametrize(
    ("suffix", "change"),
    [
        pytest.param("tsv", lambda text: text[text.index("Frame\t") :], id="column names alone"),
        pytest.param("tsv", lambda text: re.sub(r"Frame\t.*\n", "", text), id="marker names alone"),
        pytest.param("tsv", lambda text: re.sub(r"(?m)^(Frame\t.*\n|\d+\t[\d.]+\t)", "", text), id="no clock"),
        pytest.param("trc", lambda text: text.replace("\t", "  "), id="blanks"),
        pytest.param("tsv", lambda text: re.sub(r"(?m)^(Frame|\d+)\t(.*)", r"\2\t\1", text), id="frame number last"),
    ],
)
def test_other_layouts(tmp_path, suffix, change):
    capture = read(rewritten(tmp_path, change, suffix))
    np.testing.assert_allclose(capture.points, POINTS, atol=1e-3)
    assert capture.rate_hz == pytest.approx(50)


@pytest.mark.parametrize("point_scale", [-1.0, 0.1])
def test_c3d_with_analog_channels_as_floats_or_integers(tmp_path, point_scale):
    points = POINTS.copy()
    points[3, :, 7] = np.nan
    path = write_c3d(tmp_path / "take.c3d", points, 50, point_scale=point_scale, analog_channels=3)
    np.testing.assert_allclose(read(path).points, points, atol=0.11)


def test_zeros_and_rows_left_out_are_gaps(tmp_path):
    points = POINTS.copy()
    points[..., :5] = 0
    path = write_tsv(tmp_path / "take.tsv", points, 50)
    path.write_text(re.sub(r"(?m)^2[12]\t.*\n", "", path.read_text()))
    assert np.flatnonzero(np.isnan(read(path).points).all(axis=(0, 1))).tolist() == [0, 1, 2, 3, 4, 20, 21]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_cut_short_keeps_its_whole_frames_and_warns(tmp_path, suffix):
    path = WRITERS[suffix](tmp_path / f"take.{suffix}", POINTS, 50)
    path.write_bytes(path.read_bytes()[:-1500])
    capture = read(path)
    np.testing.assert_allclose(capture.points, POINTS[..., : capture.points.shape[-1]], atol=1e-3)
    assert "of the 50 frames" in capture.problems[0].cause


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: re.sub(r"\n7\t0.1200\t", "\n7\t0.1200\tabc", text), r'line 11: "abc.*column 3 is not a'),
        (lambda text: text.replace("\n7\t", "\n5\t"), "line 11: its frame or time does not come after"),
        (lambda text: text.replace("\n50\t", "\n5000000000\t"), "more than the limit"),
        (lambda text: text.replace("FREQUENCY\t50", "FREQUENCY\tfast"), '"fast" in its header'),
        (lambda text: text[: text.index("\n1\t")], "no rows of marker positions"),
        (lambda text: text[text.index("\n1\t") :], "names no markers"),
        (lambda text: text.replace("\t1394.", "\t1,394."), 'line 5: "1,394.* is not a plain number'),
        (lambda text: text.replace("head Z", "head W"), 'only two of the columns .* "head"'),
        (lambda text: "", "no rows of marker positions"),
    ],
)
def test_faults_are_named(tmp_path, change, message):
    with pytest.raises(InputError, match=rf"take\.tsv.*{message}"):
        read(rewritten(tmp_path, change))


def test_too_many_frames_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(capture_source, "LIMIT_FRAMES", 10)
    for suffix, write in WRITERS.items():
        with pytest.raises(InputError, match="limit of 10"):
            read(write(tmp_path / f"take.{suffix}", POINTS, 50))


@pytest.mark.parametrize("suffix", [*WRITERS, "bvh"])
@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    place=st.floats(0, 1),
    cut=st.integers(0, 300),
    junk=st.binary(max_size=4) | st.sampled_from([b"\n", b'"', b"\t", b"e99"]),
)
def test_damage_gives_features_or_a_message(tmp_path_factory, suffix, place, cut, junk):
    path = tmp_path_factory.getbasetemp() / f"damaged.{suffix}"
    content = BVH.encode() if suffix == "bvh" else WRITERS[suffix](path, POINTS[..., :20], 50).read_bytes()
    start = int(place**2 * len(content))
    path.write_bytes(content[:start] + junk + content[start + cut :])
    with contextlib.suppress(InputError):
        assert playlens.movement_features(path)["t_s"].is_sorted()


def test_bvh_bones_turn_in_the_order_of_their_channels(tmp_path):
    path = tmp_path / "take.bvh"
    path.write_text(BVH)
    capture = read(path)
    arm = capture.points[[joint("left_shoulder"), joint("left_elbow"), joint("left_wrist")]]
    assert capture.rate_hz == 30
    np.testing.assert_allclose(arm[..., 0], [(20, 140, 0), (50, 140, 0), (75, 140, 0)], atol=1e-4)
    np.testing.assert_allclose(arm[..., 1], [(1, 140, -20), (1, 170, -20), (1, 170, 5)], atol=1e-4)
    assert np.isnan(arm[..., 2]).all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("OFFSET 30 0 0", "OFFSET 30 0", "line 12: this OFFSET line"),
        ("90 0 90\n", "90 0\n", "line 30: has 14 numbers where 15"),
        ("0.0333333", "0", "line 28: its Frame Time"),
        ("MOTION", "", "no MOTION section"),
    ],
)
def test_bvh_faults_are_named(tmp_path, old, new, message):
    path = tmp_path / "take.bvh"
    path.write_text(BVH.replace(old, new))
    with pytest.raises(InputError, match=message):
        read(path)


@pytest.mark.parametrize(
    ("side_names", "expected"),
    [
        ("Sub:{S}SHO Sub:{S}UPA Sub:{S}ELB Sub:{S}WRA Sub:{S}WRB", ["Sub:LSHO", "Sub:LELB", "Sub:LWRA Sub:LWRB"]),
        ("Shoulder{Side} Elbow{Side} Wrist{Side} Hand{Side}", ["ShoulderLeft", "ElbowLeft", "WristLeft"]),
        ("{Side}Shoulder {Side}Arm {Side}ForeArm {Side}Hand", ["LeftArm", "LeftForeArm", "LeftHand"]),
        ("{S}ShoulderTop {S}Arm {S}ElbowOut {S}WristOut", ["LShoulderTop", "LElbowOut", "LWristOut"]),
        ("{S}_SAJ {S}_HLE {S}_HME {S}_RSP {S}_UHE", ["L_SAJ", "L_HLE L_HME", "L_RSP L_UHE"]),
    ],
)
def test_common_marker_names(tmp_path, side_names, expected):
    names = [name for side in ("Right", "Left") for name in side_names.format(S=side[0], Side=side).split()]
    found = find_joints(tmp_path, names, {})
    assert [" ".join(names[i] for i in found[f"left_{part}"]) for part in ("shoulder", "elbow", "wrist")] == expected


def test_an_unknown_marker_set_says_how_to_map_it_and_the_mapping_works(tmp_path):
    names = [f"M{i}" for i in range(len(JOINTS))]
    path = write_trc(tmp_path / "take.trc", POINTS, 50, names)
    with pytest.raises(InputError, match=r"\[movement\.capture\.markers\].*Its markers: M0, M1"):
        read(path)
    with pytest.raises(InputError, match="given for head are not in this file"):
        read(path, markers={"head": "M99"})
    np.testing.assert_allclose(read(path, markers=dict(zip(JOINTS, names, strict=True))).points, POINTS, atol=1e-3)
    one_arm = playlens.movement_features(path, {"right_shoulder": "M2", "right_elbow": "M4", "right_wrist": ["M6"]})
    assert one_arm["kinetic_energy"].count() == one_arm["smoothness"].count() == 50
    assert one_arm["symmetry"].count() == one_arm["contraction"].count() == 0


def test_two_people_in_one_file_are_not_mixed(tmp_path):
    names = [f"{person}:{name}" for person in ("Ada", "Can") for name in JOINTS]
    path = write_tsv(tmp_path / "take.tsv", np.vstack([POINTS, POINTS + 900]), 50, names)
    with pytest.raises(InputError, match="two people"):
        read(path)
    np.testing.assert_allclose(read(path, markers={name: f"Ada:{name}" for name in JOINTS}).points, POINTS, atol=1e-3)
